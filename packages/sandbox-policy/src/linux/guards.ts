import { dirname } from 'node:path'
import { codeOf, ensurePrivateFolder, messageOf } from '@sluice/core/internal'
import { unavailable } from '../launch.ts'
import type { Layout } from '../layout.ts'
import { type Route, statsOf, trace } from '../paths.ts'
import { holdPlaceholder, isPlaceholder } from './placeholder.ts'

/** What it takes, besides its own mount, to keep a protected path leading where it leads now. */
export interface Guards {
  /** What is on the way to it. Each becomes a mount point, which cannot be renamed or removed. */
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
