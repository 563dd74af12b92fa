import { SluiceError, scopeOf } from '@sluice/core'
import type { Context } from 'cordis'
import type { Server } from './server.ts'

const MAX_COPIES = 64

/** With `isolation: connection`, each client's own copy of a server. It ends with the client's scope. */
export class Copies {
  readonly #name: string
  readonly #first: Server
  readonly #create: () => Server
  readonly #byScope = new Map<object | undefined, Server>()

  /** `first` is the copy that lists the tools. It also serves one client, so that a single client needs no second. */
  constructor(name: string, first: Server, create: () => Server) {
    this.#name = name
    this.#first = first
    this.#create = create
  }

  of(caller: Context | undefined): Server {
    const scope = caller && scopeOf(caller)
    const known = this.#byScope.get(scope)
    if (known) return known
    if (this.#byScope.size >= MAX_COPIES) {
      const problem = `MCP server "${this.#name}" is at its limit of ${MAX_COPIES} copies, one for each client`
      throw new SluiceError(`The call was not sent. ${problem}. Try again when one has left.`, 'SERVER_UNAVAILABLE')
    }
    const copy = [...this.#byScope.values()].includes(this.#first) ? this.#create() : this.#first
    if (scope) caller.effect(() => () => this.#release(scope, copy))
    this.#byScope.set(scope, copy)
    return copy
  }

  async dispose(): Promise<void> {
    await Promise.all([...this.#byScope.values()].map((copy) => copy.dispose()))
  }

  async #release(scope: object, copy: Server): Promise<void> {
    this.#byScope.delete(scope)
    if (copy === this.#first) copy.stop()
    else await copy.dispose()
  }
}
