import { randomUUID } from 'node:crypto'
import { join } from 'node:path'
import type { Turn } from '@sluice/agent'
import { SluiceError } from '@sluice/core'
import { messageOf, nearestName, scopeChain, sluiceHome } from '@sluice/core/internal'
import type { UserInput } from '@sluice/session'
import { type Context, Service } from 'cordis'
import type { z } from 'zod'
import { CatalogConfig } from './config.ts'
import { ActionRunner } from './host/action-runner.ts'
import { Conversation, type Deployment } from './host/conversation.ts'
import { Library } from './library.ts'
import { identityOf, type Kind, type Plan, type Row } from './plan.ts'
import { planOf, rowOf } from './planner/planner.ts'
import type { Diagnostic } from './reducer/state.ts'
import { Store } from './store/store.ts'

declare module 'cordis' {
  interface Context {
    capabilities: Capabilities
  }
}

export interface Listing {
  id: string
  kind: Kind
  description: string
  source: string
  version?: string | undefined
  installed: boolean
}

interface Options {
  /** Whose installs count. By default the local user's, which serve everyone. */
  user?: UserInput | undefined
  signal?: AbortSignal
}

/** Picks capabilities from the catalogs for each turn of each agent, and manages what is installed. */
export class Capabilities extends Service {
  static readonly inject = ['approval', 'mcp', 'sessions', 'systemPrompt', 'tools', 'toolSearch']
  static readonly Config = CatalogConfig

  private readonly deployment: Deployment
  private readonly lifetime = new AbortController()
  private readonly conversations = new Map<object | undefined, Conversation>()

  constructor(ctx: Context, config: z.input<typeof CatalogConfig>) {
    super(ctx, 'capabilities')
    const { sources, level } = CatalogConfig.parse(config)
    const store = new Store(join(sluiceHome(), 'capabilities'))
    const warn = (message: string): void => ctx.logger.warn('%s', message)
    const library = new Library({ sources, store, lifetime: this.lifetime.signal, warn })
    this.deployment = { ctx, library, level, counts: new Map() }

    const sweep = store.sweep().catch((error: unknown) => warn(`Old installs were not cleared: ${messageOf(error)}`))
    ctx.on('agent/before-turn', (turn) =>
      this.prepare(turn).catch((error: unknown) => {
        if (!turn.signal.aborted) warn(`The turn goes on without new capabilities. ${messageOf(error)}`)
      }),
    )
    ctx.on('agent/ending', (agent) => this.end(agent))
    ctx.effect(() => async () => {
      this.lifetime.abort()
      await Promise.all([sweep, ...[...this.conversations.keys()].map((agent) => this.end(agent))])
    })
  }

  /** What a turn with this message would be given. It changes nothing. */
  plan(task: string, { user, signal = this.lifetime.signal }: Options = {}): Promise<Plan> {
    const { ctx, library } = this.deployment
    const canRunAgents = ctx.get('agents') !== undefined
    return library.plan(task, library.storeOf(user), {
      search: ctx.toolSearch,
      signal,
      canRunAgents,
      evidence: {},
      activeRow: () => undefined,
    })
  }

  /** What is installed, whether or not a catalog still has it. */
  installed({ user }: Pick<Options, 'user'> = {}): Listing[] {
    const records = this.deployment.library.storeOf(user).list()
    return records.map(({ id, kind, description, source, version }) => ({
      id,
      kind,
      description,
      source,
      version,
      installed: true,
    }))
  }

  /** What is installed, and then the rest of the catalogs. */
  async list({ user, signal = this.lifetime.signal }: Options = {}): Promise<Listing[]> {
    const listed = new Map(this.installed({ user }).map((listing) => [listing.id, listing]))
    for (const { id, kind, description, source, disclosure } of (
      await this.deployment.library.catalog(signal)
    ).entries.values()) {
      if (!listed.has(id))
        listed.set(id, { id, kind, description, source, version: disclosure.version, installed: false })
    }
    return [...listed.values()]
  }

