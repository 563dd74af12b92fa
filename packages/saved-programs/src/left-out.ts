import type { ScopeKey } from '@sluice/core'
import { ScopedEvents } from '@sluice/core/internal'
import type { User } from '@sluice/session'
import type { Context } from 'cordis'

/** A file that did not become a tool. */
export interface LeftOut {
  name: string
  problem: string
  /** It is in the user's own folder, and not in the common one. */
  isOwn: boolean
}

declare module 'cordis' {
  interface Events {
    'programs/left-out'(user: User, found: LeftOut[]): void
  }
}

/** As of the last time that the user's tools were chosen. */
export function findLeftOut(ctx: Context, scope: ScopeKey | undefined, user: User): LeftOut[] {
  const found: LeftOut[] = []
  new ScopedEvents(ctx).notify('programs/left-out', scope, user, found)
  return found
}
