import type { UserConfig } from 'tsdown'

/** Every engine loads its entries anew, and one file loads in a fraction of the time of twenty. */
export function engineBundles(...entries: string[]): UserConfig[] {
  return entries.map((entry) => ({
    entry,
    deps: { alwaysBundle: /^@sluice\// },
    treeshake: { moduleSideEffects: false },
    fixedExtension: false,
    dts: false,
    clean: false,
    logLevel: 'warn',
  }))
}
