import { randomUUID } from 'node:crypto'
import { mkdirSync, readdirSync, rmdirSync } from 'node:fs'
import { join } from 'node:path'
import { codeOf } from '@sluice/core'
import { onceOrAtExit } from '../cleanup.ts'
import { statsOf } from '../paths.ts'

// A mount needs something to sit on, so an empty folder stands in for a protected path that does not exist.
// Removing it would lift the mount in every sandbox, also those of another Sluice. So each launch keeps a
// folder of its own inside it, and only the last `rmdir` succeeds. git shows none of them.

/** Private and sticky: no ordinary folder is both. */
const MODE = 0o1700
const HOLDER = /^\.sluice-(\d+)-/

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
    const abandoned = entriesOf(path).filter(isAbandoned)
    for (const folder of [holder, ...abandoned.map((name) => join(path, name)), path]) {
      try {
        rmdirSync(folder)
      } catch {
        // Someone else still holds it, or has just removed it.
      }
    }
  })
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
