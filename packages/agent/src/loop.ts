import type { ActiveTurn } from './active-turn.ts'
import { BREAKER_REASONS, Breaker } from './breaker.ts'
import type { TurnContract } from './contract.ts'
import { executeCalls, refuseCalls } from './execute.ts'
import { requestReply } from './model/request.ts'
import { assembleStep } from './step.ts'
import type { Ending } from './turn.ts'
import { handsBack } from './wording/hand-back.ts'

const FINAL_ANSWER = 'You have no more tools in this turn. Give your final answer, and say what is left undone.'
const GO_ON = 'Go on with what you have, and state the assumption that you make.'
const CUT_OFF = 'Your reply reached the output limit. Send less at once.'

/** Assemble, stream, execute, repeat. All that the model knows of earlier steps comes from the session's log. */
export async function runLoop(turn: ActiveTurn, contract: TurnContract): Promise<Ending> {
  const breaker = new Breaker(turn.config)
  let wasToldToGoOn = false

  while (true) {
    const step = await assembleStep(turn, contract, { mayCall: !breaker.cause })
    const { text, calls, finishReason } = await requestReply(turn, step)

    if (breaker.cause) {
      refuseCalls(turn, calls, BREAKER_REASONS[breaker.cause])
      return { status: 'stopped', cause: breaker.cause, text }
    }
    if (finishReason === 'content-filter') {
      refuseCalls(turn, calls, "The provider's content filter stopped the reply.")
      return { status: 'stopped', cause: 'content-filter', text }
    }
    if (finishReason === 'length' && !calls.length) return { status: 'stopped', cause: 'output-limit', text }

    const refusal = finishReason === 'length' ? CUT_OFF : breaker.objectionTo(calls)
    const done = refusal ? refuseCalls(turn, calls, refusal) : await executeCalls(turn, calls, step.toolSet)
    turn.signal.throwIfAborted()
    breaker.record(done.called)

    if (!calls.length || done.concludesTurn) {
      const question = done.question ?? (turn.unattended && !calls.length && handsBack(text) ? text : undefined)
      if (question === undefined) return { status: 'completed', text }
      if (!turn.unattended || wasToldToGoOn) return { status: 'input-needed', text: question }
      wasToldToGoOn = true
      turn.steer('unattended', 'Nobody is here to answer a question.', GO_ON)
    }
    if (breaker.cause) turn.steer('breaker', BREAKER_REASONS[breaker.cause], FINAL_ANSWER)
  }
}
