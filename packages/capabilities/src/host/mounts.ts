import { createScope, scopeOf } from '@sluice/core'
import type { Context } from 'cordis'
import { sha256 } from '../digest.ts'
import type { Identity } from '../plan.ts'
import type { Receipt } from '../reducer/events.ts'
import type { Installed } from '../store/store.ts'
import { mountAgent } from './mount-agent.ts'
import { mountServer, nameTaken, type ServerCounts } from './mount-server.ts'
import { addSection, mountSkill } from './mount-skill.ts'

interface Mount {
  identity: Identity
  /** Its tool, or what the names of its tools start with. */
  toolName?: string
  dispose(): Promise<void>
}

const isUnder = (tool: string, name: string): boolean => tool === name || tool.startsWith(`${name}.`)

/** What is mounted for one agent. Each capability has a lifetime of its own, within the agent's scope. */
export class Mounts {
  readonly #ctx: Context
  readonly #counts: ServerCounts
  readonly #mounts = new Map<string, Mount>()
  #removeContext: (() => void) | undefined

  constructor(ctx: Context, counts: ServerCounts) {
    this.#ctx = ctx
    this.#counts = counts
  }

  async activate(installed: Installed, signal: AbortSignal): Promise<Identity> {
    const { identity } = installed
    const { ctx, dispose } = createScope(this.#ctx, scopeOf(this.#ctx) ?? this)
    const mount: Mount = { identity, dispose }
    // A tool that shadowed another would be run under the rules that were written for that one.
    const claim = (name: string): string => {
      if (ctx.tools.definitions().some((tool) => isUnder(tool.name, name))) throw nameTaken(name)
      return (mount.toolName = name)
    }
    try {
      if (identity.kind === 'skill') mountSkill(ctx, installed, claim)
      else if (identity.kind === 'agent') mountAgent(ctx, installed, claim)
      else await mountServer(ctx, installed, { claim, counts: this.#counts, signal })
    } catch (error) {
      await dispose()
      throw error
    }
    this.#mounts.set(identity.id, mount)
    return identity
  }

  /** What is mounted under an id. */
  identify(id: string): Identity {
    const mount = this.#mounts.get(id)
    if (!mount) throw new Error('it is not mounted')
    return mount.identity
  }

  async deactivate(id: string): Promise<Identity> {
    const identity = this.identify(id)
    await this.#mounts.get(id)?.dispose()
    this.#mounts.delete(id)
    return identity
  }

  /** The id of the capability that a tool came with. */
  ownerOf(tool: string): string | undefined {
    return this.#mounts.values().find(({ toolName }) => toolName && isUnder(tool, toolName))?.identity.id
  }

  /** Replaces the text that stands in the prompt without anything being active. */
  setContext(text: string): Receipt['prompt'] {
    this.#removeContext?.()
    this.#removeContext = text ? addSection(this.#ctx, 'capabilities', text) : undefined
    return { hash: sha256(text), size: Buffer.byteLength(text) }
  }
}
