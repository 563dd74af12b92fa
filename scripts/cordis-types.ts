import { globSync, readFileSync } from 'node:fs'
import { findPackageJSON } from 'node:module'
import { dirname, join } from 'node:path'

/**
 * cordis's declarations import each other without extensions, which `nodenext` cannot resolve. TypeScript tries pattern
 * modules before it reports that, so a pattern for each import of its index leads to a copy that has extensions.
 * `cordis` stays the one module that users import and augment. Where the originals resolve, the patterns are not used.
 *
 * Returns text by file name. The root package maps `#cordis/NAME` to these files.
 */
export function cordisDeclarations(): Map<string, string> {
  const manifest = findPackageJSON('cordis', import.meta.url) as string
  const { version, author, license } = JSON.parse(readFileSync(manifest, 'utf8'))
  const lib = join(dirname(manifest), 'lib')
  const read = (name: string): string => readFileSync(join(lib, name), 'utf8')

  const credit = `// From cordis ${version}, by ${author}, under the ${license} license.`
  const withExtensions = (text: string): string =>
    text.replace(/(?<=['"])\.(\/\w+)?(?=['"])/g, (_, name = '/index') => `.${name}.js`)
  const copies = globSync('*.d.ts', { cwd: lib }).map(
    (name) => [name, `${credit}\n${withExtensions(read(name))}`] as const,
  )
  const patterns = read('index.d.ts').replace(
    /export \* from '\.\/(\w+)';/g,
    "declare module '*./$1' { export * from '#cordis/$1' }",
  )
  return new Map([...copies, ['patterns.d.ts', patterns]])
}
