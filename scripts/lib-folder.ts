import { cpSync, globSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { bundle, chunkOf, LAUNCH_CHUNK } from './bundle.ts'
import { cordisDeclarations } from './cordis-types.ts'
import { withoutInternalMembers } from './internal-members.ts'
import { entryPoints, type Place, ROOT, specifier, workspacePackages } from './workspace.ts'

/** The root package's `exports` and `bin` lead here. Code comes from the bundle, and types and other files from the packages. */
export const LIB = 'dist/lib'

/** For a clone: the packages stay where they are built. */
export async function linkLib(): Promise<void> {
  await writeLib(join(ROOT, LIB), ({ folder }) => join(ROOT, folder))
}

/**
 * For an install: the packages are copied. They keep their names and layout, so their types and workers find each other
 * as in a clone. A package manager does not look this deep, so it never tries to fetch one.
 */
export async function copyLib(destination: string): Promise<void> {
  const lib = join(destination, LIB)
  const placeOf: Place = ({ manifest }) => join(lib, 'node_modules', manifest.name)
  rmSync(lib, { recursive: true, force: true })
  for (const owner of workspacePackages()) {
    const { name, version, type, exports, bin = {}, files = [] } = owner.manifest
    const cwd = join(ROOT, owner.folder)
    for (const path of globSync(files, { cwd, exclude: ['src'] }))
      cpSync(join(cwd, path), join(placeOf(owner), path), { recursive: true })
    for (const file of globSync('**/*.d.ts', { cwd: placeOf(owner) }).map((path) => join(placeOf(owner), path)))
      writeFileSync(file, withoutInternalMembers(readFileSync(file, 'utf8')))
    write(join(placeOf(owner), 'package.json'), JSON.stringify({ name, version, type, exports }, null, 2))
    // `sluice init` writes this path into clients' configs.
    for (const path of Object.values(bin)) writeCommand(lib, join(placeOf(owner), path))
  }
  write(join(lib, 'bundle/LICENSES.txt'), licensesOf(await writeLib(lib, placeOf)))
}

/** Returns the files that went into the bundle. */
async function writeLib(lib: string, placeOf: Place): Promise<string[]> {
  for (const { name, owner, code, types } of entryPoints()) {
    const file = join(lib, name)
    const from = (target: string): string => specifier(dirname(file), target)
    // `export *` leaves out a default export.
    const hasDefault = /^export (default |\{[^}]*\bdefault\s*[,}])/m.test(
      readFileSync(join(placeOf(owner), types), 'utf8'),
    )
    const forward = (target: string): string =>
      `export * from '${from(target)}'${hasDefault ? `\nexport { default } from '${from(target)}'` : ''}`
    write(`${file}.js`, `import '${from(join(lib, 'preflight.js'))}'\n${forward(join(lib, 'bundle', chunkOf(name)))}`)
    write(
      `${file}.d.ts`,
      `/// <reference types="node" />\nimport '#cordis/patterns'\n${forward(join(placeOf(owner), code))}`,
    )
  }
  for (const [name, text] of cordisDeclarations()) write(join(lib, 'cordis', name), text)
  cpSync(join(import.meta.dirname, 'preflight.js'), join(lib, 'preflight.js'))
  writeCommand(lib, join(lib, 'bin/sluice.js'))
  return bundle(join(lib, 'bundle'), placeOf)
}

function writeCommand(lib: string, file: string): void {
  write(file, `#!/usr/bin/env node\nimport '${specifier(dirname(file), join(lib, 'bundle', LAUNCH_CHUNK))}'`, 0o755)
}

function licensesOf(files: string[]): string {
  const packages = new Map(
    files.flatMap((file) => {
      const [folder, name] = /^.*node_modules[\\/]((?:@[^\\/]+[\\/])?[^\\/]+)/.exec(file) ?? []
      return folder ? [[name, folder] as const] : []
    }),
  )
  const texts = [...packages].sort().map(([name, cwd]) => {
    const [file] = globSync('{LICENSE,license}*', { cwd })
    if (!file) throw new Error(`${name} has no license file, so it cannot go into the bundle.`)
    return `# ${name}\n\n${readFileSync(join(cwd, file), 'utf8')}`
  })
  return texts.join('\n')
}

function write(file: string, text: string, mode?: number): void {
  mkdirSync(dirname(file), { recursive: true })
  writeFileSync(file, `${text}\n`, { mode })
}
