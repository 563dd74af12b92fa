import { textOf, type UserMessage } from '@sluice/core'
import { stringifyJson } from '@sluice/core/internal'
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
type Next<D> = { next(): Promise<D>; asked(): boolean }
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
 * No listener undoes another's mask. Each one's value is made from the value of the others, and all text is made from
 * the last value, even if that takes asking a listener again.
 */
async function decideAfter(
  [listener, ...later]: readonly Events['tools/post-execute'][],
  exec: ToolExecution,
  outcome: CallOutcome,
  apply: Apply,
): Promise<PostExecuteDecision> {
  if (!listener) return ACCEPT
  const consultLater = (changes: Accept): Promise<PostExecuteDecision> =>
    decideAfter(later, exec, later.length ? apply(outcome, changes) : outcome, apply)
  const rest = once(() => consultLater(ACCEPT))
  let own = await consult(listener, exec, outcome, rest)
  if (own.kind === 'block') return own
  const others = await (rest.asked() ? rest.next() : consultLater(own))
  if (others.kind === 'block') return others
  const decided = once<PostExecuteDecision>(async () => others)
  const consultAgain = (): Promise<PostExecuteDecision> => consult(listener, exec, apply(outcome, others), decided)

  if (!rest.asked()) {
    if (others.value === undefined)
      return { ...own, content: others.content ?? own.content, additionalContexts: contextsOf(own, others) }
    const again = hasText(own) ? await consultAgain() : others
    if (again.kind === 'block') return again
    return { ...others, content: again.content ?? others.content, additionalContexts: contextsOf(again, others) }
  }
  const isAffected = differs(own, others) || (others.value !== undefined && addedBy(own, others).length > 0)
  if (isAffected && differs(others, ACCEPT)) own = await consultAgain()
  if (own.kind === 'block') return own
  if (own.value === undefined || own.value === others.value)
    return { ...own, value: others.value, content: own.content ?? others.content }
  // The later listeners made their text from the value that this one has replaced.
  const content = own.content === others.content ? undefined : own.content
  const replaced = { ...own, content, additionalContexts: addedBy(own, others) }
  const again = hasText(others) ? await consultLater(replaced) : replaced
  if (again.kind === 'block') return again
  return { ...replaced, content: again.content ?? content, additionalContexts: contextsOf(replaced, again) }
}

/** One listener's decision. It gets a copy of the value, which may be the app's own, and a change to that copy counts. */
async function consult(
  listener: Events['tools/post-execute'],
  exec: ToolExecution,
  { result, json }: CallOutcome,
  { next, asked }: Next<PostExecuteDecision>,
): Promise<PostExecuteDecision> {
  const seen = json === undefined ? result : { ...result, value: JSON.parse(json) }
  const decision = expectKind(await listener(exec, seen, next), 'tools/post-execute', ['accept', 'block'])
  if (decision.kind === 'block') return decision
  const hasOwnValue = decision.value !== undefined && !(asked() && decision.value === ((await next()) as Accept).value)
  const value = hasOwnValue ? decision.value : seen.value
  if (value === undefined || stringifyJson(value) === json) return decision
  // `{ ...result, kind, value }` would bring back the text of the old value.
  const content = decision.content === result.content ? undefined : decision.content
  return { kind: 'accept', value, content, additionalContexts: addedBy(decision, result) }
}

/** Whether a decision has a value or content that is not the other's. */
function differs({ value, content }: Accept, other: Accept): boolean {
  return (value !== undefined && value !== other.value) || (content !== undefined && content !== other.content)
}

function hasText({ content, additionalContexts }: Accept): boolean {
  return content !== undefined || !!additionalContexts?.length
}

/** The messages of a decision that it has not merely handed on. */
function addedBy({ additionalContexts = [] }: Accept, before: Pick<Accept, 'additionalContexts'>): UserMessage[] {
  return additionalContexts.filter((message) => !before.additionalContexts?.includes(message))
}

function contextsOf(first: Accept, second: Accept): UserMessage[] {
  return [...addedBy(first, second), ...(second.additionalContexts ?? [])]
}

/** A listener's `next`, and whether it has been called. */
function once<D extends Decision>(decide: () => Promise<D>): Next<D> {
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
