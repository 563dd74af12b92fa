import { readdirSync, statSync, unlinkSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { ensurePrivateFolder, sluiceHome } from '../files.ts'
import { Group, type Identity } from './group.ts'
import { processTable } from './table.ts'

// A record is an empty file whose name says it all, so it is never half written and a sweep reads only the folder.
// Records are a best effort: nothing here throws.

/** As a group, 0 would mean the caller's own and 1 every process. */
const RECORD = /^(\w*)-(\d+)-(\d+)-([2-9]|[1-9]\d+)-(\d+)-(\w+)$/

interface LaunchRecord {
  path: string
  /** Made in another boot, container or machine, where its ids meant other processes. */
  isForeign: boolean
  host: { pid: number; start: string }
  leader: Identity
}

let self: { realm: string; start: string | undefined } | undefined

function thisHost(): NonNullable<typeof self> {
  return (self ??= { realm: processTable.realm().replace(/\W/g, ''), start: processTable.find(process.pid)?.start })
}

const folder = (): string => join(sluiceHome(), 'processes')

/** Returns the record's path, if it could be written. */
export function writeRecord({ pid, start, token }: Identity): string | undefined {
  const host = thisHost()
  if (!host.start) return undefined
  try {
    const path = join(ensurePrivateFolder(folder()), [host.realm, process.pid, host.start, pid, start, token].join('-'))
    writeFileSync(path, '', { mode: 0o600 })
    return path
  } catch {
    return undefined
  }
}

export function removeRecord(path: string | undefined): void {
  try {
    if (path) unlinkSync(path)
  } catch {
    // Another sweep was first, or a later one will see to it.
  }
}

function readRecords(): LaunchRecord[] {
  try {
    return readdirSync(folder()).flatMap(parseRecord)
  } catch {
    return []
  }
}

function parseRecord(name: string): LaunchRecord | [] {
  const [, realm, hostPid, hostStart, pid, start, token] = RECORD.exec(name) ?? []
  if (!hostStart || !start || !token) return []
  return {
    path: join(folder(), name),
    isForeign: realm !== thisHost().realm,
    host: { pid: Number(hostPid), start: hostStart },
    leader: { pid: Number(pid), start, token },
  }
}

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
