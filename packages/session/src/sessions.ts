import { ScopedEvents } from '@sluice/core'
import { type Context, Service } from 'cordis'
import type { SessionEvent } from './events.ts'
import { Session } from './session.ts'

declare module 'cordis' {
  interface Context {
    sessions: Sessions
  }
  interface Events {
    'session/event'(session: Session, event: SessionEvent): void
  }
}

/** Creates sessions. Each lives in memory for as long as someone holds it. */
export class Sessions extends Service {
  private readonly events: ScopedEvents

  constructor(ctx: Context) {
    super(ctx, 'sessions')
    this.events = new ScopedEvents(ctx)
  }

  create(id: string, { cwd = process.cwd() }: { cwd?: string } = {}): Session {
    const { events } = this
    const session = new Session({ id, createdAt: Date.now(), cwd })
    session.subscribe((event) => events.notify('session/event', undefined, session, event))
    return session
  }
}
