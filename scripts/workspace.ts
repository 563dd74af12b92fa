import { globSync, readFileSync } from 'node:fs'
import { dirname, join, relative, sep } from 'node:path'

export const ROOT = dirname(import.meta.dirname)

export interface Manifest {
  name: string
  version: string
  type?: string
  bin?: Record<string, string>
  files?: string[]
  exports?: Record<string, string | { types?: string; default: string }>
  dependencies?: Record<string, string>
  optionalDependencies?: Record<string, string>
}

export interface WorkspacePackage {
  /** Relative to the root. */
  folder: string
  manifest: Manifest
}

export interface EntryPoint {
  /** What follows `sluice/` in an import. The main entry is `index`. */
  name: string
  owner: WorkspacePackage
  code: string
  types: string
}

/** The folder that a package's built files are in when Sluice runs. */
export type Place = (owner: WorkspacePackage) => string

/** How a module in `folder` imports `target`. */
export function specifier(folder: string, target: string): string {
  const path = relative(folder, target).replaceAll(sep, '/')
  return path.startsWith('.') ? path : `./${path}`
}

export function readManifest(folder = '.'): Manifest {
  return JSON.parse(readFileSync(join(ROOT, folder, 'package.json'), 'utf8')) as Manifest
}

export function workspacePackages(): WorkspacePackage[] {
  return globSync('{packages,apps}/*/package.json', { cwd: ROOT })
    .sort()
    .map((file) => ({ folder: dirname(file), manifest: readManifest(dirname(file)) }))
}

/** What the workspace imports as `@sluice/NAME`, a user imports as `sluice/NAME`, unless it is internal. */
export function entryPoints({ internal = false } = {}): EntryPoint[] {
  return workspacePackages().flatMap((owner) =>
    Object.entries(owner.manifest.exports ?? {}).flatMap(([subpath, target]) => {
      if (typeof target === 'string' || !target.types || subpath.startsWith('./internal') !== internal) return []
      const name = `${owner.manifest.name}${subpath.slice(1)}`.replace(/^@?sluice\/?/, '') || 'index'
      return { name, owner, code: target.default, types: target.types }
    }),
  )
}

/** Everything that the workspace needs at run time from the registry. */
export function externalDependencies(): Pick<Manifest, 'dependencies' | 'optionalDependencies'> {
  return { dependencies: gather('dependencies'), optionalDependencies: gather('optionalDependencies') }
}

function gather(field: 'dependencies' | 'optionalDependencies'): Record<string, string> {
  const versions = new Map<string, string>()
  for (const { folder, manifest } of workspacePackages()) {
    for (const [name, version] of Object.entries(manifest[field] ?? {})) {
      if (version.startsWith('workspace:')) continue
      const other = versions.get(name) ?? version
      if (other !== version) throw new Error(`${folder} pins ${name} ${version}, and others ${other}. Choose one.`)
      versions.set(name, version)
    }
  }
  return Object.fromEntries([...versions].sort(([a], [b]) => (a < b ? -1 : 1)))
}
