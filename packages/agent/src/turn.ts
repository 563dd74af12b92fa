import type { UserMessage } from '@sluice/core'
import type { ModelAgent } from './agent.ts'
import type { BreakerCause } from './breaker.ts'
import type { ToolSelection } from './contract.ts'

export type CancelCause = 'user' | 'parent' | 'hook' | 'disposed'

export interface TurnOptions extends ToolSelection {
  /** Nobody is there to answer a question. */
  unattended?: boolean | undefined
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
