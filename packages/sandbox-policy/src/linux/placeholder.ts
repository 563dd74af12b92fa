import { randomUUID } from 'node:crypto'
import { mkdirSync, readdirSync, readFileSync, rmdirSync } from 'node:fs'
import { join } from 'node:path'
import { codeOf } from '@sluice/core/internal'
import { onceOrAtExit } from '../cleanup.ts'
import { statsOf } from '../paths.ts'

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

/** Makes the placeholder, or joins those who hold it. Returns the function that lets go. */
export function holdPlaceholder(path: string): () => void {
  const holder = join(path, `.sluice-${process.pid}-${randomUUID()}`)
  mkdirSync(holder, { recursive: true, mode: MODE })
  return onceOrAtExit(() => {
    removeIfEmpty(holder)
    for (const name of entriesOf(path).filter(isAbandoned)) removeIfEmpty(join(path, name))
    removeOnceUnused(path, REMOVAL_TRIES)
  })
}

/** What is inside a sandbox dies a moment after the process that was spawned. In that moment it could take the name. */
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
