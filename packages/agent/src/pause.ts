import { SluiceError, type ToolCall, textOf, type UserMessage } from '@sluice/core'
import { scopeChain } from '@sluice/core/internal'
import type { Agent, SessionEvent, SessionEvents } from '@sluice/session'
import { RUN_CODE } from '@sluice/tools'
import { type RunState, wasAllowed } from '@sluice/tools/internal'

// What a conversation's log says of a turn that stopped at a run, and how the next turn takes its place.

const MAX_TASK_CHARS = 200

declare module '@sluice/session' {
  interface SessionEvents {
    /** The model's first open call is in this run. If no call or result follows, the next turn goes on from here. */
    'turn/run': {
      runId: string
      preset?: string
      /** The turn's contract. */
      offered: string[]
      /** The `seq` at which the turn began, or the first of the turns that it continues. */
      since: number
      /** Messages from the reply's earlier results, which may follow only the last result. */
      contexts: UserMessage[]
    }
  }
}

export type Pause = SessionEvents['turn/run']

/** Where the conversation waits, if it does. A host that died in mid-run leaves it there too. */
export function findPause(events: readonly SessionEvent[]): Pause | undefined {
  const last = events.findLast(({ type }) => type === 'turn/run' || type === 'tool/call' || type === 'tool/result')
  return last?.type === 'turn/run' ? last.data : undefined
}

/** The calls of the model's last reply, and those of them that have no result. */
export function lastCalls(events: readonly SessionEvent[]): { all: ToolCall[]; open: ToolCall[] } {
  const reply = events.findLast((event) => event.type === 'assistant/message')
  const all = reply?.data.content.filter((block) => block.type === 'tool-call') ?? []
  const done = new Set(
    events.slice(reply?.seq).flatMap(({ type, data }) => (type === 'tool/result' ? data.callId : [])),
  )
  return { all, open: all.filter(({ id }) => !done.has(id)) }
}

/** The start of the message that the turn answers. */
export function taskOf(events: readonly SessionEvent[], since: number): string {
  const message = events.slice(since).find((event) => event.type === 'user/message')
  return textOf(message?.data.content ?? []).slice(0, MAX_TASK_CHARS)
}

export function presetOfAgent(agent: Agent): string | undefined {
  return scopeChain(agent)
    .map((key) => (key as { preset?: string } | undefined)?.preset)
    .find((preset) => typeof preset === 'string')
}

export function requireSamePreset(agent: Agent, { runId, preset }: Pause): void {
  if (presetOfAgent(agent) === preset) return
  const under = preset === undefined ? 'no preset' : `the preset ${preset}`
  const problem = `This conversation waits at run ${runId}, which began under ${under}.`
  throw new SluiceError(`${problem} Continue it under the same.`, 'BAD_USAGE')
}

/** Tells the gate what it knew of the turn's direct calls: the answers, and what `count` has counted. */
export function restoreGate(run: RunState, events: readonly SessionEvent[]): void {
  const names = new Map<string, string>()
  for (const event of events) {
    const { type, data } = event
    if (type === 'tool/call' && data.name !== RUN_CODE) names.set(data.callId, data.name)
    const name = type === 'tool/result' && wasAllowed('ok', data.error?.code) && names.get(data.callId)
    if (name) run.history.add(name)
    run.answers.apply(event)
  }
}
