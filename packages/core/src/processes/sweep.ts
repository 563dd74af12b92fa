import { statSync } from 'node:fs'
import { Group } from './group.ts'
import { type LaunchRecord, readRecords, removeRecord } from './records.ts'
import { processTable } from './table.ts'

/** A foreign record may belong to a live Sluice that shares the folder, so it is left for a while. */
const FOREIGN_KEPT_MS = 30 * 24 * 60 * 60 * 1000

/** Ends what a Sluice that has died left running, and nothing else. Counts the groups it ended. Never rejects. */
export async function sweepOrphans(): Promise<number> {
  const outcomes = await Promise.allSettled(readRecords().map(sweep))
  return outcomes.filter((outcome) => outcome.status === 'fulfilled' && outcome.value).length
}

async function sweep({ path, isForeign, host, leader }: LaunchRecord): Promise<boolean> {
  if (isForeign) {
    if (Date.now() - statSync(path).mtimeMs > FOREIGN_KEPT_MS) removeRecord(path)
    return false
  }
  if (processTable.find(host.pid)?.start === host.start) return false
  const wasRunning = await new Group(leader).end()
  removeRecord(path)
  return wasRunning
}
