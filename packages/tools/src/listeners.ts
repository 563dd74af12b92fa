import { textOf } from '@sluice/core'
import type { Events } from 'cordis'
import type { PostExecuteDecision, PreExecuteDecision, ToolExecution } from './events.ts'
import { type CallOutcome, failure, type ToolResult } from './result.ts'

// Both waterfalls of the gate run so that no listener can skip or overrule a stricter one, whether or not it calls
// `next`. Only a refusal ends one early.

const STRICTNESS = { allow: 0, accept: 0, ask: 1, cancel: 2, deny: 3, block: 3 }
const ALLOW: PreExecuteDecision = Object.freeze({ kind: 'allow' })
const ACCEPT: PostExecuteDecision = Object.freeze({ kind: 'accept' })

type Decision = PreExecuteDecision | PostExecuteDecision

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
  outcome: CallOutcome,
): Promise<CallOutcome> {
  const { result, status } = outcome
  const decision = await decideAfter(listeners, exec, result)
  if (decision.kind === 'block') {
    const { feedback } = decision
    const blocked = failure('BLOCKED', typeof feedback === 'string' ? feedback : textOf(feedback))
    return { result: blocked, status: status === 'in-doubt' ? status : 'failed' }
  }
  const { content = result.content, additionalContexts = [] } = decision
  const contexts = [...(result.additionalContexts ?? []), ...additionalContexts]
  return { ...outcome, result: { ...result, content, ...(contexts.length > 0 && { additionalContexts: contexts }) } }
}

/** Each listener's content is made from the content of the others, so that no listener undoes another's mask. */
async function decideAfter(
  [listener, ...later]: readonly Events['tools/post-execute'][],
  exec: ToolExecution,
  result: ToolResult,
): Promise<PostExecuteDecision> {
  if (!listener) return ACCEPT
  const { next, asked } = once(() => decideAfter(later, exec, result))
  const consult = async (seen: ToolResult): Promise<PostExecuteDecision> =>
    expectKind(await listener(exec, seen, next), 'tools/post-execute', ['accept', 'block'])
  let own = await consult(result)
  if (own.kind === 'block') return own

  const others = await (asked()
    ? next()
    : decideAfter(later, exec, { ...result, content: own.content ?? result.content }))
  if (others.kind === 'block') return others
  if (!asked()) {
    const additionalContexts = [...(own.additionalContexts ?? []), ...(others.additionalContexts ?? [])]
    return { kind: 'accept', content: others.content ?? own.content, additionalContexts }
  }
  // It may have made its content from the original, so it is given the later listeners' content and asked again.
  if (own.content && others.content && own.content !== others.content) {
    own = await consult({ ...result, content: others.content })
  }
  return own.kind === 'block' ? own : { ...own, content: own.content ?? others.content }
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
