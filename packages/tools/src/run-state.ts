import { randomUUID } from 'node:crypto'
import { Answers, type Call, type ReadOnlyMarks, type RecordedAnswer } from '@sluice/approval/internal'
import { digestJson, onAbort, uuidOf } from '@sluice/core/internal'
import { CallHistory } from '@sluice/policy/internal'
import type { Session, User } from '@sluice/session'
import { accountIn, accountOf, LOCAL } from '@sluice/session/internal'
import type { CallJournal } from './batch.ts'
import { type ToolResult, wasAllowed } from './result.ts'

/** How long a write that is out gets to end, when its program has failed or its host is shutting down. */
export const WRITE_GRACE_MS = 10_000

interface RunOptions {
  session?: Session | undefined
  /** By default it is the session's. */
  user?: User | undefined
  /** By default it is the session's owner, or else the user's own. */
  account?: string | undefined
  /** The names of the tools that the conversation has called. By default that is the session's. */
  conversation?: Set<string>
  /** It makes idempotency keys unique, so it must be the same in every attempt at the run. */
  id?: string
  isProgram?: boolean
  description?: string | undefined
  answers?: Answers
  approvalMs?: number
}

/** What the gate remembers during one run, which is a program or an agent's turn. */
export class RunState {
  readonly user: User
  /** Whose grants count. */
  readonly account: string
  /** Where its calls are logged. For an agent's durable run, that is not the agent's own session. */
  readonly session: Session | undefined
  readonly isProgram: boolean
  /** Whether its log is one that the audit trail reads: that of a run or of a conversation. */
  readonly isAudited: boolean
  readonly description: string | undefined
  readonly approvalMs: number | undefined
  readonly answers: Answers
  readonly history: CallHistory
  marks: ReadOnlyMarks | undefined
  /** For a run that can pause: its part in each direct call, such as the one that starts its program. */
  entrance: CallJournal | undefined
  /** Any other question that nobody answers is then refused. */
  pausesOnlyForApprovers = false
  /** Ends the run, because a person has stopped it. */
  onStop: ((answer: RecordedAnswer) => void) | undefined
  /** Awaited before a write is asked about or sent. False means that the run is ending, and the write must not be. */
  mayWrite: (() => Promise<boolean>) | undefined
  /** By call id: hears the result of a direct call as listeners have left it, just before it is logged. */
  readonly onResult = new Map<string, (result: ToolResult, name: string) => void>()
  /** Once it is set, no more writes are sent. */
  isEnding = false

  readonly #options: RunOptions
  /** The idempotency key of each write in doubt, by its digest. */
  readonly #doubts = new Map<string, { key: string; isIdempotent: boolean }>()
  readonly #onWritesEnded: (() => void)[] = []
  #id: string | undefined
  #writesOut = 0

  constructor(options: RunOptions = {}) {
    const { session, conversation = conversationOf(session), answers = new Answers() } = options
    this.#options = { session, conversation, user: options.user, account: options.account }
    this.#id = options.id
    this.session = session
    this.user = options.user ?? session?.user ?? LOCAL
    this.account = options.account ?? accountIn(session?.header.owner ?? accountOf(this.user))
    this.isAudited = session?.header.kind !== undefined
    this.isProgram = options.isProgram ?? false
    this.description = options.description
    this.approvalMs = options.approvalMs
    this.answers = answers
    this.history = new CallHistory(conversation)
  }

  /** The state for a program that is started in this run. */
  forProgram(description: string): RunState {
    if (this.isProgram) return this
    const run = new RunState({ ...this.#options, isProgram: true, description })
    run.answers.stop = this.answers.stop
    return Object.assign(run, { marks: this.marks })
  }

  /** A write that repeats one in doubt is another attempt at it, and has its key. */
  idempotencyKeyOf(callId: string, write: Call | undefined): string {
    // A model may give two of its own calls the same id.
    if (!this.isProgram) return randomUUID()
    const unique = `${(this.#id ??= randomUUID())}:${callId}`
    // Some services take only a UUID, which is not worth a hash for each read.
    if (!write) return unique
    return (this.#doubts.size ? this.#doubts.get(digestOf(write))?.key : undefined) ?? uuidOf(unique)
  }

  /** A model that repeats a call has been told that it may have happened. A program's `catch` has not. */
  addDoubt(callId: string, call: Call, isIdempotent: boolean): void {
    if (this.isProgram) this.#doubts.set(digestOf(call), { key: this.idempotencyKeyOf(callId, call), isIdempotent })
  }

  /**
   * A write has succeeded, so the same call again is a new write. So is an idempotent one that was in doubt: under its
   * old key a service would ignore it, although this write may have undone it.
   */
  writeSucceeded(call: Call): void {
    if (!this.#doubts.size) return
    this.#doubts.delete(digestOf(call))
    for (const [digest, { isIdempotent }] of this.#doubts) if (isIdempotent) this.#doubts.delete(digest)
  }

  repeatsDoubt(call: Call): boolean {
    return this.#doubts.size > 0 && this.#doubts.has(digestOf(call))
  }

  writeStarted(): void {
    this.#writesOut++
  }

  writeEnded(): void {
    if (!--this.#writesOut) for (const wake of this.#onWritesEnded.splice(0)) wake()
  }

  /** Lets no more writes start, and gives those that are out time to end, so that ending the run leaves none in doubt. */
  async finishWrites(signal: AbortSignal): Promise<void> {
    this.isEnding = true
    if (!this.#writesOut) return
    const { promise, resolve } = Promise.withResolvers<void>()
    const timer = setTimeout(resolve, WRITE_GRACE_MS)
    const stopListening = onAbort(signal, resolve)
    this.#onWritesEnded.push(resolve)
    await promise
    clearTimeout(timer)
    stopListening()
  }
}

function digestOf({ name, arguments: args }: Call): string {
  return digestJson([name, args])
}

const conversations = new WeakMap<Session, Set<string>>()

/** The tools that a session has called. Its log is read once, and the gate adds to the set from then on. */
export function conversationOf(session: Session | undefined): Set<string> {
  if (!session) return new Set()
  const known = conversations.get(session)
  if (known) return known
  const names = new Set<string>()
  const direct = new Map<string, string>()
  for (const { type, data } of session.snapshotEvents()) {
    if (type === 'tool/result-read') for (const name of data.names) names.add(name)
    if (type === 'tool/call') direct.set(data.callId, data.name)
    if ((type !== 'tool/result' && type !== 'tool/ptc-dispatch') || !wasAllowed('ok', data.error?.code)) continue
    names.add(type === 'tool/result' ? (direct.get(data.callId) ?? '') : data.name)
  }
  conversations.set(session, names)
  return names
}

/** Whoever is given text from another conversation has seen what that one has. */
export function passOnSeen(from: Session, to: Session): void {
  const names = [...conversationOf(from).difference(conversationOf(to))]
  if (names.length) to.append('tool/result-read', { runId: from.header.id, names })
  for (const name of names) conversationOf(to).add(name)
}
