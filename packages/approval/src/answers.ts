import { type JsonValue, SluiceError } from '@sluice/core'
import { stringifyJson } from '@sluice/core/internal'
import type { SessionEvent, SessionEventType, UserInput } from '@sluice/session'
import { LOCAL_USER } from '@sluice/session/internal'
import { z } from 'zod'

export const IN_DOUBT_CHOICES = ['retry', 'skip', 'fail'] as const
export const DAY_MS = 86_400_000
export const MAX_REASON_CHARS = 2000

export type InDoubtChoice = (typeof IN_DOUBT_CHOICES)[number]
export type Decision = 'approve' | 'deny' | InDoubtChoice

export interface Answerer {
  /** Who answered. By default it is the local user. */
  by?: UserInput | undefined
  /** @internal They answered as an admin. With no `by`, that is whoever can open the store, who may answer for approvers too. */
  admin?: boolean | undefined
  /** @internal What they answered through, such as `cli`. It goes in the log. */
  via?: string | undefined
}

/** What a person says to a question. */
export interface Answer extends Answerer {
  decision: Decision
  /** It covers every call that waits for approval, and not only the first. */
  all?: boolean | undefined
  /** An approval also covers the tool for the rest of the run or until it is revoked, or says that it only reads. */
  for?: 'run' | 'always' | 'read-only' | undefined
  /** With a denial: what the program and the model are told. */
  reason?: string | undefined
  /** With a denial: the run ends, and makes no more writes. */
  stop?: boolean | undefined
}

/** An answer to one question, as the log keeps it. Older logs have only its first three fields. */
export type RecordedAnswer = {
  id: string
  decision: Decision
  expiresAt: number
  for?: Answer['for']
  reason?: string
  stop?: true
  by?: string
  via?: string
  admin?: true
  /** The `approvers` of each rule that this answer, or an earlier one about the call, has satisfied. */
  met?: string[][]
}

/** Digests of what a person saw when they gave a grant: the tool's server, its schemas and its description. */
export type ToolStamp = { source: string; schema: string; description: string }

export type Call = { name: string; arguments: JsonValue }

/** A call that waits for a person. */
export type WaitingCall = Call & {
  /** An `in-doubt` call may repeat a write, and takes a choice in place of an approval. */
  kind: 'approval' | 'in-doubt'
  reason: string
  /** No rule asked for it, so an answer with a longer reach would spare the next question. */
  isDefault?: true
  /** Its server says that it writes, so nobody is offered to say otherwise. */
  declaresWrite?: true
  /** Only a member of one of these groups may answer, and never the user whose call it is. */
  approvers?: string[]
  /** The `approvers` of the rules that earlier answers have satisfied. */
  met?: string[][]
  /** What a grant would be tied to. */
  stamp?: ToolStamp
}

/** `isShared` marks a call that was covered by the answer to another's question, and has that one's id. */
type Asked = Call & { id: string; kind: WaitingCall['kind']; reason?: string; approvers?: string[]; isShared?: true }

declare module '@sluice/session' {
  interface SessionEvents {
    /** What a person said while the run waited for them. It covers the call that was asked about, and `others`. */
    'approval/answered': RecordedAnswer & {
      callId: string
      name: string
      others: (Call & { callId: string; reason?: string })[]
    }
  }
}

const AnswerSchema = z
  .object({
    decision: z.enum(['approve', 'deny', ...IN_DOUBT_CHOICES]),
    all: z.boolean().optional(),
    for: z.enum(['run', 'always', 'read-only']).optional(),
    reason: z.string().max(MAX_REASON_CHARS).optional(),
    stop: z.boolean().optional(),
    by: z.object({ id: z.string().min(1), groups: z.array(z.string()).optional() }).optional(),
    admin: z.boolean().optional(),
  })
  .refine((answer) => !answer.for || answer.decision === 'approve', '`for` goes only with an approval')
  .refine((answer) => !answer.stop || answer.decision === 'deny', '`stop` goes only with a denial')

