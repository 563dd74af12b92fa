import type { ModelAgent, TurnOutcome } from '@sluice/agent'
import { SluiceError } from '@sluice/core'
import { onAbort, stringifyJson } from '@sluice/core/internal'
import type { Sluice, SluiceOptions } from 'sluice'
import { answerApprovals } from '../approvals.ts'
import { ExitCode } from '../exit-codes.ts'
import { divertCtrlC, interrupted } from '../interrupts.ts'
import { continueCommand, showHowToAnswer, showRequests } from '../run-output.ts'
import { isInteractive, printJson, printNote } from '../terminal.ts'
import { type GlobalOptions, withSluice } from '../with-sluice.ts'
import { MessageReader, readTask } from './input.ts'
import { View } from './view.ts'

export interface AgentFlags extends GlobalOptions {
  preset?: string
  session?: string
  yes?: boolean
  pauseForApproval?: boolean
  web?: boolean
  quiet?: boolean
}

/** Agents are loaded only for a config that has a key of theirs. */
const withAgents = (options: SluiceOptions): SluiceOptions => ({ agent: {}, ...options })

const GO_ON = 'Go on.'

type Send = (message: string) => Promise<TurnOutcome>

export async function chat(given: string | undefined, flags: AgentFlags): Promise<number> {
  const task = given === '-' ? await readTask() : given
  return withSluice(flags, (sluice, { store }) => runAgent(sluice, task, suitedTo(store, flags)), withAgents)
}

/** A pause would end with this process. */
function suitedTo(store: SluiceOptions['store'], flags: AgentFlags): AgentFlags {
  if (store !== 'memory') return flags
  if (!flags.pauseForApproval) return { ...flags, pauseForApproval: false }
  throw new SluiceError('`store: memory` cannot keep a turn for an answer. Use `store: sqlite`.', 'BAD_USAGE')
}

async function runAgent({ ctx }: Sluice, task: string | undefined, flags: AgentFlags): Promise<number> {
  const pause = flags.session === undefined ? undefined : await ctx.agents.pauseOf(flags.session)
  const scope = await ctx.presets.scope(flags.preset ?? pause?.preset)
  await ctx.agents.checkModel(scope)
  await using agent = await ctx.agents.create({ scope, sessionId: flags.session, title: task })
  const view = new View(agent, flags)
  answerApprovals(ctx, flags)

  const send: Send = async (message) => {
    const { pauseForApproval, web } = flags
    const turn = agent.send(message, { unattended: !isInteractive(), pauseForApproval, groups: { web } })
    const outcome = await turn.finally(onAbort(interrupted, () => agent.cancel('user')))
    view.showOutcome(outcome)
    if (flags.json) printJson(stringifyJson({ sessionId: agent.id, ...outcome }))
    return outcome
  }
  const earlier = agent.session.deriveMessages().length
  if (flags.session) printNote(earlier ? `Continuing ${agent.id}, after ${earlier} messages.` : `Starting ${agent.id}.`)

  const outcome = await (task === undefined ? converse(agent, send, pause && GO_ON) : work(task, send))
  if (outcome?.status === 'paused') {
    const forApprovers = outcome.pending[0]?.approvers !== undefined
    printNote(`The turn is paused. Run ${outcome.runId} waits for ${forApprovers ? 'its approvers' : 'you'}:`, 'yellow')
    if (!flags.json) showRequests(outcome.pending)
    showHowToAnswer(outcome, flags, continueCommand(agent.id, flags))
  } else if (agent.session.deriveMessages().length) printNote(`To go on: sluice agent --session ${agent.id}`)
  return outcome ? exitCodeOf(outcome) : ExitCode.ok
}

/** One task. At a terminal, the agent's questions are answered on the spot. */
async function work(task: string, send: Send): Promise<TurnOutcome> {
  using reader = new MessageReader()
  let outcome = await send(task)
  while (outcome.status === 'input-needed' && isInteractive()) {
    const answer = await reader.next()
    if (answer === undefined) break
    outcome = await send(answer)
  }
  return outcome
}

/**
 * A turn for each line, or one for `fallback` if there is none. Without a terminal, the first turn that failed, or else
 * the last, decides the exit code.
 */
async function converse(agent: ModelAgent, send: Send, fallback: string | undefined): Promise<TurnOutcome | undefined> {
  using reader = new MessageReader()
  if (isInteractive()) printNote('Ctrl-C cancels a turn. Ctrl-D ends the chat.')
  let last: TurnOutcome | undefined
  for (let message = await reader.next(); message !== undefined; message = await reader.next()) {
    using _ = divertCtrlC(() => agent.cancel('user'))
    const outcome = await send(message)
    if (outcome.status === 'paused') return outcome
    if (last?.status !== 'failed') last = outcome
  }
  if (isInteractive() || interrupted.aborted) return undefined
  if (last) return last
  if (fallback) return send(fallback)
  throw new SluiceError('There is no task, and no terminal to chat on. Give one: sluice agent "TASK"', 'BAD_USAGE')
}

function exitCodeOf(outcome: TurnOutcome): number {
  if (outcome.status === 'completed') return ExitCode.ok
  if (outcome.status === 'input-needed' || outcome.status === 'paused') return ExitCode.paused
  return outcome.status === 'failed' && outcome.error.code === 'BAD_CONFIG' ? ExitCode.usage : ExitCode.failed
}
