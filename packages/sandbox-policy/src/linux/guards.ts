import { randomUUID } from 'node:crypto'
import { mkdirSync, readdirSync, readFileSync, rmdirSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { codeOf, ensurePrivateFolder, messageOf } from '@sluice/core/internal'
import { onceOrAtExit } from '../cleanup.ts'
import { unavailable } from '../launch.ts'
import type { Layout } from '../layout.ts'
import { type Route, statsOf, trace } from '../paths.ts'

/** The extra mounts that stop a confined process from making a protected path lead somewhere else. */
export interface Guards {
  /** Each step on the way to a protected path becomes a mount point, which cannot be renamed or removed. */
  pinned: Set<string>
  /** Folders whose list of entries cannot change: placeholders, and those that hold a link on the way. */
  frozen: Set<string>
  /** Whether a protected file has a second name, through which it may be writable. */
  hasHardLink: boolean
  release(): void
}

export function placeGuards(layout: Layout): Guards {
  const releases: (() => void)[] = []
  const guards: Guards = {
    pinned: new Set(trace(layout.home).steps),
    frozen: new Set(),
    hasHardLink: false,
    release: () => {
      for (const release of releases) release()
    },
  }
  const isWritable = (path: string): boolean => layout.accessTo(path) === 'write'
  try {
    for (const route of [existingState(layout), ...layout.locked, ...layout.entrances.slice(0, 1)]) {
      for (const step of route.steps) guards.pinned.add(step)
      for (const { path } of route.links) if (isWritable(dirname(path))) guards.frozen.add(dirname(path))
      const gap = gapIn(route)
      if (gap && isWritable(dirname(gap)) && fill(gap, releases)) guards.frozen.add(gap)
      const stats = statsOf(route.real)
      const isExposed = layout.mode !== 'read-only' && route.real !== process.execPath
      if (isExposed && stats?.isFile() && stats.nlink > 1) guards.hasHardLink = true
    }
  } catch (error) {
    guards.release()
    throw error
  }
  return guards
}

/** The state folder must exist to be covered. Made later, it would show inside a sandbox that is already running. */
function existingState(layout: Layout): Route {
  const { state } = layout
  if (!state.missing) return state
  try {
    return { ...state, steps: [...state.steps, ...trace(ensurePrivateFolder(state.real)).steps], missing: undefined }
  } catch {
    return state
  }
}

/** Where a placeholder is needed, or is there already. */
function gapIn({ steps, missing }: Route): string | undefined {
  const last = steps.at(-1)
  return last && isPlaceholder(last) ? last : missing
}

/** Returns false if the gap needs no filling, because a confined process could not fill it either. */
function fill(gap: string, releases: (() => void)[]): boolean {
  try {
    releases.push(holdPlaceholder(gap))
    return true
  } catch (error) {
    const parent = statsOf(dirname(gap))
    const isForeign = codeOf(error) === 'EACCES' && parent?.uid !== process.getuid?.()
    if (isForeign || codeOf(error) === 'EROFS' || !parent?.isDirectory()) return false
    throw unavailable(`It must reserve the protected path ${gap}, and cannot: ${messageOf(error)}`)
  }
}

// A mount needs something to sit on, so an empty folder stands in for a protected path that does not exist.
// Removing it would lift the mount in every sandbox, also those of another Sluice. So each launch keeps a
// folder of its own inside it, and only the last `rmdir` succeeds. git shows none of them.

/** Private and sticky: no ordinary folder is both. */
const MODE = 0o1700
const HOLDER = /^\.sluice-(\d+)-/
const REMOVAL_TRIES = 20
const REMOVAL_RETRY_MS = 10

/** Whether the path is only a stand-in, kept while a confined process runs. Treat it as missing. */
export function isPlaceholder(path: string): boolean {
  const stats = statsOf(path)
  if (!stats?.isDirectory() || (stats.mode & 0o1777) !== MODE) return false
  return entriesOf(path).every((name) => HOLDER.test(name))
}

/** Makes the placeholder, or shares one that exists. Returns a function that releases it. */
function holdPlaceholder(path: string): () => void {
  const holder = join(path, `.sluice-${process.pid}-${randomUUID()}`)
  mkdirSync(holder, { recursive: true, mode: MODE })
  return onceOrAtExit(() => {
    removeIfEmpty(holder)
    for (const name of entriesOf(path).filter(isAbandoned)) removeIfEmpty(join(path, name))
    removeOnceUnused(path, REMOVAL_TRIES)
  })
}

/** A sandbox's processes briefly outlive the one that was spawned, and could create the path if it were freed early. */
function removeOnceUnused(path: string, tries: number): void {
  if (!isPlaceholder(path) || entriesOf(path).length) return
  if (!isMounted(path)) removeIfEmpty(path)
  else if (tries > 1) setTimeout(removeOnceUnused, REMOVAL_RETRY_MS, path, tries - 1)
}

function isMounted(path: string): boolean {
  const field = ` ${path.replace(/[ \t\n\\]/g, (char) => `\\${char.charCodeAt(0).toString(8).padStart(3, '0')}`)} `
  return entriesOf('/proc').some((name) => {
    try {
      return /^\d+$/.test(name) && readFileSync(`/proc/${name}/mountinfo`, 'utf8').includes(field)
    } catch {
      return false
    }
  })
}

function removeIfEmpty(folder: string): void {
  try {
    rmdirSync(folder)
  } catch {
    // Someone else holds it again, or has just removed it.
  }
}

function entriesOf(path: string): string[] {
  try {
    return readdirSync(path)
  } catch {
    return []
  }
}

function isAbandoned(name: string): boolean {
  try {
    return !process.kill(Number(HOLDER.exec(name)?.[1]), 0)
  } catch (error) {
    return codeOf(error) === 'ESRCH'
  }
}
