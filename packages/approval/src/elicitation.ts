import type { JsonObject } from '@sluice/core'
import { messageOf, type ScopedEvents, untilAborted, waterfall } from '@sluice/core/internal'
import type { Agent } from '@sluice/session'

/** A tool's own question for the person, in the middle of a call: a form to fill in, or a page to visit. */
export type Elicitation =
  | { mode: 'form'; message: string; requestedSchema: JsonObject }
  | { mode: 'url'; message: string; url: string }

export interface ElicitationReply {
  action: 'accept' | 'decline' | 'cancel'
  /** The fields of a form that was accepted. */
  content?: JsonObject | undefined
}

export type ElicitationRequest = Elicitation & {
  /** The name of the tool that asks. The words are its own, and whoever shows them must say so. */
  readonly name: string
  readonly agent?: Agent | undefined
  /** Aborts when the answer is no longer wanted. */
  readonly signal: AbortSignal
}

type Replied = Promise<ElicitationReply | undefined>

declare module 'cordis' {
  interface Events {
    /** Answer it, or call `next` to leave it to another listener. `undefined` means that nobody answered. */
    'approval/elicit'(request: ElicitationRequest, next: () => Replied): Replied
  }
}

/** Puts the question to whoever listens for `approval/elicit`. Never rejects. */
export async function elicit(events: ScopedEvents, request: ElicitationRequest): Replied {
  const { signal } = request
  try {
    signal.throwIfAborted()
    const listeners = events.listeners('approval/elicit', request.agent)
    return await untilAborted(
      waterfall(listeners, [request], (): ElicitationReply | undefined => undefined),
      signal,
    )
  } catch (error) {
    if (!signal.aborted) events.warn(`An approval/elicit listener failed: ${messageOf(error)}`)
    return undefined
  }
}
