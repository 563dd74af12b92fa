import { cpSync, globSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { dirname, join, relative, sep } from 'node:path'
import { cordisDeclarations } from './cordis-types.ts'
import { entryPoints, ROOT, type WorkspacePackage, workspacePackages } from './workspace.ts'

/** The root package's `exports` and `bin` lead here, to files that forward to the workspace's packages. */
export const LIB = 'dist/lib'

/** For a clone: forwards to the packages where they are built. */
export function linkLib(): void {
  writeForwarders(join(ROOT, LIB), ({ folder }) => join(ROOT, folder))
}

/**
 * For an install: forwards to copies. They keep their names and layout, so they find each other and their own files
 * as in a clone. A package manager does not look this deep, so it never tries to fetch one.
 */
export function copyLib(destination: string): void {
  const lib = join(destination, LIB)
  const placeOf = ({ manifest }: WorkspacePackage): string => join(lib, 'node_modules', manifest.name)
  rmSync(lib, { recursive: true, force: true })
  for (const owner of workspacePackages()) {
    const { name, version, type, exports, files = [] } = owner.manifest
    const cwd = join(ROOT, owner.folder)
    for (const path of globSync(files, { cwd, exclude: ['src'] }))
      cpSync(join(cwd, path), join(placeOf(owner), path), { recursive: true })
    write(join(placeOf(owner), 'package.json'), JSON.stringify({ name, version, type, exports }, null, 2))
  }
  writeForwarders(lib, placeOf)
}

function writeForwarders(lib: string, placeOf: (owner: WorkspacePackage) => string): void {
  for (const { name, owner, code, types } of entryPoints()) {
    const file = join(lib, name)
    const target = specifier(file, join(placeOf(owner), code))
    // `export *` leaves out a default export.
    const hasDefault = /^export (default |\{[^}]*\bdefault\s*[,}])/m.test(
      readFileSync(join(placeOf(owner), types), 'utf8'),
    )
    const text = `export * from '${target}'${hasDefault ? `\nexport { default } from '${target}'` : ''}`
    write(`${file}.js`, text)
    write(`${file}.d.ts`, `import '#cordis/patterns'\n${text}`)
  }
  for (const [name, text] of cordisDeclarations()) write(join(lib, 'cordis', name), text)
  for (const owner of workspacePackages()) {
    for (const [command, path] of Object.entries(owner.manifest.bin ?? {})) {
      const file = join(lib, 'bin', `${command}.js`)
      write(file, `#!/usr/bin/env node\nimport '${specifier(file, join(placeOf(owner), path))}'`, 0o755)
    }
  }
}

function specifier(importer: string, target: string): string {
  const path = relative(dirname(importer), target).replaceAll(sep, '/')
  return path.startsWith('.') ? path : `./${path}`
}

function write(file: string, text: string, mode?: number): void {
  mkdirSync(dirname(file), { recursive: true })
  writeFileSync(file, `${text}\n`, { mode })
}
