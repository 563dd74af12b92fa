import { existsSync, statSync } from 'node:fs'
import { SluiceError } from '@sluice/core'
import { messageOf } from '@sluice/core/internal'
import { isPlaceholder } from '@sluice/sandbox-policy/internal'
import { Collector, type Entry, type Skipped } from './entry.ts'
import { collectFile, collectFolder, kindOfFile } from './folder.ts'
import { collectIndex } from './index-file.ts'
import { isUrl, labelOf } from './location.ts'

export interface Catalog {
  entries: ReadonlyMap<string, Entry>
  skipped: readonly Skipped[]
}

/** Rejects if any source cannot be read: without it, an id could come to mean a later source's entry. */
export async function loadCatalog(sources: readonly string[], signal: AbortSignal): Promise<Catalog> {
  const collector = new Collector()
  for (const source of new Set(sources)) {
    await collect(collector, source, signal).catch((error: unknown) => {
      const problem = `The catalog ${labelOf(source)} cannot be read: ${messageOf(error).replace(/\.$/, '')}.`
      throw new SluiceError(problem, 'CATALOG_UNREACHABLE')
    })
  }
  return collector
}

async function collect(collector: Collector, source: string, signal: AbortSignal): Promise<void> {
  if (isUrl(source)) return collectIndex(collector, source, signal)
  if (!existsSync(source) || isPlaceholder(source)) throw new Error('it does not exist')
  if (statSync(source).isDirectory()) return collectFolder(collector, source, source)
  const kind = kindOfFile(source)
  if (!kind) return collectIndex(collector, source, signal)
  collector.attempt(source, () => collectFile(collector, source, kind, source))
}
