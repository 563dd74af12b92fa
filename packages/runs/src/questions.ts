import { randomUUID } from 'node:crypto'
import type { Answer } from '@sluice/approval'
import {
  checkAnswer,
  describeApprovers,
  type Grants,
  IN_DOUBT_CHOICES,
  mayAnswer,
  recordOf,
} from '@sluice/approval/internal'
import { SluiceError } from '@sluice/core'
import type { Session } from '@sluice/session'
import { accountIn, LOCAL_USER } from '@sluice/session/internal'
import type { Catalog } from '@sluice/tools'
import type { CallQuestion, Question } from './events.ts'
import { type History, isInDoubt, type PastCall } from './history.ts'
import { approversOf, pendingOf } from './report.ts'

// What a stored run waits for, and how an answer is matched to that.

/** An answer to what a stored run waits for. */
export interface RunAnswer extends Answer {
  /** The `id` of each request that it answers. It fails if the run has moved on from any of them. */
  requestId?: string | readonly string[] | undefined
}

export interface AnswerHost {
  grants: Grants
  approvalMs: number
}

const DOUBT = 'it is in doubt: it was sent and has no result, so it may have happened'

/** Records an answer, and returns the questions that it covers. Throws `NOT_WAITING` if it fits none. */
export async function recordAnswer(
  session: Session,
  history: History,
  given: RunAnswer,
  { grants, approvalMs }: AnswerHost,
): Promise<Question[]> {
  const questions = select(history, checkAnswer(given))
  const met = questions.map((question) => satisfiedBy(given, question, session))
  const account = accountIn(session.header.owner)
  // Approvers make no standing answers for others. And to the local user's own runs, they are no admin.
  const answer = {
    ...given,
    for: met.some(Boolean) ? undefined : given.for,
    admin: given.admin && account !== LOCAL_USER,
  }
  const calls = questions.filter((question) => question.kind !== 'plan')
  if (answer.for && !calls.length) {
    throw new SluiceError('A plan is approved as a whole, and for this run only. Leave out `for`.', 'INVALID_INPUT')
  }
  if (answer.for && answer.for !== 'run' && calls.some(({ stamp }) => !stamp)) {
    const remedy = 'Resume it once, so that it asks again, and then answer.'
    throw new SluiceError(
      `An older Sluice paused this run, and kept too little for a grant. ${remedy}`,
      'INVALID_INPUT',
    )
  }
  await grants.addFor(account, calls, answer)
  // To change an answer to a question takes back the grant that it made.
  for (const { id, name, stamp } of calls) {
    const { for: before } = history.answers.answerTo(id) ?? {}
    if (stamp && before && before !== 'run' && before !== answer.for) {
      await grants.remove(account, { tool: name, kind: before === 'always' ? 'allow' : before, stamp })
    }
  }
  const record = recordOf('', answer, approvalMs)
  questions.forEach(({ id }, index) =>
    session.append('run/answered', { ...record, id, ...(met[index] && { met: met[index] }) }),
  )
  return questions
}

/** The rules whose approvers have had their say once this answer is given. Throws if it is not theirs to give. */
function satisfiedBy(
  { decision, by, admin, stop }: Answer,
  question: Question,
  session: Session,
): string[][] | undefined {
  const required = approversOf(question)
  // Anyone may choose not to send a write again.
  if (!required.length || (question.kind === 'in-doubt' && (decision !== 'retry' || stop))) return undefined
  const hasStore = admin && !by && accountIn(session.header.owner) !== LOCAL_USER
  const met = required.filter((approvers) => hasStore || mayAnswer({ approvers }, session.user, by))
  if (met.length) return [...new Set([...((question.kind !== 'plan' && question.met) || []), ...met])]
  const whom = describeApprovers([...new Set(required.flat())])
  const problem =
    (by?.id ?? LOCAL_USER) === session.user.id
      ? 'The user who asked cannot'
      : `${by?.id ?? 'An answer with no `by`'} cannot`
  throw new SluiceError(`Only ${whom} can answer run ${session.header.id}. ${problem}.`, 'NOT_AN_APPROVER')
}

function select(history: History, { decision, all, stop, requestId }: RunAnswer): Question[] {
  const refuse = (problem: string): never => {
    throw new SluiceError(`Run ${history.runId} ${problem}`, 'NOT_WAITING')
  }
  const open = history.open.filter((question) => question.kind !== 'plan' || pendingOf(question).length)
  const [first = refuse('is not waiting for an answer.')] = open
  const ids = new Set(typeof requestId === 'string' ? [requestId] : requestId)
  const named = open.filter(({ id }) => ids.has(id))
  const gone = ids.difference(new Set(named.map(({ id }) => id)))
  if (gone.size) refuse(`is not waiting for request ${[...gone][0]?.slice(0, 100)}. Look at what it waits for now.`)

  if (stop && first.kind === 'in-doubt') return open
  const isChoice = IN_DOUBT_CHOICES.some((choice) => choice === decision)
  if (isChoice !== (first.kind === 'in-doubt')) {
    refuse(isChoice ? 'waits for approval or denial.' : 'has a write in doubt, which takes retry, skip or fail.')
  }
  if (named.length && !all) return named
  if (!all && !isChoice) return [first]
  // An answer for all never turns a refusal of one into a permission, unless every one was refused.
  const isPermission = (given = decision): boolean => given === 'approve' || given === 'retry'
  const unrefused = open.filter((question) => isPermission(history.decisionOn(question) ?? 'approve'))
  return unrefused.length ? unrefused : open
}

/** A question for each write that is in doubt, that the program has not heard of, and that is not safe to repeat. */
export function findDoubts(history: History, { entries }: Catalog): CallQuestion[] {
  const calls = [...history.calls.values()]
  const isIdempotent = ({ name }: PastCall): boolean => entries.get(name)?.tool.idempotent === true
  // Even an idempotent write can undo a later one, unless that is repeated after it.
  const lastKept = calls.findLast((call) => call.sendings && (call.outcome || !isIdempotent(call)))?.number ?? 0
  const lost = calls
    .filter((call) => isInDoubt(call) && call.number > history.delivered && call.number <= lastKept)
    .map(({ number, name, arguments: args, approvers }): CallQuestion => {
      const asked = history.answers.questionAbout(history.callIdOf(number), { name, arguments: args })
      const id = asked?.kind === 'in-doubt' ? asked.id : randomUUID()
      return {
        kind: 'in-doubt',
        id,
        call: number,
        name,
        arguments: args,
        reason: DOUBT,
        ...(approvers && { approvers }),
      }
    })
  // The run may also have paused before a call that would repeat one.
  const isUnsent = ({ call }: CallQuestion): boolean =>
    !history.calls.get(call)?.sendings && !history.calls.get(call)?.outcome
  const repeats = history.open.filter((question) => question.kind === 'in-doubt' && isUnsent(question))
  return [...lost, ...(repeats as CallQuestion[])]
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
