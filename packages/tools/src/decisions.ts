import type { Events } from 'cordis'
import type { PreExecuteDecision, ToolExecution } from './events.ts'

const STRICTNESS = { allow: 0, ask: 1, cancel: 2, deny: 3 }

export const ALLOW: PreExecuteDecision = Object.freeze({ kind: 'allow' })

export function strictest(a: PreExecuteDecision, b: PreExecuteDecision): PreExecuteDecision {
  return STRICTNESS[b.kind] > STRICTNESS[a.kind] ? b : a
}

/** A waterfall in which no listener can skip or overrule a stricter one, whether or not it calls `next`. */
export async function consult(
  listeners: readonly Events['tools/pre-execute'][],
  exec: ToolExecution,
  index = 0,
): Promise<PreExecuteDecision> {
  const listener = listeners[index]
  if (!listener) return ALLOW
  let rest: Promise<PreExecuteDecision> | undefined
  const next = (): Promise<PreExecuteDecision> => {
    rest ??= consult(listeners, exec, index + 1).then((decision) => Object.freeze(decision))
    // The listener may never await it. A failure still surfaces below.
    rest.catch(() => {})
    return rest
  }
  const own = await listener(exec, next)
  if (!Object.hasOwn(STRICTNESS, own?.kind)) {
    throw new TypeError('A tools/pre-execute listener must return next(), or a decision: allow, ask, deny or cancel.')
  }
  return !rest && (own.kind === 'deny' || own.kind === 'cancel') ? own : strictest(own, await next())
}
