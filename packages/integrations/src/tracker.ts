import { randomUUID } from 'node:crypto'
import { createRequire } from 'node:module'
import { isDate } from 'node:util/types'
import { agentId } from './agent-id.ts'
import { buildEvent, type Extras, withoutContent } from './build-event.ts'
import type { Envelope, EventType, Fields, OpeningType, Sink, TraceEvent } from './events.ts'
import { CLOSING, FORMAT_VERSION } from './events.ts'
import { openAgents } from './exit.ts'
import { fail, isAbort, messageOf, once, type Warn, warn } from './failures.ts'
import { newSpanId, newTraceId, nextOrder, type Place, surroundingPlace } from './surroundings.ts'
import { publish } from './tracing.ts'

const MAX_OPEN = 10_000
const { version: SLUICE_VERSION } = createRequire(import.meta.url)('../package.json') as { version: string }

export interface TrackerOptions {
  framework?: string | undefined
  frameworkVersion?: string | undefined
  /** The most characters in one text. An event holds 16 times as many. */
  fieldLimit?: number | undefined
  /** The session of each agent that has no parent and is in no scope. By default each gets a new one. */
  sessionId?: string | undefined
  /** With `false`, events hold no input, no output and no text of an error. */
  captureContent?: boolean | undefined
  /** By default, events go to every open trace. */
  write?: Sink['write']
  warn?: Warn
}

export type Details = Fields & {
  /** The key of a run, which may be unknown. */
  parent?: string | undefined
  /** When it happened, as `Date.now()` gives it. */
  time?: number
  /** By default, that of the span above. */
  user_id?: string | undefined
  extras?: Extras | undefined
}

type Position = Pick<Envelope, 'session_id' | 'agent_id' | 'user_id' | 'trace_id' | 'span_id' | 'parent_span_id'> &
  Pick<Place, 'hidesContent'>

interface Run {
  readonly place: Place
  /** The agent that it ends with. */
  readonly owner: Run | undefined
  /** Absent for a link, which has no span of its own. */
  readonly span?: { position: Position; startedAt: number }
  /** For an agent: the keys of its spans and links. */
  readonly members?: Set<string>
  readonly cancel?: () => void
}

/** Maps a framework's run ids to sessions, agents and spans, and writes their events. */
export class RunTracker {
  readonly #runs = new Map<string, Run>()
  readonly #options: TrackerOptions
  readonly #warnOfOrphan: Warn
  readonly #warnOfOverflow: Warn
  readonly #warnOfFailure: Warn
  readonly #warnOfTime: Warn

  constructor(options: TrackerOptions = {}) {
    const tell = options.warn ?? warn
    this.#options = options
    this.#warnOfOrphan = once(tell)
    this.#warnOfOverflow = once(tell)
    this.#warnOfFailure = once(tell)
    this.#warnOfTime = once(tell)
  }

  /** Where a run is in its trace, for as long as it is open. */
  placeOf(key: string | undefined): Place | undefined {
    return this.#find(key)?.place
  }

