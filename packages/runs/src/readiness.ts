import { randomUUID } from 'node:crypto'
import type { Session, SessionEvents } from '@sluice/session'
import type { Catalog } from '@sluice/tools'
import { digestOf } from './digest.ts'
import type { CallQuestion } from './events.ts'
import { type CallHistory, type History, isInDoubt } from './history.ts'

/** Failures that came from outside the program, so that another attempt may get further. */
const INTERRUPTIONS = ['timeout', 'abort', 'worker-exit']
const DOUBT = 'it is in doubt: it was sent and has no result, so it may have happened'

/** Whether the last attempt reached the program's own end. */
export function hasEnded({ end }: History): boolean {
  const result = end?.result
  return result?.status === 'failed' ? !INTERRUPTIONS.includes(result.error?.kind ?? '') : result?.status === 'ok'
}

/** For a run that failed after it heard of a write in doubt: the point just before it heard. */
export function findRewind(history: History): SessionEvents['run/rewound'] | undefined {
  if (history.end?.result.status !== 'failed') return undefined
  const { steps, delivered, lastSent } = history
  for (const call of history.calls.values()) {
    if (!isInDoubt(call) || call.number > delivered) continue
    const index = steps.findIndex((step) => step.settled >= call.number)
    const made = steps[index]?.made ?? 0
    // A later write means that the program heard of the doubt and went on. That cannot be taken back.
    if (lastSent <= made) return { steps: index, calls: made }
  }
  return undefined
}

/** Why the record does not fit today's tools, if it does not. */
export function findChangedTool({ digests }: History, { entries }: Catalog): string | undefined {
  for (const [name, digest] of digests) {
    const schema = entries.get(name)?.schema
    if (!schema) {
      return `The run used ${name}, which is not a tool here. Resume it with the config that began it, and check that its servers start.`
    }
    if (digestOf(schema) !== digest) {
      return `The schema of ${name} has changed since the run used it, so it was not resumed. Restore that version of the tool, or start a new run for what is left.`
    }
  }
  return undefined
}

/** A question for each write that is in doubt, that the program has not heard of, and that is not safe to repeat. */
export function findDoubts(history: History, { entries }: Catalog): CallQuestion[] {
  const calls = [...history.calls.values()]
  const isIdempotent = ({ name }: CallHistory): boolean => entries.get(name)?.tool.idempotent === true
  // Even an idempotent write can undo a later one, unless that is repeated after it.
  const lastKept = calls.findLast((call) => call.sendings && (call.outcome || !isIdempotent(call)))?.number ?? 0
  return calls
    .filter((call) => isInDoubt(call) && call.number > history.delivered && call.number <= lastKept)
    .map(({ number, ...call }) => {
      const asked = history.questionAbout(number, call)
      const id = asked?.kind === 'in-doubt' ? asked.id : randomUUID()
      return { kind: 'in-doubt', id, call: number, name: call.name, arguments: call.arguments, reason: DOUBT }
    })
}

/** Gives each skipped or failed write its outcome. One to retry needs none: it goes to the gate again. */
export function settleDoubts(session: Session, history: History, doubts: CallQuestion[]): void {
  for (const doubt of doubts) {
    const { call, name } = doubt
    const decision = history.decisionOn(doubt)
    const message = `${name} was cut off, and a person chose to treat it as failed. It may have happened.`
    if (decision === 'skip') session.append('run/outcome', { call, status: 'in-doubt', json: 'null' })
    if (decision === 'fail') session.append('run/outcome', { call, status: 'in-doubt', message })
  }
}
