import { lstatSync, readlinkSync, type Stats } from 'node:fs'
import { dirname, isAbsolute, join, parse, resolve, sep } from 'node:path'
import { SluiceError } from '@sluice/core'

const MAX_LINKS = 40

/** Everything that decides where a path leads. Each path in it is free of links, apart from a link's own name. */
export interface Route {
  /** Where it leads, or would lead if it existed. */
  real: string
  /** The folders and files that it passes, in order. */
  steps: string[]
  links: { path: string; target: string }[]
  /** The first part that does not exist. */
  missing?: string | undefined
}

/** Like `realpath`, but it keeps the way, and copes with a path that does not exist yet. */
export function trace(path: string): Route {
  const absolute = resolve(path)
  const { root } = parse(absolute)
  const route: Route = { real: root, steps: [], links: [] }
  const ahead = absolute.slice(root.length).split(sep)
  for (let name = ahead.shift(); name !== undefined; name = ahead.shift()) {
    const next = join(route.real, name)
    const stats = statsOf(next)
    if (!stats) return { ...route, real: join(next, ahead.join(sep)), missing: next }
    if (!stats.isSymbolicLink()) {
      route.steps.push((route.real = next))
      continue
    }
    const target = readlinkSync(next)
    if (route.links.push({ path: next, target }) > MAX_LINKS) {
      throw new SluiceError(`${path} leads through a loop of symbolic links.`, 'ELOOP')
    }
    const start = parse(target).root
    if (isAbsolute(target)) route.real = start
    ahead.unshift(...target.slice(start.length).split(sep))
  }
  return route
}

/** Of the entry itself, not of what it links to. `undefined` if it cannot be reached. */
export function statsOf(path: string): Stats | undefined {
  try {
    return lstatSync(path, { throwIfNoEntry: false })
  } catch {
    return undefined
  }
}

/** Whether `path` is `folder` or lies under it. Both are absolute and normalised. */
export function contains(folder: string, path: string): boolean {
  return path === folder || path.startsWith(folder.endsWith(sep) ? folder : folder + sep)
}

/** The value for `path`, or else for the nearest folder above it. */
export function nearest<T>(values: ReadonlyMap<string, T>, path: string): T | undefined {
  for (let at = path; ; at = dirname(at)) {
    if (values.has(at) || at === dirname(at)) return values.get(at)
  }
}

export function outermostFirst(paths: Iterable<string>): string[] {
  return [...new Set(paths)].sort((a, b) => a.length - b.length)
}
