import { textOf } from '@sluice/core'
import type { Events } from 'cordis'
import type { PostExecuteDecision, PreExecuteDecision, ToolExecution } from './events.ts'
import { type CallOutcome, failure } from './result.ts'

// Both waterfalls of the gate run so that no listener can skip or overrule a stricter one, whether or not it calls
// `next`. Only a refusal ends one early.

const STRICTNESS = { allow: 0, accept: 0, ask: 1, cancel: 2, deny: 3, block: 3 }
const ALLOW: PreExecuteDecision = Object.freeze({ kind: 'allow' })
const ACCEPT: Accept = Object.freeze({ kind: 'accept' })

type Decision = PreExecuteDecision | PostExecuteDecision
type Accept = Extract<PostExecuteDecision, { kind: 'accept' }>
type Apply = (outcome: CallOutcome, changes: Pick<Accept, 'value' | 'content'>) => CallOutcome

export async function decideBefore(
  [listener, ...later]: readonly Events['tools/pre-execute'][],
  exec: ToolExecution,
): Promise<PreExecuteDecision> {
  if (!listener) return ALLOW
  const { next, asked } = once(() => decideBefore(later, exec))
  const own = expectKind(await listener(exec, next), 'tools/pre-execute', ['allow', 'ask', 'deny', 'cancel'])
  if (asked()) return strictest(own, await next())
  if (STRICTNESS[own.kind] > STRICTNESS.ask) return own
  const others = await next()
  return others.kind === own.kind ? { ...others, ...own } : strictest(own, others)
}

/** What post-execute listeners make of an outcome. */
export async function review(
  listeners: readonly Events['tools/post-execute'][],
  exec: ToolExecution,
  ran: CallOutcome,
  withValue: (outcome: CallOutcome, value: unknown) => CallOutcome,
): Promise<CallOutcome> {
  const apply: Apply = (outcome, { value, content }) => {
    const valued = value === undefined ? outcome : withValue(outcome, value)
    return content ? { ...valued, result: { ...valued.result, content } } : valued
  }
  const decision = await decideAfter(listeners, exec, ran, apply)
  if (decision.kind === 'block') {
    const { feedback } = decision
    const blocked = failure('BLOCKED', typeof feedback === 'string' ? feedback : textOf(feedback))
    return { result: blocked, status: ran.status === 'in-doubt' ? ran.status : 'failed' }
  }
  const outcome = apply(ran, decision)
  const contexts = [...(outcome.result.additionalContexts ?? []), ...(decision.additionalContexts ?? [])]
  return contexts.length ? { ...outcome, result: { ...outcome.result, additionalContexts: contexts } } : outcome
}

/**
 * No listener undoes another's mask. Each one's value is made from the value of the others, and content is made from
 * the last value, even if that takes asking a listener again.
 */
async function decideAfter(
  [listener, ...later]: readonly Events['tools/post-execute'][],
  exec: ToolExecution,
  outcome: CallOutcome,
  apply: Apply,
): Promise<PostExecuteDecision> {
  if (!listener) return ACCEPT
  const consult = async (seen: CallOutcome, rest: () => Promise<PostExecuteDecision>): Promise<PostExecuteDecision> =>
    expectKind(await listener(exec, seen.result, rest), 'tools/post-execute', ['accept', 'block'])
  const consultLater = (changes: Accept): Promise<PostExecuteDecision> =>
    decideAfter(later, exec, later.length ? apply(outcome, changes) : outcome, apply)
  const { next, asked } = once(() => consultLater(ACCEPT))
  let own = await consult(outcome, next)
  if (own.kind === 'block') return own
  const others = await (asked() ? next() : consultLater(own))
  if (others.kind === 'block') return others
  const consultAgain = (): Promise<PostExecuteDecision> => consult(apply(outcome, others), async () => others)

  if (!asked()) {
    const additionalContexts = [...(own.additionalContexts ?? []), ...(others.additionalContexts ?? [])]
    if (others.value === undefined) return { ...own, content: others.content ?? own.content, additionalContexts }
    const again = own.content ? await consultAgain() : others
    return again.kind === 'block' ? again : { ...others, content: again.content ?? others.content, additionalContexts }
  }
  if (differs(own, others) && differs(others, ACCEPT)) own = await consultAgain()
  if (own.kind === 'block') return own
  if (own.value === undefined || own.value === others.value)
    return { ...own, value: others.value, content: own.content ?? others.content }
  // The later listeners made their content from the value that this one has replaced.
  const replaced = { ...own, content: own.content === others.content ? undefined : own.content }
  const again = others.content ? await consultLater(replaced) : replaced
  return again.kind === 'block' ? again : { ...replaced, content: again.content ?? replaced.content }
}

/** Whether a decision has a value or content that is not the other's. */
function differs({ value, content }: Accept, other: Accept): boolean {
  return (value !== undefined && value !== other.value) || (content !== undefined && content !== other.content)
}

/** A listener's `next`, and whether it has been called. */
function once<D extends Decision>(decide: () => Promise<D>): { next(): Promise<D>; asked(): boolean } {
  let rest: Promise<D> | undefined
  const next = (): Promise<D> => {
    rest ??= decide().then((decision) => Object.freeze(decision))
    // The listener may never await it. A failure still surfaces when the gate does.
    rest.catch(() => {})
    return rest
  }
  return { next, asked: () => rest !== undefined }
}

function expectKind<D extends Decision>(decision: D, event: string, kinds: D['kind'][]): D {
  if (kinds.includes(decision?.kind)) return decision
  throw new TypeError(`A ${event} listener must return next(), or one of: ${kinds.join(', ')}.`)
}

function strictest<D extends Decision>(a: D, b: D): D {
  return STRICTNESS[b.kind] > STRICTNESS[a.kind] ? b : a
}
