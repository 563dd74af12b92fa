import type { Events } from 'cordis'
import type { PostExecuteDecision, PreExecuteDecision, ToolExecution } from './events.ts'
import type { ToolResult } from './result.ts'

// Both waterfalls of the gate run so that no listener can skip or overrule a stricter one, whether or not it calls
// `next`. Only a refusal ends one early.

const STRICTNESS = { allow: 0, accept: 0, ask: 1, cancel: 2, deny: 3, block: 3 }

export const ALLOW: PreExecuteDecision = Object.freeze({ kind: 'allow' })
const ACCEPT: PostExecuteDecision = Object.freeze({ kind: 'accept' })

type Decision = PreExecuteDecision | PostExecuteDecision
type Listener<D> = (next: () => Promise<D>) => D | Promise<D>

export function strictest<D extends Decision>(a: D, b: D): D {
  return STRICTNESS[b.kind] > STRICTNESS[a.kind] ? b : a
}

export function decideBefore(
  listeners: readonly Events['tools/pre-execute'][],
  exec: ToolExecution,
): Promise<PreExecuteDecision> {
  const bound = listeners.map(
    (listener): Listener<PreExecuteDecision> =>
      (next) =>
        listener(exec, next),
  )
  return consult(bound, ALLOW, 'tools/pre-execute', ['allow', 'ask', 'deny', 'cancel'])
}

export function decideAfter(
  listeners: readonly Events['tools/post-execute'][],
  exec: ToolExecution,
  result: ToolResult,
): Promise<PostExecuteDecision> {
  const bound = listeners.map(
    (listener): Listener<PostExecuteDecision> =>
      (next) =>
        listener(exec, result, next),
  )
  return consult(bound, ACCEPT, 'tools/post-execute', ['accept', 'block'])
}

async function consult<D extends Decision>(
  listeners: Listener<D>[],
  last: D,
  event: string,
  kinds: D['kind'][],
): Promise<D> {
  const [listener, ...later] = listeners
  if (!listener) return last
  let rest: Promise<D> | undefined
  const next = (): Promise<D> => {
    rest ??= consult(later, last, event, kinds).then((decision) => Object.freeze(decision))
    // The listener may never await it. A failure still surfaces below.
    rest.catch(() => {})
    return rest
  }
  const own = await listener(next)
  if (!kinds.includes(own?.kind))
    throw new TypeError(`A ${event} listener must return next(), or one of: ${kinds.join(', ')}.`)
  if (rest) return strictest(own, await rest)
  if (STRICTNESS[own.kind] > STRICTNESS.ask) return own
  // It never saw the others' answer, so what they added, such as a redaction, must not be lost.
  const others = await next()
  return others.kind === own.kind ? { ...others, ...own } : strictest(own, others)
}
