import type { Approval, ApprovalOutcome } from '@sluice/approval'
import type { JsonValue, ScopeKey } from '@sluice/core'
import type { ScopedEvents } from '@sluice/core/internal'
import type { Agent, Session } from '@sluice/session'
import type { ToolEntry } from './entry.ts'
import type { Ruling } from './policy.ts'
import type { CallOutcome } from './result.ts'
import type { ToolContext } from './tool.ts'
import type { ToolSet } from './tool-set.ts'

/** What every call consults, whoever made it. */
export interface Gate {
  readonly events: ScopedEvents
  rule(entry: ToolEntry, scope: ScopeKey | undefined): Ruling
  isRemoved(entry: ToolEntry): boolean
  approval(): Approval | undefined
}

/** What the calls of one model response, or of one program, have in common. */
export interface Batch {
  readonly gate: Gate
  readonly toolSet: ToolSet
  readonly agent: Agent | undefined
  readonly session: Session | undefined
  readonly signal: AbortSignal
  readonly parent?: { readonly token: symbol; readonly rootCallId: string }
  /** The tool of that name, or else a message that says why it cannot be called. */
  find(name: string): ToolEntry | string
  findUnlisted(name: string): ToolEntry | undefined
}

/** A call that has passed its contract and every rule that could deny it. */
export interface ConsentRequest {
  /** With any defaults filled in. */
  readonly arguments: JsonValue
  /** Why the gate would ask a person, if it would. */
  readonly reason: string | undefined
  readonly isWrite: boolean
  readonly signal: AbortSignal
  ask(reason: string): Promise<ApprovalOutcome>
}

/** A call, and how its maker hears of it. */
export interface CallRequest {
  readonly id: string
  readonly name: string
  /** A frozen snapshot. */
  readonly arguments: JsonValue
  /** Why the arguments could not be read. */
  readonly unreadable?: string
  /** Its outcome is on record. It keeps its place in the order, and nothing runs. */
  readonly known?: CallOutcome | undefined
  /** The call has reached the gate. */
  started(): void
  /** It waits for a person, until the returned function is called. */
  waiting?: (() => () => void) | undefined
  /** Decides on a write, or on a call that needs approval, in place of simply asking. */
  consent?: ((request: ConsentRequest) => Promise<ApprovalOutcome | 'planned'>) | undefined
  /** A write is about to be sent. Whatever is in the session by now is on disk before its tool runs. */
  sending?: (() => void) | undefined
  /** It has ended. Return a promise, which must not reject, while its log entry is unwritten. */
  settled(outcome: CallOutcome): Promise<void> | undefined
  /** It was aborted before it started. */
  dropped(): void
}

/** The calls that a program makes. They pass the same gate and scheduler as a model's own. */
export interface SubCalls {
  submit(request: CallRequest): void
  /** Aborts what is still in flight, refuses anything later, and resolves once every call is logged. */
  close(): Promise<void>
}

/** The context that an executor's own tools get. */
export interface TransportContext extends ToolContext {
  readonly rootCallId: string
  readonly toolSet: ToolSet
  /** The listeners of this call's step. */
  readonly events: ScopedEvents
  openSubCalls(limit: number): SubCalls
  /** Sets the result's `meta`, which is kept even if the call fails. */
  setMeta(meta: JsonValue): void
}
