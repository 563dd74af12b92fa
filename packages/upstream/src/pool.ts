export type Closable = object & { dispose?(): Promise<void> }

interface Slot<Copy> {
  account: string
  version: string
  copy: Copy
  /** What it replaces has ended. */
  ready: Promise<unknown>
  calls: number
  idleMs: number
  timer?: NodeJS.Timeout
}

interface Wanted<Copy> {
  account: string
  /** A copy of another version takes no more calls. */
  version: string
  /** How long the copy may then be idle. The longest that was asked for holds. */
  idleMs: number
  /** It must start nothing, as the copy may have to wait for its place. */
  create(): Copy
}

/** One copy of a service for each account, and at most `max` in all. A copy is never ended while it is in use. */
export class Pool<Copy extends Closable> {
  readonly #max: number
  /** The least recently used comes first. */
  readonly #slots = new Set<Slot<Copy>>()
  readonly #current = new Map<string, Slot<Copy>>()
  readonly #endings = new Set<Promise<unknown>>()
  #isDisposed = false

  constructor(max: number) {
    this.#max = max
  }

  /** Gives nothing, and does nothing, if every place is in use. */
  use<T>(wanted: Wanted<Copy>, work: (copy: Copy) => Promise<T>): Promise<T> | undefined {
    const slot = this.#slotFor(wanted)
    if (!slot) return undefined
    slot.calls++
    slot.idleMs = Math.max(slot.idleMs, wanted.idleMs)
    clearTimeout(slot.timer)
    return slot.ready.then(() => work(slot.copy)).finally(() => this.#release(slot))
  }

  async dispose(): Promise<void> {
    this.#isDisposed = true
    for (const slot of this.#slots) this.#end(slot)
    await Promise.all(this.#endings)
  }

  #slotFor({ account, version, create }: Wanted<Copy>): Slot<Copy> | undefined {
    const known = this.#current.get(account)
    if (known?.version === version) return known
    if (this.#isDisposed) return undefined
    const copy = create()
    if (known && !known.calls) this.#end(known)
    if (this.#slots.size >= this.#max) {
      const idle = this.#slots.values().find(({ calls }) => !calls)
      if (!idle) return undefined
      this.#end(idle)
    }
    const slot = { account, version, copy, ready: Promise.all(this.#endings), calls: 0, idleMs: 0 }
    this.#slots.add(slot)
    this.#current.set(account, slot)
    return slot
  }

  #release(slot: Slot<Copy>): void {
    if (--slot.calls || !this.#slots.delete(slot)) return
    if (this.#current.get(slot.account) !== slot) return this.#end(slot)
    this.#slots.add(slot)
    slot.timer = setTimeout(() => this.#end(slot), slot.idleMs).unref()
  }

  #end(slot: Slot<Copy>): void {
    clearTimeout(slot.timer)
    this.#slots.delete(slot)
    if (this.#current.get(slot.account) === slot) this.#current.delete(slot.account)
    const ending: Promise<unknown> = Promise.allSettled([slot.copy.dispose?.()]).then(() =>
      this.#endings.delete(ending),
    )
    this.#endings.add(ending)
  }
}
