import type { Turn, TurnOutcome, Usage } from '@sluice/agent'
import type {} from '@sluice/approval'
import type { Dispatch } from '@sluice/runs'
import type { Session, SessionEvent } from '@sluice/session'
import type { Context } from 'cordis'
import { Backlog } from './backlog.ts'
import type { TelemetryConfig } from './config.ts'
import { parsedIfJson } from './ending.ts'
import type { Fields, SpanLink } from './events.ts'
import { guard, type Warn } from './failures.ts'
import { hidingAdapters, surroundingPlace } from './surroundings.ts'
import { openTrace, publishAs } from './tracing.ts'
import { type Details, RunTracker } from './tracker.ts'

declare module '@sluice/session' {
  interface SessionEvents {
    /** Where an attempt at a run was traced, so that one in another process can link to it. */
    'trace/span': { trace_id: string; span_id: string }
  }
}

const RUN_CODE = 'run_code'

/** Traces Sluice's own turns and runs. */
export const Telemetry = {
  name: 'telemetry',
  async apply(ctx: Context, config: TelemetryConfig = {}): Promise<void> {
    const warn: Warn = (message) => ctx.logger.warn('%s', message)
    const owner = {}
    const tracing = await openTrace({ ...config, onWarning: warn }, owner)
    const tracker = new RunTracker({
      framework: 'sluice',
      write: publishAs(owner),
      warn,
      // Any run may have been started by a framework that hides content, and not every call can be traced back to one.
      get captureContent(): boolean {
        return !hidingAdapters.size
      },
    })
    // A session has one turn or one attempt at a time, so its id is the key of that agent.
    const follow = guard(
      'session/event',
      (session: Session, event: SessionEvent) => traceEvent(tracker, session, event),
      warn,
    )
    const backlog = new Backlog(follow)
    ctx.effect(() => () => {
      backlog.close()
      tracker.closeOpenAgents()
      return tracing.close()
    })

    ctx.on('session/event', (session, event) => backlog.add(session, event))
    ctx.on('agent/turn-start', (turn) => {
      const sessionId = keyOf(turn)
      tracker.startAgent(sessionId, turn.agent.id, {
        sessionId,
        user_id: userIdOf(turn.agent.session),
        input: textOf(turn.message),
        extras: { turn: turn.id },
      })
    })
    ctx.on('agent/turn-end', (turn, outcome) => tracker.endAgent(keyOf(turn), turnEnding(outcome)))
    ctx.on('agent/request-start', (turn, { id, model, provider }) => {
      tracker.start('model_request', id, { parent: keyOf(turn), request_id: id, model, provider })
    })
    ctx.on('agent/request-end', (turn, { id }, response) => {
      if (response.error === undefined) tracker.end(id, { usage: usageOf(response.usage) })
      else tracker.end(id, { error: response.error, status: turn.signal.aborted ? 'cancelled' : 'failed' })
    })
  },
}

