import { randomUUID } from 'node:crypto'
import { isDeepStrictEqual } from 'node:util'
import { explainRefusal } from '@sluice/approval/internal'
import { type JsonObject, SluiceError, type ToolCall, type UserMessage } from '@sluice/core'
import { codeOf, isJsonObject } from '@sluice/core/internal'
import type { RunReport, RunResult } from '@sluice/runs'
import { HeldCalls, type RunMeta } from '@sluice/runs/internal'
import type { SessionEvent } from '@sluice/session'
import { accountIn, ownerOf } from '@sluice/session/internal'
import { RUN_CODE, type ToolSet } from '@sluice/tools'
import { conversationOf, PAUSED, type PendingCall, stampOfTool } from '@sluice/tools/internal'
import type { Context } from 'cordis'
import type { ActiveTurn } from './active-turn.ts'
import { lastCalls, type Pause, presetOfAgent, taskOf } from './pause.ts'
import { closeOpenCalls, refuseCalls } from './recovery.ts'

/**
 * Executes one reply's calls so that any of them can wait for a person. Each program is a durable run, and direct
 * calls leave their questions in one. Only this agent takes such a run further, so its rules always hold there.
 */
export class PausableCalls {
  /** What the results add to the conversation. */
  readonly contexts: UserMessage[]
  readonly #turn: ActiveTurn
  readonly #toolSet: ToolSet
  readonly #offered: readonly string[]
  readonly #owner: string
  readonly #pause: Pause | undefined

  /** With `pause`, the first call goes on from there. */
  constructor(turn: ActiveTurn, toolSet: ToolSet, offered: readonly string[], pause?: Pause) {
    this.#turn = turn
    this.#toolSet = toolSet
    this.#offered = offered
    this.#owner = ownerOf(accountIn(turn.session.header.owner), presetOfAgent(turn.agent))
    this.#pause = pause
    this.contexts = [...(pause?.contexts ?? [])]
  }

  /** Gives the run that waits, if one does. Its call and the later ones then have no result yet. */
  async execute(calls: readonly ToolCall[]): Promise<RunResult | undefined> {
    const turn = this.#turn
    const rest = [...calls]
    for (let pause = this.#pause; rest.length; pause = undefined) {
      const { stop } = turn.run.answers
      if (stop) return void refuseCalls(turn, rest, explainRefusal('rejected', stop))
      const end = rest.findIndex(programOf)
      const [first] = rest as [ToolCall]
      const taken = rest.splice(0, end < 0 ? Infinity : end || 1)
      const waiting = await (end === 0 ? this.#runProgram(first, pause) : this.#runDirectly(taken, pause))
      if (waiting) return waiting
    }
    return undefined
  }

  async #runProgram(call: ToolCall, pause: Pause | undefined): Promise<RunResult | undefined> {
    const { agent, session, signal, run } = this.#turn
    const runs = requireRuns(agent.ctx)
    const runId = pause?.runId ?? randomUUID()
    const request = {
      caller: agent.ctx,
      turn: { agent, toolSet: this.#toolSet, pausesOnlyForApprovers: run.pausesOnlyForApprovers },
      owner: this.#owner,
      user: agent.session.user,
      signal,
      conversation: conversationOf(session),
      onEvent: (event: SessionEvent) => this.#copy(event, runId, call.id),
    }

    if (!pause) {
      session.append('tool/call', { callId: call.id, name: call.name, arguments: call.arguments })
      this.#note(runId)
      // A run that the conversation does not know of could never be continued.
      await session.flush()
    }
    const report = await (pause
      ? runs.resume({ ...request, runId }).catch((error: unknown) => this.#giveUpIfGone(error))
      : runs.start({ ...request, arguments: programOf(call) as JsonObject, newRunId: runId }))
    const { status, error } = report.result
    if (status === 'paused') return report.result
    if (error && pause && (error.kind === 'held' || (await runs.show(runId)).pending.length)) {
      throw new SluiceError(`Run ${runId} could not go on, and still waits. ${error.message}`, 'NOT_RESUMED')
    }
    if (error?.kind === 'stopped') run.answers.stop = { id: runId, decision: 'deny', stop: true, expiresAt: 0 }
    this.#logResult(call, report)
    return undefined
  }

  /** The log then says what the call had done, as after a crash. */
  #giveUpIfGone(error: unknown): never {
    if (codeOf(error) === 'RUN_NOT_FOUND') closeOpenCalls(this.#turn.session, this.#toolSet.catalog)
    throw error
  }

  #logResult({ id: callId }: ToolCall, { result: { error, calls, logs }, content }: RunReport): void {
    const meta = { calls, ...(error && { failure: { error, logs } }) } as RunMeta
    const info = error && { error: { name: 'CodeRunFailedError', code: 'CODE_RUN_FAILED' } }
    this.#turn.session.append('tool/result', { callId, isError: error !== undefined, content, meta, ...info })
  }

  /** The conversation's log has a program's calls either way, for its readers and for `seen` after a restart. */
  #copy({ type, data }: SessionEvent, runId: string, callId: string): void {
    if (type !== 'tool/ptc-dispatch-start' && type !== 'tool/ptc-dispatch') return
    const ids = { rootCallId: callId, parentCallId: callId, subCallId: callId + data.subCallId.slice(runId.length) }
    this.#turn.session.append(type, { ...data, ...ids })
  }

