import { createCipheriv, createDecipheriv, hash, hkdfSync, randomBytes, randomUUID } from 'node:crypto'
import { setTimeout as sleep } from 'node:timers/promises'
import { SluiceError } from '@sluice/core'
import { SECRET_KEY_VARIABLE } from '@sluice/core/internal'
import type { Records } from '@sluice/session/store'

const MIN_KEY_CHARS = 32
const CIPHER = 'aes-256-gcm'
const IV_BYTES = 12
const TAG_BYTES = 16
/** A holder that has died keeps the others out for this long. It is twice what a token request may take. */
const LOCK_MS = 30_000
const LOCK_POLL_MS = 50

/** A record's key, with a digest for each of `parts`. The key of the first few parts is a prefix of it. */
export function keyOf(kind: string, ...parts: string[]): string {
  return `${kind}/${parts.map((part) => `${hash('sha256', part).slice(0, 32)}/`).join('')}`
}

/** Why the environment's key cannot be used, if it cannot. */
export function secretKeyProblem(secret = process.env[SECRET_KEY_VARIABLE]?.trim()): string | undefined {
  if (secret && secret.length >= MIN_KEY_CHARS) return undefined
  const state = secret ? `has fewer than ${MIN_KEY_CHARS} characters` : 'is not set'
  return `${SECRET_KEY_VARIABLE}, which encrypts users' sign-ins, ${state}. Make one with \`openssl rand -base64 32\`.`
}

/** Encrypted records. Each is bound to its own key, so one that is copied to another user or service does not open. */
export class Vault {
  readonly #secret = process.env[SECRET_KEY_VARIABLE]?.trim() ?? ''
  readonly #records: () => Records
  #derived: Buffer | undefined

  constructor(records: () => Records) {
    this.#records = records
  }

  async put(key: string, value: object, expiresAt?: number): Promise<void> {
    const iv = randomBytes(IV_BYTES)
    const cipher = createCipheriv(CIPHER, this.#key(), iv).setAAD(Buffer.from(key))
    const sealed = Buffer.concat([iv, cipher.update(JSON.stringify(value)), cipher.final(), cipher.getAuthTag()])
    await this.#records().put(key, { format: 1, sealed: sealed.toString('base64') }, expiresAt)
  }

  /** The first record whose key starts so. Where there is none, no secret key is needed. */
  async find<T>(prefix: string): Promise<T | undefined> {
    const [record] = await this.#records().list(prefix)
    if (!record) return undefined
    const key = this.#key()
    try {
      const sealed = Buffer.from((record.value as { sealed: string }).sealed, 'base64')
      const decipher = createDecipheriv(CIPHER, key, sealed.subarray(0, IV_BYTES), { authTagLength: TAG_BYTES })
      decipher.setAAD(Buffer.from(record.key)).setAuthTag(sealed.subarray(-TAG_BYTES))
      return JSON.parse(
        Buffer.concat([decipher.update(sealed.subarray(IV_BYTES, -TAG_BYTES)), decipher.final()]).toString(),
      )
    } catch {
      const problem = `the stored sign-in does not open with this ${SECRET_KEY_VARIABLE}. Set the key that it was stored with.`
      throw new SluiceError(
        `${problem} If that is lost, sign everyone out with \`sluice logout SERVER --all\`.`,
        'BAD_SECRET_KEY',
      )
    }
  }

  /** Removes the records whose keys start so, and counts them. */
  async remove(prefix: string): Promise<number> {
    const found = await this.#records().list(prefix)
    for (const { key } of found) await this.#records().delete(key)
    return found.length
  }

  /**
   * Does `work` while no other replica does work under the same name. Each writes its own mark and then looks for
   * others, so of two that race at least one sees the other and steps back.
   */
  async exclusive<T>(name: string, work: () => Promise<T>): Promise<T> {
    const records = this.#records()
    const prefix = keyOf('lock', name)
    const mark = prefix + randomUUID()
    for (; ; await sleep(LOCK_POLL_MS * (0.5 + Math.random()))) {
      if ((await records.list(prefix)).length) continue
      await records.put(mark, true, Date.now() + LOCK_MS)
      try {
        if ((await records.list(prefix)).length === 1) return await work()
      } finally {
        await records.delete(mark)
      }
    }
  }

  #key(): Buffer {
    const problem = secretKeyProblem(this.#secret)
    if (problem) throw new SluiceError(problem, 'BAD_SECRET_KEY')
    return (this.#derived ??= Buffer.from(hkdfSync('sha256', this.#secret, '', 'sluice sign-ins', 32)))
  }
}
