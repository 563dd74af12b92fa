import { SluiceError, textOf } from '@sluice/core'
import { codeOf, exceedsBytes, messageOf, untilAborted } from '@sluice/core/internal'
import type { ActiveTurn } from './active-turn.ts'
import { buildContract, type ToolSelection, type TurnContract } from './contract.ts'
import { resolveTools, runLoop } from './loop.ts'
import type { Model } from './model/load.ts'
import { findPause, requireSamePreset } from './pause.ts'
import { closeOpenCalls } from './recovery.ts'
import type { Ending, TurnOutcome } from './turn.ts'
import { rulesOutWeb } from './wording/web.ts'

/** One turn, from its first hook to its last. Whatever goes wrong is in the outcome. */
export async function takeTurn(turn: ActiveTurn, selection: ToolSelection): Promise<TurnOutcome> {
  const { id: turnId, session, unattended, usage } = turn
  const startedAt = performance.now()
  const conclude = (ending: Ending): TurnOutcome => {
    return { ...ending, turnId, steps: turn.steps, usage, durationMs: Math.round(performance.now() - startedAt) }
  }
  session.setStatus('running')
  session.append('turn/started', { turnId, unattended })
  turn.notify('agent/turn-start')

  let outcome = conclude(await run(turn, selection).catch((error: unknown) => endingOf(turn, error)))
  for (const hook of turn.hooks('agent/after-turn', outcome)) {
    await hook().catch((error) => turn.environment.events.warn(`An agent/after-turn hook failed: ${messageOf(error)}`))
  }
  session.append('turn/ended', outcome)
  session.setStatus(outcome.status)
  await session.flush().catch((error: unknown) => {
    if (!turn.cancelledBy) outcome = conclude({ ...endingOf(turn, error), text: outcome.text })
  })
  turn.notify('agent/turn-end', outcome)
  return outcome
}

async function run(turn: ActiveTurn, selection: ToolSelection): Promise<Ending> {
  const { agent, session, pause, signal } = turn
  const runHooks = async (hooks: (() => Promise<void>)[]): Promise<void> => {
    for (const hook of hooks) if (!signal.aborted) await untilAborted(hook(), signal)
    signal.throwIfAborted()
  }

  if (pause) requireSamePreset(agent, pause)
  await runHooks(turn.hooks('agent/before-turn'))
  const [model, { catalog }] = await resolveTools(turn)
  // Only now is it known which of the logged calls were writes.
  const closed = !pause && closeOpenCalls(session, catalog)
  if (closed) turn.notice('recovered', 'The last turn was cut off. The model is told what its open calls had done.')

  // A turn that takes the place of a paused one gets no tool that the other lacked.
  const kept = new Set(pause?.offered)
  const schemas = pause ? catalog.schemas.filter(({ name }) => kept.has(name)) : catalog.schemas
  const contract = buildContract(schemas, turn.environment.groups(agent), applyWebOptOut(turn, selection))
  requireAvailable(contract)
  requireRoom(turn, model)
  await runHooks(turn.hooks('agent/tools-resolved', contract))

  try {
    return await runLoop(turn, contract)
  } finally {
    if (!findPause(session.snapshotEvents())) closeOpenCalls(session, catalog)
  }
}

/** Withholds the web tools if the user's message says not to use the web, unless the caller set `groups.web`. */
function applyWebOptOut(turn: ActiveTurn, selection: ToolSelection): ToolSelection {
  const { agent, message, environment } = turn
  const isRuledOut = selection.groups?.web === undefined && !message.source && rulesOutWeb(textOf(message.content))
  if (!isRuledOut && selection.groups?.web !== false) return selection
  if (!environment.groups(agent).web) {
    turn.notice('withheld', 'The web is ruled out, but no tool is withheld: name the web tools under groups.web.')
  } else if (isRuledOut) {
    turn.notice('withheld', 'The message rules out the web, so the web tools are withheld in this turn.')
  }
  return { ...selection, groups: { ...selection.groups, web: false } }
}

function requireAvailable({ unavailable }: TurnContract): void {
  if (!unavailable.length) return
  const remedy = 'Check that its server is running, and that no policy, preset or setting of the turn rules it out.'
  throw new SluiceError(`This turn requires what is not on offer: ${unavailable.join(', ')}. ${remedy}`, 'UNAVAILABLE')
}

/** Once in the log, a message that can never fit would push the whole conversation out of the context. */
function requireRoom({ message, window }: ActiveTurn, { name, contextTokens }: Model): void {
  if (!exceedsBytes(textOf(message.content), window.bytesFor(contextTokens))) return
  const problem = `The message is longer than the context of ${name}, which holds ${contextTokens} tokens.`
  throw new SluiceError(`${problem} Shorten it, or raise model.contextTokens.`, 'CONTEXT_OVERFLOW')
}

function endingOf({ cancelledBy }: ActiveTurn, error: unknown): Ending {
  if (cancelledBy) return { status: 'cancelled', cause: cancelledBy, text: '' }
  return { status: 'failed', error: { code: codeOf(error) ?? 'FAILED', message: messageOf(error) }, text: '' }
}
