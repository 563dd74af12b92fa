import { randomUUID } from 'node:crypto'
import { createScope, ScopeMap, scopeOf } from '@sluice/core'
import type { Agent } from '@sluice/session'
import { type Context, Service } from 'cordis'
import { AgentConfig, type ModelChoice } from './config.ts'

declare module 'cordis' {
  interface Context {
    agents: Agents
  }
}

export class Agents extends Service {
  static readonly inject = ['tools', 'systemPrompt', 'sessions']
  static readonly Config = AgentConfig

  private readonly models = new ScopeMap<ModelChoice[]>(() => [])
  private readonly groups = new ScopeMap<Record<string, readonly string[]>[]>(() => [])

  constructor(ctx: Context, _config?: Partial<AgentConfig>) {
    super(ctx, 'agents')
  }

  setModel(model: ModelChoice): () => void {
    return this.add(this.models, model)
  }

  setGroups(groups: Record<string, readonly string[]>): () => void {
    return this.add(this.groups, groups)
  }

  async create({ scope }: { scope: Context; sessionId?: string }): Promise<Agent & { dispose(): Promise<void> }> {
    const session = this.ctx.sessions.create(randomUUID())
    const key = { id: session.header.id, session }
    return Object.assign(key, createScope(scope, key))
  }

  private add<T>(table: ScopeMap<T[]>, value: T): () => void {
    const own = table.own(scopeOf(this.ctx))
    return this.ctx.effect(() => {
      own.push(value)
      return () => void own.splice(own.indexOf(value), 1)
    })
  }
}
