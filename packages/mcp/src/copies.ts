import { SluiceError, scopeOf } from '@sluice/core'
import type { Context } from 'cordis'
import type { Server } from './server.ts'

const MAX_COPIES = 64

interface Held {
  scope: object | undefined
  account: string
  copy: Server
}

/**
 * With `isolation: connection`, each client's own copy of a server. It ends with the client's scope. The library and
 * the inspector are one client for many users, who must not share a copy.
 */
export class Copies {
  readonly #name: string
  readonly #first: Server
  readonly #create: () => Server
  readonly #held = new Set<Held>()

  /** `first` is the copy that lists the tools. It also serves one client, so that a single client needs no second. */
  constructor(name: string, first: Server, create: () => Server) {
    this.#name = name
    this.#first = first
    this.#create = create
  }

  of(caller: Context | undefined, account: string): Server {
    const scope = caller && scopeOf(caller)
    const all = [...this.#held]
    const known = all.find((each) => each.scope === scope && each.account === account)
    if (known) return known.copy
    if (all.length >= MAX_COPIES) {
      const problem = `MCP server "${this.#name}" is at its limit of ${MAX_COPIES} copies, one for each client`
      const remedy = 'Try again when one has left. For many users, set "isolation: user".'
      throw new SluiceError(`The call was not sent. ${problem}. ${remedy}`, 'SERVER_UNAVAILABLE')
    }
    const held = { scope, account, copy: all.some(({ copy }) => copy === this.#first) ? this.#create() : this.#first }
    if (scope) caller.effect(() => () => this.#release(held))
    this.#held.add(held)
    return held.copy
  }

  async dispose(): Promise<void> {
    await Promise.all([...this.#held].map(({ copy }) => copy.dispose()))
  }

  async #release(held: Held): Promise<void> {
    const { copy } = held
    this.#held.delete(held)
    if (copy === this.#first) copy.stop()
    else await copy.dispose()
  }
}
