import type { Approval } from '@sluice/approval'
import type { Grants, RecordedAnswer, WaitingCall } from '@sluice/approval/internal'
import type { JsonValue, ScopeKey } from '@sluice/core'
import type { ScopedEvents } from '@sluice/core/internal'
import type { Policy } from '@sluice/policy/internal'
import type { Agent, Session, User } from '@sluice/session'
import type { ToolEntry } from './entry.ts'
import type { Timing } from './events.ts'
import type { CallOutcome } from './result.ts'
import type { RunState } from './run-state.ts'
import type { ToolContext } from './tool.ts'
import type { ToolSet } from './tool-set.ts'

// What the gate and its callers know of each other.

/** What every call consults, whoever made it. */
export interface Gate {
  readonly events: ScopedEvents
  readonly grants: Grants
  /** The rules as they are now, if a call must meet them besides those of its tool set. */
  policy(scope: ScopeKey | undefined): Policy | undefined
  isRemoved(entry: ToolEntry): boolean
  approval(): Approval | undefined
}

/** What the calls of one model response, or of one program, have in common. */
export interface Batch {
  readonly gate: Gate
  readonly toolSet: ToolSet
  readonly run: RunState
  readonly agent: Agent | undefined
  readonly session: Session | undefined
  readonly signal: AbortSignal
  readonly parent?: { readonly token: symbol; readonly rootCallId: string }
  /** The tool of that name, or else a message that says why it cannot be called. */
  find(name: string): ToolEntry | string
  findUnlisted(name: string): ToolEntry | undefined
}

/** A call, and how its maker hears of it. */
export interface CallRequest {
  readonly id: string
  readonly name: string
  /** A frozen snapshot. */
  readonly arguments: JsonValue
  /** Why the arguments could not be read. */
  readonly unreadable?: string | undefined
  readonly journal?: CallJournal | undefined
  /** The call has reached the gate. */
  started(): void
  /** It waits for a person, until the returned function is called. */
  waiting?: (() => () => void) | undefined
  /** Resolves once its program has issued every call that it can without another result. */
  whenIdle?: (() => Promise<void>) | undefined
  /** It has ended. Return a promise, which must not reject, while its log entry is unwritten. */
  settled(outcome: CallOutcome, timing: Timing | undefined): Promise<void> | undefined
  /** It was aborted before it started. */
  dropped(): void
}

export type PendingCall = WaitingCall & { callId: string }

/** What a run's record says of a write. */
export type Coverage =
  /** The run is a dry run. */
  | { kind: 'planned' }
  /** It was sent in an earlier attempt, and is idempotent or a person chose to send it again. */
  | { kind: 'resend' }
  /** A person has answered a plan that covers it. `reason` is the warning that they saw with it. */
  | { kind: 'answered'; answer: RecordedAnswer; reason?: string }
  /** It needs approval whatever the policy allows. */
  | { kind: 'ask'; reason: string }

/** A durable run's part in one call. */
export interface CallJournal {
  /** Its outcome is on record. It keeps its place in the order, and nothing runs. */
  readonly known?: CallOutcome | undefined
  /** The run has recorded this tool as a write, so no later mark makes it a read. */
  readonly isWrite?: boolean
  /** In a dry run: its arguments hold a result that does not exist yet, so it can be neither checked nor run. */
  readonly hasPlaceholder?: boolean
  /** What the plan shows for this very call, with its defaults. */
  planned?(): JsonValue[]
  cover?(args: JsonValue): Coverage | undefined
  /** A write is about to be sent. Whatever is in the session by then is on disk before its tool runs. */
  sending?(): Promise<void> | undefined
  /** Nobody is there to ask. If the run can wait for a person, it aborts, and `calls` is what it waits with. */
  pause(calls: () => Promise<PendingCall[]>, signal: AbortSignal): Promise<void>
}

/** The calls that a program makes. They pass the same gate and scheduler as a model's own. */
export interface SubCalls {
  submit(request: CallRequest): void
  /** Aborts what is still in flight, refuses anything later, and resolves once every call is logged. */
  close(): Promise<void>
}

/** The context that an executor's own tools get. */
export interface TransportContext extends ToolContext {
  readonly user: User
  readonly rootCallId: string
  readonly toolSet: ToolSet
  /** The listeners of this call's step. */
  readonly events: ScopedEvents
  readonly run: RunState
  /** Starts the call's time afresh, so that it leaves out getting ready, such as the start of a server. */
  restartClock(): void
  openSubCalls(limit: number, run: RunState): SubCalls
  /** Sets the result's `meta`, which is kept even if the call fails. */
  setMeta(meta: JsonValue): void
}
