import { type JsonValue, SluiceError, type ToolSchema } from '@sluice/core'
import { digestJson } from '@sluice/core/internal'
import { LOCAL_USER, userIdIn } from '@sluice/session/internal'
import type { Records } from '@sluice/session/store'
import type { Answer, ToolStamp, WaitingCall } from './answers.ts'

/** A standing answer to the default question about one tool. */
export type Grant = {
  id: string
  tool: string
  kind: 'allow' | 'read-only'
  /** The id of the user whose calls it covers. The local user's grants have none. */
  user?: string
  /** The id of the user who gave it. */
  by: string
  /** ISO 8601. */
  createdAt: string
}

type StoredGrant = Grant & { stamp: ToolStamp }

/** Whether a person has said that this tool, as it is now, only reads. */
export type ReadOnlyMarks = (name: string, stamp: ToolStamp) => boolean

export function stampOf({ parameters, output, description }: ToolSchema, source: JsonValue = null): ToolStamp {
  return { source: digestJson(source), schema: digestJson([parameters, output]), description: digestJson(description) }
}

/** The grants in the store. Each belongs to one user and to one tool of one server. */
export class Grants {
  readonly #records: () => Records | undefined

  constructor(records: () => Records | undefined) {
    this.#records = records
  }

  async add(
    account: string,
    { tool, kind, by, stamp }: Pick<StoredGrant, 'tool' | 'kind' | 'by' | 'stamp'>,
  ): Promise<Grant> {
    const records = this.#records()
    if (!records) throw new SluiceError('Grants need a store. Mount Sessions.', 'STORE_FAILED')
    const id = idOf(account, kind, tool, stamp)
    const user = userIdIn(account)
    const grant = { id, tool, kind, ...(user && { user }), by, createdAt: new Date().toISOString() }
    await records.put(prefixOf(account, kind) + id, { ...grant, stamp })
    return grant
  }

  async remove(account: string, { tool, kind, stamp }: Pick<StoredGrant, 'tool' | 'kind' | 'stamp'>): Promise<void> {
    await this.#records()?.delete(prefixOf(account, kind) + idOf(account, kind, tool, stamp))
  }

  /** Makes the grants that an answer to these calls implies, if any. */
  async addFor(
    account: string,
    calls: readonly Pick<WaitingCall, 'name' | 'stamp' | 'declaresWrite'>[],
    answer: Answer,
  ): Promise<void> {
    if (answer.for !== 'always' && answer.for !== 'read-only') return
    if (
      answer.for === 'read-only' &&
      calls.some(({ name, declaresWrite }) => declaresWrite || name !== calls[0]?.name)
    ) {
      const problem = '"read-only" is an answer about one tool, whose server does not say that it writes.'
      throw new SluiceError(
        `${problem} Answer for one request, or name the tool under policy.readOnly.`,
        'INVALID_INPUT',
      )
    }
    const [kind, by] = [answer.for === 'always' ? 'allow' : answer.for, answer.by?.id ?? LOCAL_USER] as const
    for (const [tool, stamp] of new Map(calls.map((call) => [call.name, call.stamp]))) {
      if (stamp) await this.add(account, { tool, kind, by, stamp })
    }
  }

  /** Those of one account or of all, oldest first. */
  async list(account?: string): Promise<Grant[]> {
    const grants = (await this.#read(prefixOf(account))).map(withoutStamp)
    return grants.sort((a, b) => a.createdAt.localeCompare(b.createdAt) || a.tool.localeCompare(b.tool))
  }

  /** Rejects with `GRANT_NOT_FOUND` if there is none. */
  async revoke(id: string, account?: string): Promise<Grant> {
    const found = (await this.#records()?.list(prefixOf(account)))?.find(
      ({ value }) => (value as StoredGrant).id === id,
    )
    if (!found)
      throw new SluiceError(`There is no grant ${id.slice(0, 100)}. List them to see the ids.`, 'GRANT_NOT_FOUND')
    await this.#records()?.delete(found.key)
    return withoutStamp(found.value as StoredGrant)
  }

  /** The grant that covers the tool. For one that has lapsed, why it has. */
  async covers(account: string, name: string, stamp: ToolStamp): Promise<Grant | string | undefined> {
    let lapse: string | undefined
    for (const kind of ['allow', 'read-only'] as const) {
      const [grant] = await this.#read(prefixOf(account, kind) + idOf(account, kind, name, stamp))
      if (!grant) continue
      const change = changeBetween(grant.stamp, stamp)
      if (!change) return withoutStamp(grant)
      const given = kind === 'allow' ? 'allowed' : 'marked read-only'
      lapse ??= `its ${change} has changed since it was ${given}, so that grant has lapsed`
    }
    return lapse
  }

  async readOnlyMarks(account: string): Promise<ReadOnlyMarks | undefined> {
    const marks = Map.groupBy(await this.#read(prefixOf(account, 'read-only')), ({ tool }) => tool)
    if (!marks.size) return undefined
    return (name, stamp) => marks.get(name)?.some((mark) => !changeBetween(mark.stamp, stamp)) ?? false
  }

  async #read(prefix: string): Promise<StoredGrant[]> {
    return ((await this.#records()?.list(prefix)) ?? []).map(({ value }) => value as StoredGrant)
  }
}

function withoutStamp({ id, tool, kind, user, by, createdAt }: StoredGrant): Grant {
  return { id, tool, kind, ...(user && { user }), by, createdAt }
}

function changeBetween(before: ToolStamp, now: ToolStamp): keyof ToolStamp | undefined {
  return (['source', 'schema', 'description'] as const).find((part) => before[part] !== now[part])
}

function prefixOf(account?: string, kind?: Grant['kind']): string {
  return ['grant', account && encodeURIComponent(account), kind].flatMap((part) => (part ? `${part}/` : [])).join('')
}

/** The same for the same tool, so that a new grant replaces one that has lapsed. */
function idOf(account: string, kind: Grant['kind'], tool: string, { source }: ToolStamp): string {
  return Buffer.from(digestJson([account, kind, tool, source]), 'base64url').toString('hex', 0, 8)
}
