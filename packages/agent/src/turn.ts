import type { UserMessage } from '@sluice/core'
import type { PendingRequest } from '@sluice/runs'
import type { Agent } from '@sluice/session'
import type { BreakerCause } from './breaker.ts'
import type { ToolSelection, TurnContract } from './contract.ts'

/** A conversation with a model. It is the key of its own scope, and holds its session until it is disposed. */
export interface ModelAgent extends Agent, AsyncDisposable {
  /** Takes one turn. A turn that fails does not reject: the outcome has its error. */
  send(input: string | UserMessage, options?: TurnOptions): Promise<TurnOutcome>
  /** Stops the model's stream and the tools of the turn under way, if there is one. */
  cancel(cause?: CancelCause): void
  /** Cancels the turn, waits for it, closes the session and ends the scope. */
  dispose(): Promise<void>
  [Symbol.asyncDispose](): Promise<void>
}

export type CancelCause = 'user' | 'parent' | 'hook' | 'disposed'

export interface TurnOptions extends ToolSelection {
  /** Nobody is there to answer a question. */
  unattended?: boolean | undefined
  /**
   * A call that nobody is there to approve pauses the turn. By default, what the config says for an unattended turn.
   * A call that needs a rule's `approvers` pauses any turn, unless this is `false`.
   */
  pauseForApproval?: boolean | undefined
  /** Cancels the turn, with the cause `parent`. */
  signal?: AbortSignal | undefined
}

/** A turn as hooks and observers see it. It keeps its identity from start to end. */
export interface Turn {
  readonly id: string
  readonly agent: ModelAgent
  readonly message: UserMessage
  readonly unattended: boolean
  readonly signal: AbortSignal
}

/** As the provider counted them. */
export interface Usage {
  inputTokens: number
  /** The part of `inputTokens` that came from the provider's cache. */
  cachedInputTokens: number
  outputTokens: number
}

export type Ending = {
  /** The model's last words, or its question. */
  text: string
} & (
  | { status: 'completed' | 'input-needed' }
  /** The run waits for a person. The next turn goes on from there. */
  | { status: 'paused'; runId: string; pending: PendingRequest[] }
  | { status: 'stopped'; cause: BreakerCause | 'output-limit' | 'content-filter' }
  | { status: 'cancelled'; cause: CancelCause }
  | { status: 'failed'; error: { code: string; message: string } }
)

export type TurnOutcome = Ending & {
  turnId: string
  /** How many replies the model gave. */
  steps: number
  usage: Usage
  durationMs: number
}

/** One attempt to get a reply. A retry is a new one. */
export interface ModelRequest {
  readonly id: string
  readonly provider: string
  readonly model: string
}

export type ModelResponse = { durationMs: number } & (
  | { usage: Usage; finishReason: string; error?: undefined }
  | { error: string }
)

/** Something that Sluice did on its own, and that a person should know of. */
export interface Notice {
  kind: 'retry' | 'context' | 'withheld' | 'recovered' | 'breaker' | 'unattended' | 'capability'
  message: string
}

/** What the model no longer sees, by position in the conversation. The log itself keeps everything. */
export interface Trim {
  /** Messages before this one are left out. */
  start: number
  /** The results that are cut, each with the bytes that stay. */
  cuts: [position: number, bytes: number][]
}

declare module 'cordis' {
  interface Events {
    /** A hook: the turn waits for it, and fails if it throws. Tools that it adds are part of this turn. */
    'agent/before-turn'(turn: Turn): void | Promise<void>
    /** A hook, between resolving the turn's tools and the first request. */
    'agent/tools-resolved'(turn: Turn, contract: TurnContract): void | Promise<void>
    /** A hook that runs however the turn ended. The next turn waits for it. */
    'agent/after-turn'(turn: Turn, outcome: TurnOutcome): void | Promise<void>
    /** A hook, after a disposed agent's last turn and while its session is still open. */
    'agent/ending'(agent: ModelAgent): void | Promise<void>

    'agent/turn-start'(turn: Turn): void
    'agent/turn-end'(turn: Turn, outcome: TurnOutcome): void
    'agent/request-start'(turn: Turn, request: ModelRequest): void
    'agent/request-end'(turn: Turn, request: ModelRequest, response: ModelResponse): void
    /** Text as it streams. That of a request which then fails is no part of the conversation. */
    'agent/text'(turn: Turn, text: string): void
    'agent/notice'(turn: Turn, notice: Notice): void
  }
}

declare module '@sluice/session' {
  interface SessionEvents {
    'turn/started': { turnId: string; unattended: boolean }
    'turn/ended': TurnOutcome
    'context/trimmed': Trim
  }
}
