import { existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs'
import { rm } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { codeOf, ensurePrivateFolder } from '@sluice/core/internal'
import type { UserInput } from '@sluice/session'
import { accountOf, LOCAL_USER } from '@sluice/session/internal'
import { z } from 'zod'
import { sha256 } from '../digest.ts'
import { contentOf, decode, type Files, readFolder } from '../files.ts'
import { DEFINITION_FILES, MAX_DEFINITION_BYTES, parseJson } from '../formats/common.ts'
import { launchOf, type NpmPackage } from '../formats/launch.ts'
import { parseServer } from '../formats/server.ts'
import { Identity, type Kind, type Row } from '../plan.ts'
import { installPackage, programOf } from './npm.ts'

const USERS = 'users'
const RECORD_FILE = 'install.json'
const InstallRecord = Identity.extend({
  format: z.literal(1),
  description: z.string(),
  source: z.string(),
  version: z.string().optional(),
})
export type InstallRecord = z.infer<typeof InstallRecord>

/** An install as it is on disk now. Its `content` is computed from its files. */
export interface Installed {
  identity: Identity
  files: Files
  /** The file that starts it, if it is an npm server. */
  program: string | undefined
  /** Where it may keep data, which outlives an update. */
  dataFolder: string
}

export function definitionOf(kind: Kind, files: Files): Uint8Array {
  const bytes = files.get(DEFINITION_FILES[kind])
  if (!bytes) throw new Error(`it has no ${DEFINITION_FILES[kind]}`)
  if (bytes.length > MAX_DEFINITION_BYTES)
    throw new Error(`its ${DEFINITION_FILES[kind]} is over ${MAX_DEFINITION_BYTES} bytes`)
  return bytes
}

/**
 * What is installed for one user. The local user's installs serve everyone, but each user's data is their own.
 * A folder enters and leaves `installed` by one rename, so it is there whole or not at all.
 */
export class Store {
  readonly #root: string
  readonly #installed: string
  readonly #staging: string
  readonly #data: string
  /** The local user's, unless this is that one. */
  readonly #shared: Store | undefined

  /** `userFolder` names the folder of a user other than the local one. */
  constructor(root: string, userFolder?: string) {
    const own = userFolder ? join(root, USERS, userFolder) : root
    this.#root = root
    this.#installed = join(own, 'installed')
    this.#staging = join(root, 'staging')
    this.#data = join(own, 'data')
    this.#shared = userFolder ? new Store(root) : undefined
  }

  of(user: UserInput | undefined): Store {
    const account = accountOf(user)
    return new Store(this.#root, account === LOCAL_USER ? undefined : sha256(account).slice(0, 32))
  }

  /** The user's own installs. Those of a later format are left out, and left alone. */
  own(): InstallRecord[] {
    return namesIn(this.#installed).flatMap((name) => readRecord(join(this.#installed, name)) ?? [])
  }

  list(): InstallRecord[] {
    const own = this.own()
    return [...own, ...(this.#shared?.own() ?? []).filter(({ id }) => !own.some((record) => record.id === id))]
  }

  readonly has = (capability: Identity): boolean => this.open(capability) !== undefined

  /** Gives nothing if the install is missing or damaged. */
  open(capability: Identity): Installed | undefined {
    return this.#openIn(this, capability) ?? (this.#shared && this.#openIn(this.#shared, capability))
  }

  #openIn(store: Store, { id, catalog, content }: Identity): Installed | undefined {
    const folder = store.#folderOf(id, content)
    const record = readRecord(folder)
    // Consent was for one source. The same bytes from another are asked about again.
    if (record?.catalog !== catalog) return undefined
    try {
      const files = readFolder(join(folder, 'files'))
      const wanted = packageOf(record.kind, files)
      const identity = { id: record.id, kind: record.kind, catalog: record.catalog, content: contentOf(files) }
      const program = wanted && programOf(wanted, join(folder, 'npm'))
      return identity.content === content
        ? { identity, files, program, dataFolder: join(this.#data, slugOf(id)) }
        : undefined
    } catch {
      return undefined
    }
  }

  /** Takes the place of any other version. */
  async install(
    row: Pick<Row, keyof Identity | 'description' | 'disclosure'>,
    files: Files,
    signal: AbortSignal,
  ): Promise<void> {
    const { id, kind, catalog, content, description, disclosure } = row
    const stage = this.#newStage()
    try {
      for (const [path, bytes] of files) {
        mkdirSync(dirname(join(stage, 'files', path)), { recursive: true })
        writeFileSync(join(stage, 'files', path), bytes, { flag: 'wx', flush: true })
      }
      const staged = readFolder(join(stage, 'files'))
      if (contentOf(staged) !== content)
        throw new Error('its content has changed since it was offered. Ask for it again')
      definitionOf(kind, staged)
      const wanted = packageOf(kind, staged)
      if (wanted) await installPackage(wanted, join(stage, 'npm'), signal)
      const { source, version } = disclosure
      const record: InstallRecord = { format: 1, id, kind, catalog, content, description, source, version }
      writeFileSync(join(stage, RECORD_FILE), JSON.stringify(record, null, 2), { flush: true })

      signal.throwIfAborted()
      const target = this.#folderOf(id, content)
      // Another process may have got there first, and be using it.
      if (!this.#openIn(this, row)) {
        ensurePrivateFolder(this.#installed)
        this.#retire(target)
        renameSync(stage, target)
      }
      for (const folder of this.#versionsOf(id)) if (folder !== target) this.#retire(folder)
    } finally {
      await rm(stage, { recursive: true, force: true })
      await this.sweep()
    }
  }

  /** With its data, and the data of each user who had only this install of it. */
  async remove(id: string): Promise<void> {
    for (const folder of this.#versionsOf(id)) this.#retire(folder)
    const users = this.#shared ? [] : namesIn(join(this.#root, USERS)).map((name) => new Store(this.#root, name))
    for (const store of [this, ...users]) if (!store.#versionsOf(id).length) this.#retire(join(store.#data, slugOf(id)))
    await this.sweep()
  }

  /** Deletes what was retired, and what a killed process had staged. */
  async sweep(): Promise<void> {
    for (const name of namesIn(this.#staging)) {
      // Whatever cannot be deleted now is tried again by the next sweep.
      if (!isStaging(name)) await rm(join(this.#staging, name), { recursive: true, force: true }).catch(() => {})
    }
  }

  #folderOf(id: string, content: string): string {
    return join(this.#installed, `${slugOf(id)}-${content.slice(0, 16)}`)
  }

  #versionsOf(id: string): string[] {
    return namesIn(this.#installed).flatMap((name) => (name.startsWith(slugOf(id)) ? join(this.#installed, name) : []))
  }

  #newStage(): string {
    return mkdtempSync(join(ensurePrivateFolder(this.#staging), `${process.pid}-`))
  }

  #retire(folder: string): void {
    if (existsSync(folder)) renameSync(folder, join(ensurePrivateFolder(this.#staging), `old-${crypto.randomUUID()}`))
  }
}

/** Readable, yet distinct for ids that differ only in case or punctuation. */
function slugOf(id: string): string {
  return `${id.replace(/\W+/g, '-').slice(0, 60)}-${sha256(id).slice(0, 12)}`
}

function namesIn(folder: string): string[] {
  return existsSync(folder) ? readdirSync(folder).sort() : []
}

function readRecord(folder: string): InstallRecord | undefined {
  try {
    return InstallRecord.parse(JSON.parse(readFileSync(join(folder, RECORD_FILE), 'utf8')))
  } catch {
    return undefined
  }
}

function packageOf(kind: Kind, files: Files): NpmPackage | undefined {
  if (kind !== 'mcp-server') return undefined
  const launch = launchOf(parseServer(parseJson(decode(definitionOf(kind, files)))))
  return launch.type === 'npm' ? launch.package : undefined
}

/** A stage is named after the process that fills it. */
function isStaging(name: string): boolean {
  try {
    return process.kill(Number.parseInt(name, 10), 0)
  } catch (error) {
    return codeOf(error) === 'EPERM'
  }
}
