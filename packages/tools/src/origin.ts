import type { JsonValue } from '@sluice/core'
import type { Agent } from '@sluice/session'
import type { Context } from 'cordis'
import type { ToolProgress } from './tool.ts'

/** The gate has decided on a call. Unless its status is `running`, its tool is not run. */
export interface CallEvent {
  type: 'call'
  callId: string
  name: string
  arguments: JsonValue
  status: 'running' | 'denied' | 'failed' | 'planned'
}

type Happening =
  | CallEvent
  | ({ type: 'progress'; callId: string; name: string } & ToolProgress)
  | { type: 'log'; text: string }

/** What a run does, as it happens. */
export type LiveEvent = Happening & { runId: string }

/** What the app that began an attempt has tied to it. None of it is stored. */
export interface Origin {
  /** What the app's framework passed to `run_code`. */
  readonly call?: { readonly context?: unknown } | undefined
  /** It must not throw. */
  readonly onEvent?: ((event: LiveEvent) => void) | undefined
}

const origins = new WeakMap<Context, Origin>()

/** A caller of the same scope, for one attempt. */
export function withOrigin(caller: Context, origin: Origin): Context {
  const own = caller.extend()
  origins.set(own, origin)
  return own
}

export function originOf(agent: Agent | undefined): Origin | undefined {
  return agent && origins.get(agent.ctx)
}

export function announce(agent: Agent | undefined, event: Happening): void {
  if (agent) originOf(agent)?.onEvent?.({ ...event, runId: agent.id })
}
