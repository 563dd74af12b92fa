import type { Session, SessionEvent } from '@sluice/session'
import { backlogs } from './exit.ts'
import { withNoCaller } from './failures.ts'

const MAX_EVENTS = 256
const DELAY_MS = 100

/**
 * Holds back the events of a program's calls until the next event of another kind. That is mostly the program's next
 * step, which is logged while its engine works and the host would only wait.
 */
export class Backlog {
  readonly #follow: (session: Session, event: SessionEvent) => void
  readonly #held: [Session, SessionEvent][] = []
  #timer: NodeJS.Timeout | undefined

  constructor(follow: (session: Session, event: SessionEvent) => void) {
    this.#follow = follow
    backlogs.add(this.#drain)
  }

  add(session: Session, event: SessionEvent): void {
    const isCall = event.type === 'tool/ptc-dispatch-start' || event.type === 'tool/ptc-dispatch'
    if (this.#held.push([session, event]) === MAX_EVENTS || !isCall) return this.#drain()
    this.#timer ??= setTimeout(() => {
      this.#timer = undefined
      this.#drain()
    }, DELAY_MS).unref()
  }

  close(): void {
    clearTimeout(this.#timer)
    backlogs.delete(this.#drain)
    this.#drain()
  }

  readonly #drain = (): void => {
    for (const [session, event] of this.#held.splice(0)) withNoCaller(() => this.#follow(session, event))
  }
}
