import { randomUUID } from 'node:crypto'
import { createRequire } from 'node:module'
import { agentId } from './agent-id.ts'
import { buildEvent, type Extras } from './build-event.ts'
import type { Envelope, EventType, Fields, OpeningType, Sink, TraceEvent } from './events.ts'
import { CLOSING, FORMAT_VERSION } from './events.ts'
import { openAgents } from './exit.ts'
import { fail, messageOf, once, type Warn, warn } from './failures.ts'
import { newSpanId, newTraceId, nextOrder, type Place, surroundingPlace } from './surroundings.ts'
import { publish } from './tracing.ts'

const MAX_OPEN = 10_000
const { version: SLUICE_VERSION } = createRequire(import.meta.url)('../package.json') as { version: string }

export interface TrackerOptions {
  framework?: string | undefined
  frameworkVersion?: string | undefined
  /** The most characters in one text. An event holds 16 times as many. */
  fieldLimit?: number | undefined
  /** By default, events go to every open trace. */
  write?: Sink['write']
  warn?: Warn
}

/** `parent` is the key of a run, which may be unknown. `time` is when it happened, as `Date.now()` gives it. */
export type Details = Fields & { parent?: string | undefined; time?: number; extras?: Extras | undefined }

type Position = Pick<Envelope, 'session_id' | 'agent_id' | 'trace_id' | 'span_id' | 'parent_span_id'>

interface Run {
  readonly place: Place
  /** The agent that it ends with. */
  readonly owner: Run | undefined
  /** Absent for a link, which has no span of its own. */
  readonly startedAt?: number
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

  constructor(options: TrackerOptions = {}) {
    const tell = options.warn ?? warn
    this.#options = options
    this.#warnOfOrphan = once(tell)
    this.#warnOfOverflow = once(tell)
    this.#warnOfFailure = once(tell)
  }

  /** Where a run is in its trace, for as long as it is open. */
  placeOf(key: string | undefined): Place | undefined {
    return this.#find(key)?.place
  }

  /** `sessionId` counts only for an agent that has no parent and is in no scope. */
  startAgent(key: string, name: unknown, details: Details & { sessionId?: string } = {}): void {
    if (this.#runs.has(key)) return
    const parent = this.placeOf(details.parent) ?? surroundingPlace()
    const root = parent ?? { sessionId: details.sessionId ?? randomUUID(), traceId: newTraceId(), order: 0 }
    const position = { ...under(root), agent_id: agentId(name) }
    const place = this.#begin('agent_start', position, { ...details, parent_id: parent?.opening?.agent_id })
    if (!place) return
    const cancel = (): void => this.end(key, { status: 'cancelled' })
    openAgents.add(cancel)
    this.#add(key, { place, owner: undefined, startedAt: details.time ?? Date.now(), members: new Set(), cancel })
  }

  /** Whatever the agent left open ends as cancelled. Its child agents go on. */
  endAgent(key: string, details?: Details): void {
    this.end(key, details)
  }

  /** Makes a run that has no span of its own stand for its parent. */
  link(key: string, parentKey?: string): void {
    const parent = this.#find(parentKey)
    const place = parent?.place ?? surroundingPlace()
    if (place && !this.#runs.has(key)) this.#add(key, { place, owner: agentOf(parent) })
  }

  /** Opens the span of a model request, a tool call, a hook or a wait. */
  start(type: Exclude<OpeningType, 'agent_start'>, key: string, details: Details = {}): void {
    if (this.#runs.has(key)) return
    const parent = this.#find(details.parent)
    const around = parent?.place ?? this.#orphanage(type)
    const place = around && this.#begin(type, under(around), details)
    if (place) this.#add(key, { place, owner: agentOf(parent), startedAt: details.time ?? Date.now() })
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
    if (!opening || run.startedAt === undefined) return
    const { error, status = error === undefined ? 'ok' : 'failed' } = details
    if (run.members && status === 'failed') this.#write('error', under(run.place), { error })
    const duration_ms = details.duration_ms ?? (details.time ?? Date.now()) - run.startedAt
    this.#write(CLOSING[opening.type as OpeningType], opening, { ...details, status, duration_ms }, opening)
  }

  /** Writes one event that stands alone, under the run `key`, or else under its parent or the scope. */
  emit(type: EventType, key: string | undefined, details: Details = {}): void {
    const around = this.placeOf(key) ?? this.placeOf(details.parent) ?? this.#orphanage(type)
    const isClosing = Object.values<string>(CLOSING).includes(type)
    if (around) this.#write(type, under(around), isClosing ? { duration_ms: 0, ...details } : details)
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

  #begin(type: OpeningType, position: Position, details: Details): Place | undefined {
    const opening = this.#write(type, position, details)
    return opening && { sessionId: position.session_id, traceId: position.trace_id, order: nextOrder(), opening }
  }

  #write(type: EventType, position: Position, details: Details, opening?: TraceEvent): TraceEvent | undefined {
    const { framework, frameworkVersion, write = publish } = this.#options
    const envelope: Envelope = {
      v: FORMAT_VERSION,
      timestamp: timestamp(details.time),
      type,
      session_id: position.session_id,
      agent_id: position.agent_id,
      trace_id: position.trace_id,
      span_id: position.span_id,
      parent_span_id: position.parent_span_id,
      framework,
      framework_version: frameworkVersion,
      sluice_version: SLUICE_VERSION,
    }
    let event: TraceEvent | undefined
    try {
      event = buildEvent(envelope, { fields: details, opening, extras: details.extras }, this.#options)
      write(event, opening)
    } catch (error) {
      fail(`A ${type} event could not be traced: ${messageOf(error)}`, this.#warnOfFailure)
    }
    return event
  }
}

function agentOf(run: Run | undefined): Run | undefined {
  return run?.members ? run : run?.owner
}

function under({ sessionId, traceId, opening }: Place): Position {
  return {
    session_id: sessionId,
    agent_id: opening?.agent_id ?? 'main',
    trace_id: traceId,
    span_id: newSpanId(),
    parent_span_id: opening?.span_id,
  }
}

const clock = { ms: 0, text: '' }

/** Many events share a millisecond, and formatting a date is slow. */
function timestamp(ms = Date.now()): string {
  if (ms !== clock.ms) Object.assign(clock, { ms, text: new Date(ms).toISOString() })
  return clock.text
}