/** It follows the log, so a call is traced as it is logged: after redaction, and not again in a replay. */
function traceEvent(tracker: RunTracker, session: Session, { type, data, time }: SessionEvent): void {
  const sessionId = session.header.id
  const key = (id: string): string => `${sessionId} ${id}`
  switch (type) {
    case 'run/requested':
    case 'run/resumed':
      return startAttempt(tracker, session, type === 'run/resumed')
    case 'run/asked':
      for (const { id, ...question } of data.questions) {
        const calls = question.kind === 'plan' ? question.writes : [question]
        const tool_name = [...new Set(calls.map(({ name }) => name))].join(', ')
        const input =
          question.kind === 'plan' ? calls.map(({ name, arguments: args }) => ({ name, arguments: args })) : undefined
        const details = { tool_name, input, request_id: id, extras: { paused: true } }
        if (tracker.placeOf(sessionId)) tracker.emit('human_wait', sessionId, details)
      }
      return
    case 'run/ended': {
      const { status, error } = data.result
      const ending = { error: error?.message, status: error?.kind === 'abort' ? 'cancelled' : undefined } as const
      return tracker.endAgent(sessionId, { ...ending, extras: { outcome: status } })
    }
    case 'tool/call': {
      const call = { tool_name: data.name, tool_call_id: data.callId, input: parsedIfJson(data.arguments) }
      return tracker.start('tool_use', key(data.callId), { ...call, parent: sessionId })
    }
    case 'tool/result':
      return tracker.end(key(data.callId), callEnding(data))
    case 'tool/ptc-dispatch-start': {
      const { name, subCallId, parentCallId, arguments: input } = data
      const call = { parent: key(parentCallId), tool_name: name, tool_call_id: subCallId, input, time }
      return tracker.start('tool_use', key(subCallId), call)
    }
    case 'tool/ptc-dispatch':
      return tracker.end(key(data.subCallId), { ...callEnding(data), time })
    case 'approval/asked': {
      const { id, callId, name, reason, arguments: input } = data
      const question = { request_id: id, tool_name: name, tool_call_id: callId, input, extras: { reason } }
      // The consent to an install belongs to no call.
      const parent = [key(callId), sessionId].find((owner) => tracker.placeOf(owner))
      if (parent) tracker.start('human_wait', key(id), { ...question, parent })
      return
    }
    case 'approval/decided': {
      const { id, callId, outcome } = data
      const answer = { output: outcome, extras: { outcome } }
      if (tracker.placeOf(key(id))) return tracker.end(key(id), answer)
      // The answer was recorded while the run was paused.
      const call = tracker.placeOf(key(callId))?.opening
      const question = { request_id: id, tool_name: call?.tool_name, tool_call_id: callId }
      if (call) tracker.emit('human_input', key(callId), { ...question, ...answer })
    }
  }
}

/** A later attempt links to the first that was traced. */
function startAttempt(tracker: RunTracker, session: Session, isResumed: boolean): void {
  const sessionId = session.header.id
  const first: SpanLink | undefined = session.snapshotEvents().find((event) => event.type === 'trace/span')?.data
  if (!isResumed && surroundingPlace()?.opening?.tool_name === RUN_CODE) {
    // Another framework's call to `run_code` is this very run, and is not shown twice.
    tracker.link(sessionId, undefined, userIdOf(session))
    tracker.link(`${sessionId} ${sessionId}`, sessionId)
  } else tracker.startAgent(sessionId, 'program', { sessionId, user_id: userIdOf(session), links: first && [first] })
  const opening = tracker.placeOf(sessionId)?.opening
  if (opening && !first) session.append('trace/span', { trace_id: opening.trace_id, span_id: opening.span_id })
}

/** Only the id, since other claims may be personal. The local user has none. */
function userIdOf(session: Session): string | undefined {
  return session.snapshotEvents()[0]?.type === 'session/user' ? session.user.id : undefined
}

function keyOf({ agent }: Turn): string {
  return agent.session.header.id
}

function callEnding(result: Pick<Dispatch, 'isError' | 'content' | 'error'>): Details {
  const output = textOf(result)
  if (!result.isError) return { output }
  if (result.error?.code === 'PAUSED') return { output, status: 'cancelled', extras: { paused: true } }
  return { output, error: output, status: result.error?.name === 'AbortError' ? 'cancelled' : 'failed' }
}

function turnEnding(outcome: TurnOutcome): Details {
  return {
    output: outcome.text,
    usage: usageOf(outcome.usage),
    status: outcome.status === 'cancelled' ? 'cancelled' : undefined,
    error: outcome.status === 'failed' ? outcome.error.message : undefined,
    extras: { outcome: outcome.status },
  }
}

function usageOf({ inputTokens, outputTokens, cachedInputTokens }: Usage): Fields['usage'] {
  return { input_tokens: inputTokens, output_tokens: outputTokens, cached_input_tokens: cachedInputTokens }
}

function textOf({ content }: Pick<Dispatch, 'content'>): string {
  if (content.length === 1 && content[0]?.type === 'text') return content[0].text
  return content.map((block) => (block.type === 'text' ? block.text : `[${block.mimeType}]`)).join('\n')
}
