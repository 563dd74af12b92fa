import { randomUUID } from 'node:crypto'
import { existsSync, readdirSync, realpathSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import type { DatabaseSync } from 'node:sqlite'
import { ensurePrivateFolder } from '@sluice/core/internal'
import { isBusy, openDatabase } from './database.ts'

/**
 * Tells live holders from dead ones. Each keeps a file of its own locked, and the kernel drops the lock when the
 * process dies and at no other time. So reused pids, zombies, reboots, containers and clocks cannot mislead it.
 * The files are empty databases, because SQLite is the only way to a file lock that Node has.
 */
export class Holders {
  readonly #folder: string
  #own: { holder: string; lock: DatabaseSync } | undefined

  constructor(storeFile: string) {
    this.#folder = `${realpathSync(storeFile)}-holders`
  }

  /** This store's name as a holder. Call it under the store's write lock, so no file is swept before it is locked. */
  own(): string {
    if (this.#own && existsSync(this.#fileOf(this.#own.holder))) return this.#own.holder
    this.close()
    this.#sweep()
    const holder = randomUUID()
    writeFileSync(this.#fileOf(holder), '', { mode: 0o600 })
    const lock = openDatabase(this.#fileOf(holder))
    lock.exec('PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE')
    this.#own = { holder, lock }
    return holder
  }

  isAlive(holder: string | null): boolean {
    if (holder === null) return false
    if (holder === this.#own?.holder) return true
    let probe: DatabaseSync | undefined
    try {
      probe = openDatabase(this.#fileOf(holder), { readOnly: true })
      probe.exec('PRAGMA user_version')
      return false
    } catch (error) {
      if (isBusy(error)) return true
      if (existsSync(this.#fileOf(holder))) throw error
      return false
    } finally {
      probe?.close()
    }
  }

  close(): void {
    if (!this.#own) return
    const { holder, lock } = this.#own
    this.#own = undefined
    lock.close()
    rmSync(this.#fileOf(holder), { force: true })
  }

  #sweep(): void {
    for (const name of readdirSync(ensurePrivateFolder(this.#folder))) {
      const holder = name.match(/^(.+)\.lock$/)?.[1]
      if (holder && !this.isAlive(holder)) rmSync(this.#fileOf(holder), { force: true })
    }
  }

  #fileOf(holder: string): string {
    return join(this.#folder, `${holder}.lock`)
  }
}
