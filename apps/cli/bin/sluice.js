#!/usr/bin/env node
const launcher = new URL('../../../dist/lib/bundle/launch.js', import.meta.url).href

await import(launcher).catch((error) => {
  if (error.url !== launcher) throw error
  console.error('sluice: not built yet. Run `npm run setup` in the repository first.')
  process.exitCode = 2
})
