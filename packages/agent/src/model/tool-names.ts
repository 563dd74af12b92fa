import { createHash } from 'node:crypto'

const MAX_LENGTH = 64
const HASH_LENGTH = 8

/** What every provider accepts, as the name of a tool and as the id of a call. */
export function isWireSafe(name: string): boolean {
  return name.length <= MAX_LENGTH && /^[\w-]+$/.test(name)
}

/** Maps tool names to ones that providers accept, and back. The same names always map the same way. */
export class ToolNames {
  readonly #wire = new Map<string, string>()
  readonly #own = new Map<string, string>()

  constructor(names: Iterable<string>) {
    // A name that needs no change keeps it, whatever else would like to have it.
    const { kept = [], changed = [] } = Object.groupBy(new Set(names), (name) =>
      isWireSafe(name) ? 'kept' : 'changed',
    )
    for (const name of [...kept, ...changed.sort()]) this.toWire(name)
  }

  toWire(name: string): string {
    const known = this.#wire.get(name)
    if (known) return known
    const plain = name.replaceAll('.', '__').replace(/[^\w-]/g, '_')
    let wire = plain
    for (let attempt = 0; !isWireSafe(wire) || this.#own.has(wire); attempt++) {
      const hash = createHash('sha256').update(`${attempt} ${name}`).digest('hex').slice(0, HASH_LENGTH)
      wire = `${plain.slice(0, MAX_LENGTH - HASH_LENGTH - 1)}_${hash}`
    }
    this.#wire.set(name, wire)
    this.#own.set(wire, name)
    return wire
  }

  /** A name that the model made up stays as it is, for the gate to refuse. */
  fromWire(wire: string): string {
    return this.#own.get(wire) ?? wire
  }
}
