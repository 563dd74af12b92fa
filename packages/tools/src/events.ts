import type { ContentBlock, ErrorInfo, JsonValue, ToolSchema, UserMessage } from '@sluice/core'
import type { Agent, Session, User } from '@sluice/session'
import type { ToolResult } from './result.ts'
import type { ToolProgress } from './tool.ts'

/** A call as listeners see it. */
export interface ToolExecution {
  readonly callId: string
  /** The call that the model made: this one, or the `run_code` call that it came from. */
  readonly rootCallId: string
  readonly name: string
  /** Deeply frozen. */
  readonly arguments: JsonValue
  /** Frozen. Absent only for an unknown tool, which reaches observers alone. */
  readonly schema: ToolSchema | undefined
  readonly agent: Agent | undefined
  readonly session: Session | undefined
  /** Whom the call is for. If nobody was named, its `id` is `local`. */
  readonly user: User
  /** An opaque identity for this call. */
  readonly token: symbol
  /** The `token` of the call that this one was made from. */
  readonly parent: symbol | undefined
  /** A `tools/execute` listener may replace it before `next`. The caller's abort still reaches the tool. */
  signal: AbortSignal
}

export type PreExecuteDecision =
  | { kind: 'allow' }
  | { kind: 'ask'; reason?: string }
  | { kind: 'deny'; reason: string; info?: ErrorInfo }
  | { kind: 'cancel' }

export type PostExecuteDecision =
  | {
      kind: 'accept'
      /** What the program, the model and the store get. The tool's own blocks and messages are dropped with the old value. */
      value?: unknown
      /** What the model and the log get. A program still gets the value. */
      content?: ContentBlock[]
      additionalContexts?: UserMessage[]
    }
  | { kind: 'block'; feedback: string | ContentBlock[] }

/** A call from inside a program, as it reaches the gate. */
export interface DispatchStart {
  rootCallId: string
  parentCallId: string
  /** `PARENT:ptc:N`, from 1. */
  subCallId: string
  name: string
  arguments: JsonValue
}

/** When a tool itself began, in milliseconds since 1970, and how long it took. Waits for a person or a turn are not in it. */
export interface Timing {
  startedAt: number
  durationMs: number
}

/** The same call, once it has ended. */
export interface Dispatch extends DispatchStart, Partial<Timing> {
  isError: boolean
  content: ContentBlock[]
  error?: ErrorInfo
  meta?: JsonValue
}

/** What the gate went by, when it let a write pass or refused a call. With none of these, the tool needs no approval. */
export type Basis = {
  /** The rule that allowed, asked or denied, in words. */
  rule?: string | undefined
  /** The id of the grant that covered it. */
  grant?: string | undefined
  /** The id of whoever answered, or gave the grant. */
  by?: string | undefined
  /** What they answered through, or `listener` if code decided. */
  via?: string | undefined
  admin?: true | undefined
  /** The groups that had to approve it. */
  approvers?: string[] | undefined
}

declare module '@sluice/session' {
  interface SessionEvents {
    /** For the audit trail: a write is about to be sent, or a call was refused. */
    'tool/decided': Basis & { callId: string; name: string; isAllowed: boolean }
    /** A tool began or ceased to wait for the answer to a question of its own. Question and answer are not logged. */
    'tool/elicitation': { callId: string; isOpen: boolean }
    'tool/ptc-dispatch-start': DispatchStart
    'tool/ptc-dispatch': Dispatch
    /** It got text from another run or conversation, which came from these tools. They count as seen. */
    'tool/result-read': { runId: string; names: string[] }
  }
}

type Next<T> = () => Promise<T>
type Answer<T> = T | Promise<T>

declare module 'cordis' {
  interface Events {
    /** Decides whether a call may run. The strictest answer wins, and `allow` never lifts a policy rule. */
    'tools/pre-execute'(exec: ToolExecution, next: Next<PreExecuteDecision>): Answer<PreExecuteDecision>
    /** Wraps the tool's body. */
    'tools/execute'(exec: ToolExecution, next: Next<ToolResult>): Answer<ToolResult>
    /** Reviews the result of a call that ran. It sees the value and the content as earlier listeners have replaced it. */
    'tools/post-execute'(
      exec: ToolExecution,
      result: ToolResult,
      next: Next<PostExecuteDecision>,
    ): Answer<PostExecuteDecision>
    /** Observes every call's final result. */
    'tools/result'(exec: ToolExecution, result: ToolResult): void
    'tools/progress'(exec: ToolExecution, update: ToolProgress): void
    /** A tool, restriction, policy or executor came or went. With `account`, only that user's tools have changed. */
    'tools/change'(account?: string): void
  }
}
