import { defineConfig } from 'tsdown'

// Every engine loads the worker anew, and one file loads in a fraction of the time of twenty.
export default defineConfig({
  entry: 'src/worker.ts',
  deps: { alwaysBundle: /^@sluice\// },
  treeshake: { moduleSideEffects: false },
  fixedExtension: false,
  dts: false,
  clean: false,
  logLevel: 'warn',
})