  /** Asks for consent through `approval`, and installs. It starts nothing. */
  async install(id: string, { user, signal = this.lifetime.signal }: Options = {}): Promise<'installed' | 'present'> {
    const { library } = this.deployment
    const { entries } = await library.catalog(signal)
    const entry = entries.get(id)
    if (!entry) throw unknown(id, 'in the catalog', [...entries.keys()])
    const obstacle = entry.advice ?? (entry.distrust && `It is not trusted: ${entry.distrust}.`)
    if (obstacle) throw new SluiceError(`${id} was not installed. ${obstacle}`, 'NOT_INSTALLED')
    const store = library.storeOf(user)
    const row = rowOf(entry, store.has)
    if (row.actionability === 'load') return 'present'

    const problem = await this.manage(row, { user, signal }, (runner) =>
      runner.dispatch({ type: 'ReassessmentRequested', owner: 'user', exposure: 'user', ids: [id] }),
    )
    if (store.has(row)) return 'installed'
    if (problem && problem.code !== 'action-expired') throw new SluiceError(problem.message, 'NOT_INSTALLED')
    throw new SluiceError(`${id} was not installed, because nobody consented.`, 'NO_CONSENT')
  }

  /** Deletes an install, with the data that its server kept. */
  async remove(id: string, { user, signal = this.lifetime.signal }: Options = {}): Promise<void> {
    const records = this.deployment.library.storeOf(user).own()
    const record = records.find((installed) => installed.id === id)
    if (!record)
      throw unknown(
        id,
        user ? 'installed for this user alone' : 'installed',
        records.map((installed) => installed.id),
      )
    const { description, source, version } = record
    const row: Row = { ...identityOf(record), actionability: 'load', description, disclosure: { source, version } }
    const problem = await this.manage(row, { user, signal }, (runner) =>
      runner.dispatch({ type: 'UserDecision', decision: { kind: 'remove', capabilityId: id } }),
    )
    signal.throwIfAborted()
    if (problem) throw new SluiceError(problem.message, 'FAILED')
  }

  /** A person's own request goes through the reducer too, in a session of its own. Returns what went wrong. */
  private async manage(
    row: Row,
    { user, signal }: Options & { signal: AbortSignal },
    request: (runner: ActionRunner) => void,
  ): Promise<Diagnostic | undefined> {
    const { ctx, library } = this.deployment
    const session = ctx.sessions.create(randomUUID(), { kind: 'capabilities', user, title: row.id.slice(0, 200) })
    let problem: Diagnostic | undefined
    const runner = new ActionRunner({
      ctx,
      library,
      session,
      level: 'managing',
      report: (diagnostic) => (problem ??= diagnostic),
    })
    try {
      runner.dispatch({ type: 'IntentObserved', plan: planOf([row]) })
      request(runner)
      await runner.settle(signal)
      runner.dispatch({ type: 'SessionEnded' })
      session.setStatus(problem ? 'failed' : 'ok')
      return problem
    } finally {
      await session.close()
    }
  }

  private async prepare(turn: Turn): Promise<void> {
    const { conversations } = this
    // An agent that another one called works with what its caller has, and installs nothing.
    if (
      scopeChain(turn.agent)
        .slice(1)
        .some((scope) => conversations.has(scope))
    )
      return
    const conversation = conversations.get(turn.agent) ?? new Conversation(this.deployment, turn)
    conversations.set(turn.agent, conversation)
    await conversation.prepare(turn)
  }

  private async end(agent: object | undefined): Promise<void> {
    const conversation = this.conversations.get(agent)
    this.conversations.delete(agent)
    await conversation?.end()
  }
}

function unknown(id: string, where: string, known: string[]): SluiceError {
  const nearest = known.find((other) => other.endsWith(`:${id}`) || other.endsWith(`/${id}`)) ?? nearestName(id, known)
  const hint = nearest ? `Did you mean ${nearest}?` : 'An id is KIND:NAME, as `sluice capabilities list` shows it.'
  return new SluiceError(`${id.slice(0, 200)} is not ${where}. ${hint}`, 'BAD_USAGE')
}
