import type { ModelAgent } from './agent.ts'
import type { TurnContract } from './contract.ts'
import type { Turn, TurnOutcome, Usage } from './turn.ts'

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
  }
}