/** A word that is misspelt must not pass for a permission. */
export function checkAnswer(answer: Answer): Answer {
  const [issue] = AnswerSchema.safeParse(answer).error?.issues ?? []
  if (!issue) return answer
  throw new SluiceError(`The answer is not valid: ${[...issue.path, issue.message].join(': ')}.`, 'INVALID_INPUT')
}

export function recordOf(id: string, answer: Answer, approvalMs = DAY_MS): RecordedAnswer {
  const { decision, reason, stop, by, admin, via = 'library' } = answer
  const details = { ...(answer.for && { for: answer.for }), ...(reason && { reason }), ...(stop && { stop }) }
  return {
    id,
    decision,
    expiresAt: Date.now() + approvalMs,
    ...details,
    by: by?.id ?? LOCAL_USER,
    via,
    ...(admin && { admin }),
  }
}

export function isSameCall(a: Call, b: Call): boolean {
  return a.name === b.name && stringifyJson(a.arguments) === stringifyJson(b.arguments)
}

type UnstoredEvent = { [T in SessionEventType]: Pick<SessionEvent<T>, 'type' | 'data'> }[SessionEventType]

/** What people have been asked about one run, and what they said. */
export class Answers {
  /** By the id of the call. An entry goes when its answer is used. */
  readonly #questions = new Map<string, Asked>()
  /** By the id of the question. */
  readonly #tools = new Map<string, Set<string>>()
  readonly #answers = new Map<string, RecordedAnswer>()
  /** The ids of the answers that cover a tool for the rest of the run. */
  readonly #forRun = new Set<string>()
  /** The denial that ended the run. */
  stop: RecordedAnswer | undefined

  asked(callId: string, question: Asked): void {
    this.#questions.set(callId, question)
    this.#tools.set(question.id, (this.#tools.get(question.id) ?? new Set<string>()).add(question.name))
  }

  /** A later answer to the same question replaces the earlier one. */
  answered(answer: RecordedAnswer): void {
    this.#answers.set(answer.id, answer)
    if (answer.for === 'run') this.#forRun.add(answer.id)
    else this.#forRun.delete(answer.id)
    if (answer.stop) this.stop = answer
  }

  /** The call has used its answer, so the same call would be asked about again. With no call, all have. */
  used(callId?: string): void {
    if (callId === undefined) this.#questions.clear()
    else this.#questions.delete(callId)
  }

  /** Reads the events that asking writes to a log. */
  apply({ type, data }: UnstoredEvent): void {
    if (type === 'approval/answered') {
      this.#tools.set(data.id, new Set([data.name]))
      for (const { callId, ...call } of data.others)
        this.asked(callId, { ...call, id: data.id, kind: 'approval', isShared: true })
      this.answered(data)
    }
    if (type === 'approval/decided' && this.#questions.get(data.callId)?.id === data.id) this.used(data.callId)
  }

  hasQuestionAbout(callId: string): boolean {
    return this.#questions.size > 0 && this.#questions.has(callId)
  }

  argumentsOf(callId: string): JsonValue | undefined {
    return this.#questions.get(callId)?.arguments
  }

  /** The question about exactly this call. */
  questionAbout(callId: string, call: Call): Asked | undefined {
    const question = this.#questions.get(callId)
    return question && isSameCall(question, call) ? question : undefined
  }

  /** A permission expires. A refusal does not. */
  answerTo(id: string | undefined): RecordedAnswer | undefined {
    const answer = id === undefined ? undefined : this.#answers.get(id)
    const isPermission = answer?.decision === 'approve' || answer?.decision === 'retry'
    return isPermission && answer.expiresAt <= Date.now() ? undefined : answer
  }

  hasExpired(id: string | undefined): boolean {
    return id !== undefined && this.#answers.has(id) && !this.answerTo(id)
  }

  /** The answer that covers a tool for the rest of the run, if one does. */
  answerForTool(name: string): RecordedAnswer | undefined {
    return this.answerTo(this.#forRun.values().find((id) => this.#tools.get(id)?.has(name) && this.answerTo(id)))
  }
}
