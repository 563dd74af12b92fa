import type { ToolCall, UserMessage } from '@sluice/core'
import { untilAborted } from '@sluice/core/internal'
import type { RunResult } from '@sluice/runs'
import { renderPrompt } from '@sluice/system-prompt'
import { RUN_CODE, type ToolSet } from '@sluice/tools'
import { narrowToolSet, policyOf } from '@sluice/tools/internal'
import type { ActiveTurn } from './active-turn.ts'
import { BREAKER_REASONS, Breaker } from './breaker.ts'
import { inGroups, type TurnContract } from './contract.ts'
import { ASK_USER } from './control-tools.ts'
import { loadModel, type Model } from './model/load.ts'
import type { Step } from './model/prompt.ts'
import { requestReply } from './model/request.ts'
import { PausableCalls } from './pausable-calls.ts'
import { lastCalls, type Pause } from './pause.ts'
import { refuseCalls } from './recovery.ts'
import type { Ending } from './turn.ts'
import { handsBack } from './wording/hand-back.ts'

const FINAL_ANSWER = 'You have no more tools in this turn. Give your final answer, and say what is left undone.'
const GO_ON = 'Go on with what you have, and state the assumption that you make.'
const CUT_OFF = 'Your reply reached the output limit. Send less at once.'

/** What came of one reply's calls. */
interface Executed {
  /** The tools that were called, directly or from a program. */
  called: ReadonlySet<string>
  concludesTurn: boolean
  /** What `ask_user` asked. */
  question?: string | undefined
  /** The run in which the first open call waits for a person. */
  waiting?: RunResult
}

const NOTHING: Executed = { called: new Set(), concludesTurn: false }

/** Assemble, stream, execute, repeat. All that the model knows of earlier steps comes from the session's log. */
export async function runLoop(turn: ActiveTurn, contract: TurnContract): Promise<Ending> {
  const breaker = new Breaker(turn.config)
  let wasToldToGoOn = false

  if (turn.pause) {
    const { open } = lastCalls(turn.session.snapshotEvents())
    const step = await assembleStep(turn, contract, { mayCall: true })
    const { waiting } = await executeCalls(turn, open, step, contract, turn.pause)
    if (waiting) return paused(waiting, '')
  }
  turn.session.append('user/message', turn.message)

  while (true) {
    if (turn.run.answers.stop) breaker.cause = 'denied'
    if (breaker.cause) turn.steer('breaker', BREAKER_REASONS[breaker.cause], FINAL_ANSWER)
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

    const refusal = finishReason === 'length' ? CUT_OFF : breaker.reasonToRefuse(calls)
    if (refusal) refuseCalls(turn, calls, refusal)
    const done = refusal ? NOTHING : await executeCalls(turn, calls, step, contract)
    if (done.waiting) return paused(done.waiting, text)
    turn.signal.throwIfAborted()
    breaker.record(done.called)

    if (!calls.length || done.concludesTurn) {
      const question = done.question ?? (turn.unattended && !calls.length && handsBack(text) ? text : undefined)
      if (question === undefined) return { status: 'completed', text }
      if (!turn.unattended || wasToldToGoOn) return { status: 'input-needed', text: question }
      wasToldToGoOn = true
      turn.steer('unattended', 'Nobody is here to answer a question.', GO_ON)
    }
  }
}

/** The model and the tools as they are now. */
export async function resolveTools({ agent, environment, signal }: ActiveTurn): Promise<[Model, ToolSet]> {
  signal.throwIfAborted()
  const model = await loadModel(environment.model(agent))
  const modelSelection = { provider: model.provider, name: model.name }
  const request = { agent, user: agent.session.user, modelSelection, signal }
  return [model, await untilAborted(agent.ctx.tools.resolve(request), signal)]
}

/** Everything is read anew, so that a reload takes effect on the next step, within the turn's contract. */
async function assembleStep(
  turn: ActiveTurn,
  contract: TurnContract,
  { mayCall }: Pick<Step, 'mayCall'>,
): Promise<Step> {
  const { agent, signal } = turn
  const [model, resolved] = await resolveTools(turn)
  // A tool that has joined a withheld group since the turn began is withheld too.
  const isWithheld = inGroups(turn.environment.groups(agent), contract.withheld)
  const toolSet = narrowToolSet(resolved, (name) => contract.permits(name) && !isWithheld(name), contract.rejection)
  const prompt = await untilAborted(agent.ctx.systemPrompt.assemble({ agent, toolSet }), signal)
  return { model, toolSet, system: renderPrompt(prompt), tools: prompt.tools, mayCall }
}

/** Takes the calls to the gate, which logs each with its result. */
async function executeCalls(
  turn: ActiveTurn,
  calls: ToolCall[],
  { toolSet }: Step,
  { offered }: TurnContract,
  pause?: Pause,
): Promise<Executed> {
  if (!calls.length) return NOTHING
  const { agent, session, signal, run } = turn
  const called = new Set<string>()
  const questions: string[] = []
  let concludesTurn = false
  const stopListening = agent.ctx.on('tools/result', ({ name, arguments: args, agent: caller, parent }, result) => {
    if (caller !== agent) return
    if (!parent && result.concludesTurn) concludesTurn = true
    if (name !== RUN_CODE) called.add(name)
    if (name === ASK_USER && !result.isError) questions.push((args as { question: string }).question)
  })
  // A stop in one program holds for the calls after it too.
  const unsubscribe = session.subscribe(({ type, data }) => {
    if (type === 'approval/answered' && data.stop) run.answers.stop = data
  })
  try {
    let contexts: UserMessage[]
    if (mayPause(turn, toolSet)) {
      const pausable = new PausableCalls(turn, toolSet, offered, pause)
      const waiting = await pausable.execute(calls)
      if (waiting) return { ...NOTHING, waiting }
      contexts = pausable.contexts
    } else {
      const { results } = await agent.ctx.tools.execute({ calls, signal, agent, toolSet, run })
      contexts = results.flatMap(({ result }) => result.additionalContexts ?? [])
    }
    // After all the results, because providers allow nothing between a call and its result.
    for (const message of contexts) session.append('user/message', { ...message, source: message.source ?? 'tool' })
    return { called, concludesTurn, question: questions.length ? questions.join('\n') : undefined }
  } finally {
    stopListening()
    unsubscribe()
  }
}

/** Pausing makes each program a durable run, which is not worth it where no rule could call for approvers. */
function mayPause({ pausesFor, agent }: ActiveTurn, { catalog }: ToolSet): boolean {
  if (pausesFor !== 'approvers') return pausesFor === 'anyone'
  return policyOf(catalog)?.namesApprovers === true && agent.ctx.get('runs') !== undefined
}

function paused({ runId, pending = [] }: RunResult, text: string): Ending {
  return { status: 'paused', runId, pending, text }
}
