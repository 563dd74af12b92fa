import { readdirSync } from 'node:fs'
import { dirname, join } from 'node:path'
import type { Access, Layout } from '../layout.ts'
import { contains, nearest, outermostFirst, statsOf } from '../paths.ts'
import { type Guards, isPlaceholder } from './guards.ts'

/** Each mount slows a launch. A frozen folder with more entries than this stays read-only all the way down. */
const MAX_THAWED_ENTRIES = 200

/** The host's own files with that access, or a file system that only this sandbox has. */
type Mount = Access | 'proc' | 'dev' | 'temp'

const isHostMount = (mount: Mount | undefined): boolean => mount === 'read' || mount === 'write'

/** The host's /tmp is in view when the mode or the workspace asks for it. */
export function tempFolder(layout: Layout): string {
  return layout.mode === 'danger-full-access' || layout.workspace === '/tmp' ? '/dev/shm' : '/tmp'
}

/** The bubblewrap arguments that build the file system, starting from an empty root. */
export function mountArguments(layout: Layout, guards: Guards, tempOptions: string[]): string[] {
  const mounts = planMounts(layout, guards)
  const links = new Map(layout.entrances.flatMap((route) => route.links.map(({ path, target }) => [path, target])))
  for (const path of links.keys()) if (isHostMount(nearest(mounts, path))) links.delete(path)
  const occupied = [...mounts.keys(), ...links.keys()]

  const args: string[] = []
  // Sealed last, because mount points are made in them. As root, a writable /proc/sys would be a way out.
  const sealed = mounts.has('/') ? [] : ['/']
  for (const [path, mount] of mounts) {
    if (mount === 'write') args.push('--bind', path, path)
    else if (mount === 'read') args.push('--ro-bind', path, path)
    else if (mount === 'temp') args.push(...tempOptions, '--tmpfs', path)
    else if (mount === 'none' && !statsOf(path)?.isDirectory()) args.push('--ro-bind', '/dev/null', path)
    else {
      const isPassage = occupied.some((other) => other !== path && contains(path, other))
      args.push(...(mount === 'none' ? ['--perms', isPassage ? '0755' : '0000', '--tmpfs'] : [`--${mount}`]), path)
      sealed.push(path)
    }
  }
  for (const [path, target] of links) args.push('--symlink', target, path)
  return [...args, ...sealed.flatMap((path) => ['--remount-ro', path])]
}

/** Outermost first, and only where the mount above does not already give the right access. */
function planMounts(layout: Layout, { pinned, frozen }: Guards): Map<string, Mount> {
  const fixed = new Map<string, Mount>([
    ['/proc', 'proc'],
    ['/dev', 'dev'],
    ['/dev/shm', 'temp'],
    [tempFolder(layout), 'temp'],
  ])
  // The folders that lead to a workspace under /tmp must not take writes, which would vanish without a word.
  const passage = /^\/tmp\/[^/]+(?=\/)/.exec(layout.workspace)?.[0]
  const alwaysCovered = [layout.home, ...(passage ? [passage] : [])]
  const thawed = [...frozen].flatMap(entriesToThaw)
  const candidates = [...fixed.keys(), ...layout.boundaries, ...alwaysCovered, ...pinned, ...frozen, ...thawed]

  const mounts = new Map<string, Mount>()
  for (const path of outermostFirst(candidates)) {
    const own = fixed.get(path)
    if (own) mounts.set(path, own)
    if (own || !statsOf(path)) continue
    const above = nearest(mounts, dirname(path))
    const allowed = layout.accessTo(path)
    const access = allowed === 'write' && frozen.has(path) ? 'read' : allowed
    const isNeeded =
      access === 'none'
        ? isHostMount(above) || (above !== 'none' && path !== '/' && alwaysCovered.includes(path))
        : access !== above || (access === 'write' && pinned.has(path))
    if (isNeeded) mounts.set(path, access)
  }
  return mounts
}

/** What is in a frozen folder keeps its own access. A placeholder has nothing in it but its holders. */
function entriesToThaw(folder: string): string[] {
  const entries = readdirSync(folder, { withFileTypes: true })
  if (entries.length > MAX_THAWED_ENTRIES || isPlaceholder(folder)) return []
  return entries.filter((entry) => entry.isFile() || entry.isDirectory()).map(({ name }) => join(folder, name))
}
