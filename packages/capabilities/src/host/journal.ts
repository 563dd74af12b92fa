import { SluiceError } from '@sluice/core'
import type { Session } from '@sluice/session'
import type { CapabilityEvent, EventBody } from '../reducer/events.ts'
import { type Reduction, reduce, replay } from '../reducer/reduce.ts'
import type { State } from '../reducer/state.ts'

declare module '@sluice/session' {
  interface SessionEvents {
    'capabilities/event': { format: number; event: CapabilityEvent }
  }
}

const FORMAT = 1

/** The reducer's state for one session, whose log holds its events. */
export class Journal {
  readonly #session: Session
  #state: State

  constructor(session: Session) {
    const stored = session.snapshotEvents().flatMap(({ type, data }) => (type === 'capabilities/event' ? [data] : []))
    if (stored.some(({ format }) => format !== FORMAT)) {
      throw new SluiceError('A later Sluice recorded the capabilities of this conversation. Upgrade.', 'NEWER_FORMAT')
    }
    this.#session = session
    this.#state = replay(
      session.header.id,
      stored.map(({ event }) => event),
    )
  }

  get state(): State {
    return this.#state
  }

  /** An event that the reducer rejects throws, and is not logged. */
  dispatch(body: EventBody): Reduction {
    const { scope, revision } = this.#state
    // The reducer gets the event as a replay would.
    const event: CapabilityEvent = JSON.parse(JSON.stringify({ ...body, scope, revision }))
    const reduction = reduce(this.#state, event)
    this.#state = reduction.state
    this.#session.append('capabilities/event', { format: FORMAT, event })
    return reduction
  }
}
