#!/usr/bin/env node
import { existsSync } from 'node:fs'

const launcher = new URL('../dist/launch.js', import.meta.url)
if (existsSync(launcher)) {
  await import(launcher.href)
} else {
  console.error('sluice: not built yet. Run `npm run setup` in the repository first.')
  process.exitCode = 2
}
