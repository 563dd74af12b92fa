import { randomUUID } from 'node:crypto'
import { type ScopeKey, SluiceError, scopeOf } from '@sluice/core'
import { ScopedEvents, ScopeMap, scopeChain } from '@sluice/core/internal'
import type { Session, StoredSession, UserInput } from '@sluice/session'
import { accountIn, accountOf } from '@sluice/session/internal'
import { type Context, Service } from 'cordis'
import type { z } from 'zod'
import type { Environment } from './active-turn.ts'
import { AgentConfig, type ModelChoice } from './config.ts'
import type { Groups } from './contract.ts'
import { checkModelChoice, loadModel } from './model/load.ts'
import { findPause } from './pause.ts'
import type { ModelAgent } from './turn.ts'

declare module 'cordis' {
  interface Context {
    agents: Agents
  }
}

export interface CreateAgentOptions {
  /** The agent's scope is a child of this one, and ends with it. */
  scope: Context
  /** Continues this conversation, or starts it under this id. */
  sessionId?: string | undefined
  /**
   * Whom the agent works for. It is stored with the conversation, which no other user can open. Without it, a stored
   * conversation keeps its user, and an agent within another's scope has that one's.
   */
  user?: UserInput | undefined
  /** For a new session. */
  title?: string | undefined
  cwd?: string | undefined
}

const KIND = 'chat'
const MAX_TITLE = 200
const DEFAULT_GROUPS: Groups = { native: ['workspace.*'] }

const NO_MODEL = `No model is configured. Add one of these lines to sluice.yml, with the name of your model:
  model: { provider: anthropic, name: MODEL }   # reads ANTHROPIC_API_KEY
  model: { provider: openai, name: MODEL }      # reads OPENAI_API_KEY
  model: { provider: openai-compatible, baseURL: "http://127.0.0.1:11434/v1", name: MODEL }   # Ollama, llama.cpp, vLLM`

/** Makes agents, and holds the model and the tool groups of each scope. */
export class Agents extends Service {
  static readonly inject = ['tools', 'systemPrompt', 'sessions']
  static readonly Config = AgentConfig

  private readonly models = new ScopeMap<ModelChoice[]>(() => [])
  private readonly groups = new ScopeMap<Groups[]>(() => [])
  private readonly live = new Set<ModelAgent>()
  private readonly sessions: Context['sessions']
  private readonly environment: Environment

  constructor(ctx: Context, config?: z.input<typeof AgentConfig>) {
    super(ctx, 'agents')
    this.sessions = ctx.sessions
    this.environment = {
      config: AgentConfig.parse(config),
      events: new ScopedEvents(ctx),
      model: (agent) => this.modelOf(agent),
      groups: (agent) => Object.assign({}, DEFAULT_GROUPS, ...this.groups.visible(agent).toReversed().flat()),
    }
    ctx.effect(() => () => this.disposeAll())
  }

  /** Chooses the model of the calling scope and its descendants. The nearest wins, and within a scope the latest. */
  setModel(model: ModelChoice): () => void {
    return this.add(this.models, checkModelChoice(model))
  }

  /** Defines groups of tools for the calling scope and its descendants. For each group, the nearest wins. */
  setGroups(groups: Groups): () => void {
    return this.add(this.groups, structuredClone(groups))
  }

  /** Rejects as a turn in `scope` would fail for want of a model or its key. It sends nothing. */
  async checkModel(scope: Context): Promise<void> {
    await loadModel(this.modelOf(scopeOf(scope)))
  }

  /** The run at which a stored conversation waits, if it does, and the preset that it must go on under. */
  async pauseOf(
    sessionId: string,
    { user }: Pick<CreateAgentOptions, 'user'> = {},
  ): Promise<{ runId: string; preset: string | undefined } | undefined> {
    const pause = findPause((await this.read(sessionId, user))?.events ?? [])
    return pause && { runId: pause.runId, preset: pause.preset }
  }

  async create({ scope, user, ...options }: CreateAgentOptions): Promise<ModelAgent> {
    const { live, environment } = this
    // Most commands mount this service and never make an agent.
    const { ActiveAgent } = await import('./agent.ts')
    const session = await this.holdSession({ ...options, user: this.userIn(scope, user) })
    try {
      const agent = new ActiveAgent(scope, session, environment)
      agent.ctx.effect(() => {
        live.add(agent)
        return () => live.delete(agent)
      })
      return agent
    } catch (error) {
      await session.close()
      throw error
    }
  }

  /** Call it before disposing the whole context, so that each turn is logged to its end while the store is open. */
  async disposeAll(): Promise<void> {
    await Promise.allSettled([...this.live].map((agent) => agent.dispose()))
  }

  private async holdSession({ sessionId, user, title, cwd }: Omit<CreateAgentOptions, 'scope'>): Promise<Session> {
    const { sessions } = this
    const stored = sessionId === undefined ? undefined : await this.read(sessionId, user)
    if (!stored)
      return sessions.create(sessionId ?? randomUUID(), { kind: KIND, user, cwd, title: title?.slice(0, MAX_TITLE) })
    const { id, kind } = stored.summary
    if (kind === KIND) return sessions.open(id)
    throw new SluiceError(`${id} is a ${kind ?? 'session'}, not a conversation. Give another id.`, 'BAD_USAGE')
  }

  /** With `user`, only if it is theirs. */
  private async read(sessionId: string, user: UserInput | undefined): Promise<StoredSession | undefined> {
    const stored = await this.sessions.read(sessionId)
    if (!stored || user === undefined || accountIn(stored.summary.owner) === accountOf(user)) return stored
    const problem = `This user has no conversation ${sessionId}, and the id is taken.`
    throw new SluiceError(`${problem} Give another id.`, 'SESSION_NOT_FOUND')
  }

  /** An agent within another's scope has that one's tools and capabilities, so it must have its user too. */
  private userIn(scope: Context, given: UserInput | undefined): UserInput | undefined {
    const parent = scopeChain(scopeOf(scope)).find((key): key is ModelAgent => this.live.has(key as ModelAgent))
    if (!parent) return given
    if (given === undefined || accountOf(given) === accountOf(parent.session.user)) return parent.session.user
    const problem = "An agent within another's scope works for that one's user."
    throw new SluiceError(`${problem} Leave out user, or give another scope.`, 'BAD_USAGE')
  }

  private modelOf(scope: ScopeKey | undefined): ModelChoice {
    const model = this.models.visible(scope).toReversed().flat().at(-1)
    if (!model) throw new SluiceError(NO_MODEL, 'BAD_CONFIG')
    return model
  }

  private add<T>(table: ScopeMap<T[]>, value: T): () => void {
    const own = table.own(scopeOf(this.ctx))
    return this.ctx.effect(() => {
      own.push(value)
      return () => void own.splice(own.indexOf(value), 1)
    })
  }
}
