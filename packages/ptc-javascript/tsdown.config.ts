import { globSync } from 'node:fs'
import { basename } from 'node:path'
import { defineConfig } from 'tsdown'

const entries = ['src/guest/prelude.ts', ...globSync('src/guest/library/modules/*.ts')]

// Guest code runs as plain scripts, so each entry is bundled alone into one expression: its default export.
export default defineConfig(
  entries.map((entry) => ({
    entry: { [basename(entry, '.ts')]: entry },
    outDir: 'dist/guest-scripts',
    format: 'iife',
    platform: 'neutral',
    target: 'es2024',
    dts: false,
    clean: false,
    logLevel: 'warn',
    outputOptions: { name: 'script', entryFileNames: '[name].js', strict: true, comments: false },
  })),
)
