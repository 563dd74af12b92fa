import { randomUUID } from 'node:crypto'
import { isSameCall, type RecordedAnswer, type WaitingCall } from '@sluice/approval/internal'
import { textContent } from '@sluice/core'
import { codeOf, stringifyJson } from '@sluice/core/internal'
import type { Agent, Session, Sessions } from '@sluice/session'
import { recordEnd } from './attempt.ts'
import type { CallQuestion, RunResult } from './events.ts'
import { History } from './history.ts'
import { reportWaiting } from './report.ts'

const REPORT_BYTES = 8000

/**
 * A run with no program, which puts an agent's direct calls before a person. The agent makes the calls itself, in its
 * own log, so this has only the questions and their answers.
 */
export class HeldCalls {
  readonly #session: Session
  readonly #history: History

  private constructor(session: Session) {
    this.#session = session
    this.#history = new History(session.header.id, session.snapshotEvents())
  }

  static create(sessions: Sessions, origin: { agent: Agent; owner: string; description: string }): HeldCalls {
    const { agent, owner, description } = origin
    const session = sessions.create(randomUUID(), { kind: 'run', owner, user: agent.session.user, title: description })
    session.append('run/requested', { arguments: stringifyJson({ description }), dryRun: false, agentId: agent.id })
    return new HeldCalls(session)
  }

  /** Gives nothing if the run was pruned. Nobody can change an answer until it is closed. */
  static async open(sessions: Sessions, runId: string): Promise<HeldCalls | undefined> {
    try {
      return new HeldCalls(await sessions.open(runId))
    } catch (error) {
      if (codeOf(error) === 'SESSION_NOT_FOUND') return undefined
      throw error
    }
  }

  get runId(): string {
    return this.#history.runId
  }

  get stop(): RecordedAnswer | undefined {
    return this.#history.answers.stop
  }

  answered(): [CallQuestion, RecordedAnswer][] {
    return this.#questions().flatMap((question) => {
      const answer = this.#history.answers.answerTo(question.id)
      return answer ? [[question, answer]] : []
    })
  }

  /** Takes it out of the inbox, so that a crash in mid-call leaves no question that looks open. */
  resume(): Promise<void> {
    this.#session.append('run/resumed', {})
    this.#session.setStatus('running')
    return this.#session.flush()
  }

  /** A call that was asked about before keeps its question's id, which a person may be looking at. */
  waitFor(calls: (WaitingCall & { call: number })[]): RunResult {
    const known = new Map(this.#questions().map((question) => [question.call, question]))
    const answered = new Set(this.answered().map(([{ id }]) => id))
    const questions = calls.map((call): CallQuestion => {
      const asked = known.get(call.call)
      return { ...call, id: asked && isSameCall(asked, call) && !answered.has(asked.id) ? asked.id : randomUUID() }
    })
    this.#session.append('run/asked', { questions })
    return recordEnd(this.#session, reportWaiting(this.runId, questions, { logs: [], calls: [] }, REPORT_BYTES)).result
  }

  end(): void {
    const content = textContent(`Its calls went back to conversation ${this.#history.agentId}, which has the results.`)
    recordEnd(this.#session, { result: { runId: this.runId, status: 'ok', logs: [], calls: [] }, content })
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.#session.close()
  }

  #questions(): CallQuestion[] {
    return this.#history.open.filter((question) => question.kind !== 'plan')
  }
}