  async #runDirectly(calls: ToolCall[], pause: Pause | undefined): Promise<RunResult | undefined> {
    const { agent, session, run, since } = this.#turn
    const { sessions } = agent.ctx
    const { all } = lastCalls(session.snapshotEvents())
    await using earlier = pause && (await HeldCalls.open(sessions, pause.runId))
    if (earlier?.stop) {
      run.answers.stop = earlier.stop
      return void refuseCalls(this.#turn, calls, explainRefusal('rejected', earlier.stop))
    }
    if (earlier) await this.#takeAnswers(earlier, all)

    const waiting = await this.#executeUntilAsked(calls)
    if (!waiting.length) return void earlier?.end()
    const description = taskOf(session.snapshotEvents(), since)
    await using held = earlier ?? HeldCalls.create(sessions, { agent, owner: this.#owner, description })
    this.#note(held.runId)
    return held.waitFor(
      waiting.map(({ callId, ...call }) => ({ ...call, call: all.findIndex(({ id }) => id === callId) + 1 })),
    )
  }

  /** An answer was given for a tool as it was then, on that server. */
  async #takeAnswers(held: HeldCalls, calls: ToolCall[]): Promise<void> {
    const { session, run } = this.#turn
    for (const [{ call, name, arguments: args, stamp }, answer] of held.answered()) {
      const entry = this.#toolSet.catalog.entries.get(name)
      if (answer.decision === 'approve' && !(entry && isDeepStrictEqual(stampOfTool(entry), stamp))) continue
      const callId = (calls[call - 1] as ToolCall).id
      const data = { ...answer, callId, name, others: [{ callId, name, arguments: args }] }
      session.append('approval/answered', data)
      run.answers.apply({ type: 'approval/answered', data })
    }
    await session.flush()
    await held.resume()
  }

  /** Gives the calls that wait for approval, if nobody was there to give it. */
  async #executeUntilAsked(calls: ToolCall[]): Promise<PendingCall[]> {
    const { agent, session, run } = this.#turn
    const paused = new AbortController()
    const signal = AbortSignal.any([this.#turn.signal, paused.signal])
    const unfinished = new Set(calls.map(({ id }) => id))
    let onResult: (() => void) | undefined
    let waiting: PendingCall[] = []
    const unsubscribe = session.subscribe(({ type, data }) => {
      if (type === 'tool/result' && unfinished.delete(data.callId)) onResult?.()
    })
    run.entrance = {
      async pause(together) {
        const asked = await together()
        // Earlier calls finish first, so that pausing cuts none in half.
        const isNext = (): boolean => unfinished.values().next().value === asked[0]?.callId
        while (!isNext() && !signal.aborted) await new Promise<void>((resolve) => (onResult = resolve))
        if (signal.aborted) return
        waiting = asked
        paused.abort(new SluiceError('it waits for a person.', PAUSED))
      },
    }
    try {
      const { results } = await agent.ctx.tools.execute({ calls, signal, agent, toolSet: this.#toolSet, run })
      this.contexts.push(...results.flatMap(({ result }) => result.additionalContexts ?? []))
      return waiting
    } finally {
      run.entrance = undefined
      unsubscribe()
    }
  }

  #note(runId: string): void {
    const { agent, session, since } = this.#turn
    const preset = presetOfAgent(agent)
    const setting = { ...(preset !== undefined && { preset }), offered: [...this.#offered], since }
    session.append('turn/run', { runId, ...setting, contexts: [...this.contexts] })
  }
}

function requireRuns(ctx: Context): Context['runs'] {
  const runs = ctx.get('runs')
  if (runs) return runs
  throw new SluiceError('A turn cannot pause for approval without durable runs. Mount Runs.', 'BAD_CONFIG')
}

/** Arguments that are no object go to the gate directly, which says what is wrong with them. */
function programOf({ name, arguments: text }: ToolCall): JsonObject | undefined {
  try {
    const args: unknown = name === RUN_CODE && JSON.parse(text)
    return isJsonObject(args) ? args : undefined
  } catch {
    return undefined
  }
}
