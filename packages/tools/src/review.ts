import { textOf } from '@sluice/core'
import type { Batch } from './batch.ts'
import { invalidOutput } from './body.ts'
import { decideAfter } from './decisions.ts'
import type { ToolEntry } from './entry.ts'
import type { PostExecuteDecision, ToolExecution } from './events.ts'
import { type CallOutcome, failure } from './result.ts'

/** What follows a tool's body: the output contract, then post-execute listeners. */
export async function review(
  { gate, toolSet }: Batch,
  { checkOutput, schema }: ToolEntry,
  ran: CallOutcome,
  exec: () => ToolExecution,
): Promise<CallOutcome> {
  // Checked as JSON, because that is what a program gets.
  const problem = checkOutput && ran.json !== undefined && (await checkOutput(JSON.parse(ran.json))).problem
  const outcome = problem ? invalidOutput(schema.name, problem) : ran

  const listeners = gate.events.listeners('tools/post-execute', toolSet.scope)
  if (!listeners.length) return outcome
  return applyDecision(outcome, await decideAfter(listeners, exec(), outcome.result))
}

function applyDecision(outcome: CallOutcome, decision: PostExecuteDecision): CallOutcome {
  const { result, status } = outcome
  if (decision.kind === 'block') {
    const { feedback } = decision
    const blocked = failure('BLOCKED', typeof feedback === 'string' ? feedback : textOf(feedback))
    return { result: blocked, status: status === 'in-doubt' ? status : 'failed' }
  }
  const { content = result.content, additionalContexts = [] } = decision
  const contexts = [...(result.additionalContexts ?? []), ...additionalContexts]
  return { ...outcome, result: { ...result, content, ...(contexts.length > 0 && { additionalContexts: contexts }) } }
}