  /** `sessionId` counts only for an agent that has no parent and is in no scope. */
  startAgent(key: string, name: unknown, details: Details & { sessionId?: string } = {}): void {
    if (this.#runs.has(key)) return
    const parent = this.placeOf(details.parent) ?? surroundingPlace()
    const { sessionId = this.#options.sessionId ?? randomUUID() } = details
    const root = parent ?? { sessionId, traceId: newTraceId(), order: 0 }
    const position = { ...this.#under(root, details), agent_id: agentId(name) }
    const begun = this.#begin('agent_start', position, { ...details, parent_id: parent?.opening?.agent_id })
    if (!begun) return
    const cancel = (): void => this.end(key, { status: 'cancelled' })
    openAgents.add(cancel)
    this.#add(key, { ...begun, owner: undefined, members: new Set(), cancel })
  }

  /** Whatever the agent left open ends as cancelled. Its child agents go on. */
  endAgent(key: string, details?: Details): void {
    this.end(key, details)
  }

  /** Makes a run that has no span of its own stand for its parent. What follows under it is for `userId`, if given. */
  link(key: string, parentKey?: string, /** @internal */ userId?: string): void {
    const parent = this.#find(parentKey)
    const around = parent?.place ?? surroundingPlace()
    const place = around && userId !== undefined ? { ...around, userId } : around
    if (place && !this.#runs.has(key)) this.#add(key, { place, owner: agentOf(parent) })
  }

  /** Opens the span of a model request, a tool call, a hook or a wait. */
  start(type: Exclude<OpeningType, 'agent_start'>, key: string, details: Details = {}): void {
    if (this.#runs.has(key)) return
    const parent = this.#find(details.parent)
    const around = parent?.place ?? this.#orphanage(type)
    const begun = around && this.#begin(type, this.#under(around, details), details)
    if (begun) this.#add(key, { ...begun, owner: agentOf(parent) })
  }

  /** Ends an agent, a span or a link. A key that is not open is ignored. */
  end(key: string, details: Details = {}): void {
    const run = this.#runs.get(key)
    if (!run) return
    this.#runs.delete(key)
    run.owner?.members?.delete(key)
    if (run.cancel) openAgents.delete(run.cancel)
    if (run.members) for (const member of [...run.members].reverse()) this.end(member, { status: 'cancelled' })

    const { opening } = run.place
    if (!opening || !run.span) return
    const { error, status = error === undefined ? 'ok' : 'failed' } = details
    const time = this.#timeOf(details)
    if (run.members && status === 'failed') this.#write('error', this.#under(run.place), time, { error })
    const ending = { ...details, status, duration_ms: durationIn(details) ?? time - run.span.startedAt }
    this.#write(CLOSING[opening.type as OpeningType], run.span.position, time, ending, opening)
  }

  /** Writes one event that stands alone, under the run `key`, or else under its parent or the scope. */
  emit(type: EventType, key: string | undefined, details: Details = {}): void {
    const around = this.placeOf(key) ?? this.placeOf(details.parent) ?? this.#orphanage(type)
    if (!around) return
    const isClosing = Object.values<string>(CLOSING).includes(type)
    const fields = isClosing ? { ...details, duration_ms: durationIn(details) ?? 0 } : details
    this.#write(type, this.#under(around, details), this.#timeOf(details), fields)
  }

  /** Ends everything as cancelled, children first. */
  closeOpenAgents(): void {
    for (const key of [...this.#runs.keys()].reverse()) this.end(key, { status: 'cancelled' })
  }

  #find(key: string | undefined): Run | undefined {
    return key === undefined ? undefined : this.#runs.get(key)
  }

  #orphanage(type: EventType): Place | undefined {
    const place = surroundingPlace()
    if (!place) this.#warnOfOrphan(`A ${type} event belongs to no agent, and is dropped. Wrap the call in agent().`)
    return place
  }

  #add(key: string, run: Run): void {
    this.#runs.set(key, run)
    run.owner?.members?.add(key)
    if (this.#runs.size <= MAX_OPEN) return
    this.#warnOfOverflow(`More than ${MAX_OPEN} runs are open, so the oldest are traced as cancelled.`)
    this.end(this.#runs.keys().next().value as string, { status: 'cancelled' })
  }

  #under({ sessionId, traceId, opening, userId, hidesContent }: Place, details?: Details): Position {
    return {
      session_id: sessionId,
      agent_id: opening?.agent_id ?? 'main',
      user_id: details?.user_id ?? userId,
      trace_id: traceId,
      span_id: newSpanId(),
      parent_span_id: opening?.span_id,
      hidesContent: hidesContent || this.#options.captureContent === false,
    }
  }

  #timeOf({ time = Date.now() }: Details): number {
    const isDateLike = typeof time === 'number' || typeof time === 'string' || isDate(time)
    const ms = isDateLike ? new Date(time).getTime() : NaN
    if (!Number.isNaN(ms)) return ms
    fail("An event's time is not valid, so the present is used. Give it as Date.now() does.", this.#warnOfTime)
    return Date.now()
  }

  #begin(type: OpeningType, position: Position, details: Details): Pick<Run, 'place' | 'span'> | undefined {
    const { session_id: sessionId, trace_id: traceId, user_id: userId, hidesContent } = position
    const startedAt = this.#timeOf(details)
    const opening = this.#write(type, position, startedAt, details)
    if (!opening) return undefined
    const place = { sessionId, traceId, order: nextOrder(), opening, userId, hidesContent }
    return { place, span: { position, startedAt } }
  }

  #write(type: EventType, at: Position, time: number, details: Details, opening?: TraceEvent): TraceEvent | undefined {
    const { framework, frameworkVersion, fieldLimit, write = publish } = this.#options
    const envelope: Envelope = {
      v: FORMAT_VERSION,
      timestamp: timestamp(time),
      type,
      session_id: at.session_id,
      agent_id: at.agent_id,
      trace_id: at.trace_id,
      span_id: at.span_id,
      parent_span_id: at.parent_span_id,
      framework,
      framework_version: frameworkVersion,
      sluice_version: SLUICE_VERSION,
    }
    if (at.user_id !== undefined) envelope.user_id = at.user_id
    let event: TraceEvent | undefined
    try {
      const fields = at.hidesContent ? { ...details, input: undefined, output: undefined } : details
      const whole = buildEvent(envelope, { fields, opening, extras: details.extras }, fieldLimit)
      event = at.hidesContent ? withoutContent(whole) : whole
      write(event, opening)
    } catch (error) {
      if (isAbort(error)) throw error
      fail(`A ${type} event could not be traced: ${messageOf(error)}`, this.#warnOfFailure)
    }
    return event
  }
}

function agentOf(run: Run | undefined): Run | undefined {
  return run?.members ? run : run?.owner
}

function durationIn({ duration_ms, extras }: Details): number | undefined {
  return duration_ms ?? (extras?.duration_ms as number | undefined)
}

const clock = { ms: 0, text: '' }

/** Many events share a millisecond, and formatting a date is slow. */
function timestamp(ms: number): string {
  if (ms !== clock.ms) Object.assign(clock, { ms, text: new Date(ms).toISOString() })
  return clock.text
}
