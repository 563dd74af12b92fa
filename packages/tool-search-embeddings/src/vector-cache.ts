import { hash } from 'node:crypto'
import { appendFileSync } from 'node:fs'
import { join } from 'node:path'
import { DatabaseSync } from 'node:sqlite'
import { ensurePrivateFolder, messageOf } from '@sluice/core/internal'

const SETUP = `
  pragma journal_mode = wal;
  pragma synchronous = normal;
  create table if not exists vectors (key blob primary key, vector blob not null)`

/** Vectors by model and text, shared by all processes. If the file fails, there is one warning and no more caching. */
export class VectorCache {
  readonly #path: string
  readonly #model: string
  readonly #warn: (message: string) => void
  #database: DatabaseSync | undefined

  constructor(folder: string, model: string, warn: (message: string) => void) {
    this.#path = join(folder, 'vectors-v1.sqlite')
    this.#model = model
    this.#warn = warn
    this.#attempt(() => {
      ensurePrivateFolder(folder)
      appendFileSync(this.#path, '', { mode: 0o600 })
      this.#database = new DatabaseSync(this.#path, { timeout: 2_000 })
      this.#database.exec(SETUP)
    })
  }

  get(text: string): Float32Array | undefined {
    return this.#attempt(() => {
      const row = this.#database?.prepare('select vector from vectors where key = ?').get(this.#keyOf(text))
      return row && new Float32Array((row.vector as Uint8Array).slice().buffer)
    })
  }

  set(text: string, vector: Float32Array): void {
    this.#attempt(() => this.#database?.prepare('replace into vectors values (?, ?)').run(this.#keyOf(text), vector))
  }

  close(): void {
    this.#database?.close()
    this.#database = undefined
  }

  #keyOf(text: string): Buffer {
    return hash('sha256', JSON.stringify([this.#model, text]), 'buffer')
  }

  #attempt<T>(action: () => T): T | undefined {
    try {
      return action()
    } catch (error) {
      this.close()
      this.#warn(`Tool vectors are not cached. Delete ${this.#path} or make it writable: ${messageOf(error)}`)
      return undefined
    }
  }
}
