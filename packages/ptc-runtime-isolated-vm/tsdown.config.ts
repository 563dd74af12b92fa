import { defineConfig } from 'tsdown'

// Every engine loads these anew, and one file loads in a fraction of the time of twenty.
export default defineConfig(
  ['src/child.ts', 'src/watchdog.ts'].map((entry) => ({
    entry,
    deps: { alwaysBundle: /^@sluice\// },
    treeshake: { moduleSideEffects: false },
    fixedExtension: false,
    dts: false,
    clean: false,
    logLevel: 'warn',
  })),
)
