import { createRequire } from 'node:module'

const require = createRequire(import.meta.url)

/** A package with two builds has two sets of globals. This gives the ES module, and the CommonJS one if it is in use. */
export function copiesOf<Module>(specifier: string, imported: Module): Module[] {
  const required = require.cache[require.resolve(specifier)]
  return required ? [imported, required.exports] : [imported]
}
