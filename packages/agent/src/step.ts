import type { ToolSchema } from '@sluice/core'
import { untilAborted } from '@sluice/core/internal'
import { renderPrompt } from '@sluice/system-prompt'
import type { ToolSet } from '@sluice/tools'
import { narrowToolSet } from '@sluice/tools/internal'
import type { ActiveTurn } from './active-turn.ts'
import { inGroups, type TurnContract } from './contract.ts'
import { loadModel, type Model } from './model/load.ts'

/** What one request is made of, besides the conversation. */
export interface Step {
  model: Model
  toolSet: ToolSet
  system: string
  tools: readonly ToolSchema[]
  mayCall: boolean
}

/** The model and the tools as they are now. */
export async function resolveTools({ agent, surroundings, signal }: ActiveTurn): Promise<[Model, ToolSet]> {
  signal.throwIfAborted()
  const model = await loadModel(surroundings.model(agent))
  const modelSelection = { provider: model.provider, name: model.name }
  return [model, await untilAborted(agent.ctx.tools.resolve({ agent, modelSelection, signal }), signal)]
}

/** Everything is read anew, so that a reload takes effect on the next step, within the turn's contract. */
export async function assembleStep(
  turn: ActiveTurn,
  contract: TurnContract,
  { mayCall }: Pick<Step, 'mayCall'>,
): Promise<Step> {
  const { agent, signal } = turn
  const [model, resolved] = await resolveTools(turn)
  // A tool that has joined a withheld group since the turn began is withheld too.
  const isWithheld = inGroups(turn.surroundings.groups(agent), contract.withheld)
  const toolSet = narrowToolSet(resolved, (name) => contract.permits(name) && !isWithheld(name), contract.rejection)
  const prompt = await untilAborted(agent.ctx.systemPrompt.assemble({ agent, toolSet }), signal)
  return { model, toolSet, system: renderPrompt(prompt), tools: prompt.tools, mayCall }
}
