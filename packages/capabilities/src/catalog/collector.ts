import { messageOf } from '@sluice/core/internal'
import type { Entry, Summary } from './entry.ts'

const MAX_ENTRIES = 100_000

/** An entry that was left out. */
export interface Skipped {
  path: string
  reason: string
}

/** Gathers the entries of every catalog. Of two with one id, the first counts. */
export class Collector {
  readonly entries = new Map<string, Entry>()
  readonly skipped: Skipped[] = []

  add(summary: Summary, origin: Pick<Entry, 'catalog' | 'source' | 'content' | 'read'>): void {
    const id = `${summary.kind}:${summary.name}`
    const first = this.entries.get(id)
    if (first) throw new Error(`${id} is already defined by ${first.source}`)
    if (this.entries.size === MAX_ENTRIES) throw new Error(`the catalogs have more than ${MAX_ENTRIES} entries`)
    this.entries.set(id, { id, ...summary, ...origin })
  }

  /** A flaw costs only the entry that has it. */
  attempt(path: string, collect: () => void): void {
    try {
      collect()
    } catch (error) {
      this.skipped.push({ path, reason: messageOf(error) })
    }
  }
}
