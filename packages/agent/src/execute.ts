import { type ToolCall, textContent } from '@sluice/core'
import { RUN_CODE, type ToolSet } from '@sluice/tools'
import type { ActiveTurn } from './active-turn.ts'
import { ASK_USER } from './control-tools.ts'

/** What came of one reply's calls. */
export interface Executed {
  /** The tools that were called, directly or from a program. */
  called: ReadonlySet<string>
  concludesTurn: boolean
  /** What `ask_user` asked. */
  question?: string | undefined
}

const NOTHING: Executed = { called: new Set(), concludesTurn: false }

/** Takes the calls to the gate, which logs each with its result. */
export async function executeCalls(turn: ActiveTurn, calls: ToolCall[], toolSet: ToolSet): Promise<Executed> {
  if (!calls.length) return NOTHING
  const { agent, session, signal } = turn
  const called = new Set<string>()
  const questions: string[] = []
  const stopListening = agent.ctx.on('tools/result', ({ name, arguments: args, agent: caller }, { isError }) => {
    if (caller !== agent || name === RUN_CODE) return
    called.add(name)
    if (name === ASK_USER && !isError) questions.push((args as { question: string }).question)
  })
  try {
    const results = (await agent.ctx.tools.execute({ calls, signal, agent, toolSet })).results.map(
      ({ result }) => result,
    )
    // After all the results, because providers allow nothing between a call and its result.
    for (const message of results.flatMap((result) => result.additionalContexts ?? [])) {
      session.append('user/message', { ...message, source: message.source ?? 'tool' })
    }
    const concludesTurn = results.some((result) => result.concludesTurn)
    return { called, concludesTurn, question: questions.length ? questions.join('\n') : undefined }
  } finally {
    stopListening()
  }
}

/** Gives each call a result without running it. */
export function refuseCalls({ session }: ActiveTurn, calls: ToolCall[], reason: string): Executed {
  for (const { id: callId, name, arguments: args } of calls) {
    const error = { name: 'AbortError', code: 'ABORTED_BEFORE_DISPATCH' }
    session.append('tool/call', { callId, name, arguments: args })
    session.append('tool/result', { callId, isError: true, error, content: textContent(`This did not run. ${reason}`) })
  }
  return NOTHING
}
