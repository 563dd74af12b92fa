import type { Session } from '@sluice/session'
import type { ConsentRequest } from '@sluice/tools/internal'
import type { DispatchStart } from './events.ts'
import { type History, isSameCall } from './history.ts'

type Outcome = Awaited<ReturnType<ConsentRequest['ask']>>

export type Verdict =
  | { outcome: Exclude<Outcome, 'unavailable'> | 'planned'; planIndex?: number }
  | { outcome: 'unavailable'; reason: string }

/** Whether a call may run, by what people have said about this run, and else by asking one now. */
export async function decide(
  { history, session, isDryRun }: { history: History; session: Session; isDryRun: boolean },
  number: number,
  call: DispatchStart,
  { isWrite, ask, reason: gateReason }: ConsentRequest,
): Promise<Verdict> {
  if (isWrite && isDryRun) return { outcome: 'planned' }
  // It was cleared once already. Resume lets it come this far again only if it is idempotent or a person said so.
  if (history.calls.get(number)?.sendings) return { outcome: 'allowed-once' }

  const question = history.questionAbout(number, call)
  const decision = history.decisionOn(question)
  if (question && decision) {
    const outcome = decision === 'approve' ? 'allowed-once' : 'rejected'
    session.append('approval/decided', { id: question.id, callId: call.subCallId, outcome })
    return { outcome }
  }

  let reason = gateReason
  const { plan, planPosition } = history
  if (isWrite && plan) {
    const planDecision = history.decisionOn(plan)
    if (planDecision === 'deny') return { outcome: 'rejected' }
    const planIndex = indexFrom(plan.writes, planPosition, (write) => isSameCall(write, call))
    if (planIndex !== undefined && planDecision) {
      history.planPosition = planIndex + 1
      return { outcome: 'allowed-once', planIndex }
    }
    reason = planIndex === undefined ? 'it differs from the plan' : 'the approval of the plan has expired'
  }

  if (reason === undefined) return { outcome: 'allowed-once' }
  if (history.hasExpired(question)) reason = 'its approval has expired'
  const outcome = await ask(reason)
  return outcome === 'unavailable' ? { outcome, reason } : { outcome }
}

function indexFrom<T>(items: readonly T[], start: number, matches: (item: T) => boolean): number | undefined {
  for (let index = start; index < items.length; index++) if (matches(items[index] as T)) return index
  return undefined
}
