import type { SessionEvent, SessionEvents, StoredSession, User } from '@sluice/session'
import { userIn } from '@sluice/session/internal'
import type { CallStatus } from '@sluice/tools'
import { type Basis, type Dispatch, wasAllowed } from '@sluice/tools/internal'
import type { Question } from './events.ts'
import { callIdOf } from './history.ts'
import { pendingOf } from './report.ts'

/** A write, or a call that was refused. It holds neither arguments nor results. */
export type AuditRow = Pick<Basis, 'rule' | 'grant' | 'via' | 'admin'> & {
  /** ISO 8601. */
  time: string
  /** For a call that an agent made directly, this is its conversation. */
  runId: string
  user: string
  /** Who vouched for the user's id, if anyone did. */
  issuer?: string
  tool: string
  status: Exclude<CallStatus, 'planned'> | 'running'
  /** Who approved the write, or gave the grant that covered it. */
  approvedBy: string | null
  /** Who approved it before them, if several rules each needed an approver. */
  alsoApprovedBy?: string[]
  deniedBy?: string
}

type Decision = SessionEvents['tool/decided']

/** What the log has said so far about one call. */
interface Call {
  readonly id: string
  name: string
  /** Who has approved it since the gate last decided on it. */
  approvedBy?: string[]
  /** How it was allowed when it was last sent. A write that is safe to repeat is sent again on the same grounds. */
  sentAs?: Decision
  /** Its write that has not ended, and whether the journal, and not the log, is to say how it ends. */
  open?: { row: AuditRow; decision: Decision; isJournaled?: true }
}

export function rowsOf({ summary, events }: StoredSession): AuditRow[] {
  const reader = new RowReader(summary.id, userIn(events))
  for (const event of events) reader.read(event)
  return reader.finish(summary.isHeld)
}

/** A decision of the gate opens a row, and the end of its call sets the row's status. */
class RowReader {
  readonly #runId: string
  readonly #user: User
  readonly #rows = new Set<AuditRow>()
  readonly #calls = new Map<string, Call>()
  readonly #questions = new Map<string, Question>()
  /** The denials that the gate has not heard of, by question. After a stop it never does. */
  readonly #denials = new Map<string, AuditRow[]>()
  #planApprover: string | undefined
  /** Version 1 logged no decisions, so its journal stands in for them. */
  #logsDecisions = false

  constructor(runId: string, user: User) {
    this.#runId = runId
    this.#user = user
  }

  read({ type, data, time }: SessionEvent): void {
    switch (type) {
      case 'tool/ptc-dispatch-start':
        this.#call(data.subCallId).name = data.name
        break
      case 'run/asked':
        for (const question of data.questions) this.#questions.set(question.id, question)
        break
      case 'run/answered':
        this.#answered(time, data)
        break
      case 'tool/decided':
        this.#logsDecisions = true
        this.#decided(time, data.isAllowed && !data.by ? { ...this.#call(data.callId).sentAs, ...data } : data)
        break
      case 'run/intent':
        this.#sent(time, this.#numbered(data.call))
        break
      case 'run/unsent':
        this.#numbered(data.call).sentAs = undefined
        this.#ended(this.#numbered(data.call), undefined)
        break
      case 'run/outcome':
        if (data.status === 'denied') this.#implied(time, this.#numbered(data.call), false)
        else this.#ended(this.#numbered(data.call), data.status)
        break
      case 'tool/result':
      case 'tool/ptc-dispatch': {
        const call = this.#call(type === 'tool/result' ? data.callId : data.subCallId)
        this.#ended(call, call.open?.isJournaled ? 'in-doubt' : statusIn(data))
        break
      }
      case 'run/resumed':
        for (const call of this.#calls.values()) call.open = undefined
        this.#denials.clear()
    }
  }

  /** A write that has not ended is in doubt, unless some process still holds its session. */
  finish(isHeld: boolean): AuditRow[] {
    for (const { open } of this.#calls.values()) if (open && isHeld) open.row.status = 'running'
    return [...this.#rows, ...this.#denials.values()].flat()
  }

  #answered(time: number, { id, decision, by, via, admin }: SessionEvents['run/answered']): void {
    const question = this.#questions.get(id)
    this.#denials.delete(id)
    if (!question || question.kind === 'in-doubt') return
    if (decision === 'deny') {
      const denial = { isAllowed: false, by, ...(via && { via }), ...(admin && { admin }) }
      const rows = pendingOf(question).map(({ name }) => this.#toRow(time, { ...denial, name }))
      this.#denials.set(id, rows)
    } else if (by && question.kind === 'plan') {
      this.#planApprover = by
    } else if (by && question.kind !== 'plan') {
      const call = this.#numbered(question.call)
      const earlier = call.approvedBy ?? (this.#planApprover ? [this.#planApprover] : [])
      call.approvedBy = question.met ? [...earlier, by] : [by]
    }
  }

  #decided(time: number, decision: Decision): void {
    const { callId, ...grounds } = decision
    const call = this.#call(callId)
    const row = this.#toRow(time, grounds, call.approvedBy)
    this.#rows.add(row)
    call.approvedBy = undefined
    if (decision.isAllowed) call.open = { row, decision }
  }

  #implied(time: number, { id, name }: Call, isAllowed: boolean): void {
    if (!this.#logsDecisions) this.#decided(time, { callId: id, name, isAllowed })
  }

  #sent(time: number, call: Call): void {
    this.#implied(time, call, true)
    if (!call.open) return
    call.open.isJournaled = true
    call.sentAs = call.open.decision
  }

  /** A call that never reached its tool has no status, and loses its row. */
  #ended(call: Call, status: CallStatus | undefined): void {
    if (!call.open) return
    if (status && status !== 'planned') call.open.row.status = status
    else this.#rows.delete(call.open.row)
    call.open = undefined
  }

  #toRow(time: number, grounds: Omit<Decision, 'callId'>, approvedBy?: string[]): AuditRow {
    const { name, isAllowed, by, approvers, ...basis } = grounds
    const { id: user, iss } = this.#user
    const others = [...new Set(approvers && approvedBy)].filter((id) => id !== by)
    const outcome = isAllowed
      ? ({ status: 'in-doubt', approvedBy: by ?? null, ...(others.length && { alsoApprovedBy: others }) } as const)
      : ({ status: 'denied', approvedBy: null, ...(by && { deniedBy: by }) } as const)
    const call = { time: new Date(time).toISOString(), runId: this.#runId, user, tool: name }
    return { ...call, ...outcome, ...basis, ...(iss && { issuer: iss }) }
  }

  #call(id: string): Call {
    const call = this.#calls.get(id) ?? { id, name: '' }
    this.#calls.set(id, call)
    return call
  }

  #numbered(number: number): Call {
    return this.#call(callIdOf(this.#runId, number))
  }
}

/** Gives nothing for a call that never reached its tool. */
function statusIn({ isError, error }: Pick<Dispatch, 'isError' | 'error'>): CallStatus | undefined {
  if (!wasAllowed('ok', error?.code)) return undefined
  if (error?.code === 'ABORTED' || error?.code === 'OUTCOME_UNKNOWN') return 'in-doubt'
  return isError ? 'failed' : 'ok'
}
