import { AsyncResource } from 'node:async_hooks'
import { type JsonValue, type ToolSchema, textOf } from '@sluice/core'
import { fitText, isJsonObject, MAX_NESTING, messageOf, type ScopedEvents, snapshotJson } from '@sluice/core/internal'
import type { Binding, BindingCall, BindingFunction, PtcRuntime } from '@sluice/ptc-runtime'
import type { DispatchStart } from '@sluice/runs'
import type { CallRecord, Journal } from '@sluice/runs/internal'
import type { CallOutcome, RunState, SubCalls, TransportContext } from '@sluice/tools/internal'
import { DispatchLog } from './dispatch-log.ts'
import { RecentResults } from './recent-results.ts'
import { SavedCalls } from './saved-calls.ts'

const CAPTION_BYTES = 2000

export interface BridgeOptions {
  runtime: PtcRuntime
  events: ScopedEvents
  maxParallel: number
  /** Names that a program may call besides those of its tool set. */
  unlisted: readonly string[]
  observe: ((schema: ToolSchema, value: unknown, account: string | undefined) => void) | undefined
}

/** Takes one program's calls to the gate, and brings back their values and what they add to the outer result. */
export class Bridge {
  readonly calls: CallRecord[] = []
  readonly results = new RecentResults()
  readonly #context: TransportContext
  readonly #options: BridgeOptions
  readonly #log: DispatchLog | undefined
  readonly #run: RunState
  readonly #journal: Journal | undefined
  readonly #saved: SavedCalls
  /** An engine outlives its runs, so a call that comes from it may be in another run's async context. */
  readonly #caller = new AsyncResource('SluiceProgram')
  #subCalls: SubCalls | undefined
  #count = 0
  #isClosed = false

  constructor(context: TransportContext, options: BridgeOptions, run: RunState) {
    this.#run = run
    this.#journal = run.journal
    this.#saved = new SavedCalls(context.toolSet.catalog, options.runtime, run.journal?.isDryRun === true)
    this.#context = context
    this.#options = options
    this.#log = run.session && new DispatchLog(run.session, options.events, context.toolSet.scope)
  }

  binding(): Binding {
    const functions: Record<string, BindingFunction> = Object.create(null)
    const bind =
      (name: string): BindingFunction =>
      (args, call) =>
        this.#caller.runInAsyncScope(this.#call, this, name, args, call)
    const { catalog } = this.#context.toolSet
    const { entries } = catalog
    for (const name of entries.keys()) functions[name] = bind(name)
    for (const name of this.#options.unlisted) Object.defineProperty(functions, name, { value: bind(name) })
    for (const name of this.#journal?.boundNames() ?? []) functions[name] ??= bind(name)
    const unavailable =
      catalog.unavailable && Object.fromEntries(catalog.unavailable.map(({ name, reason }) => [name, reason]))
    // A program that fails in the same step must leave no write cut off.
    const mayStartEarly = (name: string): boolean =>
      entries.get(name)?.isWrite === false && !this.#journal?.isWrite(name)
    return {
      global: 'tools',
      functions,
      errorClass: 'ToolCallError',
      programs: this.#saved.names,
      mayStartEarly,
      unavailable,
    }
  }

  /** Aborts what is in flight, and resolves once every call is logged. */
  close(): Promise<void> | undefined {
    this.#isClosed = true
    return this.#subCalls?.close()
  }

  #call(name: string, rawArguments: unknown, call: BindingCall | undefined): Promise<JsonValue> {
    return new Promise((resolve, reject) => {
      const fail = (message: string, details: object): void =>
        reject(Object.assign(new Error(message), { name: 'ToolCallError', toolName: name }, details))
      const dropped = (): void =>
        fail(`${name} was abandoned: its run ended before it started.`, { code: 'ABORTED_BEFORE_DISPATCH' })
      if (this.#isClosed) return dropped()

      let args: JsonValue = null
      let unreadable: string | undefined
      try {
        args = snapshotJson(rawArguments, MAX_NESTING)
      } catch (error) {
        unreadable = messageOf(error)
        // A journal counts on every call having a number, and on results that come in order.
        if (!this.#journal) return fail(`Invalid arguments for ${name}: ${unreadable}`, { code: 'INVALID_ARGS' })
      }

      const { rootCallId, callId: parentCallId, toolSet } = this.#context
      const number = ++this.#count
      const subCallId = `${parentCallId}:ptc:${number}`
      const dispatch: DispatchStart = { rootCallId, parentCallId, subCallId, name, arguments: args }
      if (call?.isReplayed && this.#journal) {
        this.calls.push(this.#journal.replayed(number, dispatch, toolSet.catalog))
        return resolve(null)
      }

      const journaled = this.#journal?.follow(number, dispatch, toolSet.catalog)
      this.#subCalls ??= this.#context.openSubCalls(this.#options.maxParallel, this.#run)
      this.#subCalls.submit({
        id: subCallId,
        name,
        arguments: args,
        unreadable,
        journal: journaled,
        started: () => this.#log?.start(dispatch),
        waiting: call?.holdDeadline,
        whenIdle: call?.whenIdle,
        dropped,
        settled: (fromGate, timing) => {
          const isSaved = this.#saved.has(name)
          const given = isSaved ? this.#saved.outcomeOf(name, fromGate) : fromGate
          const outcome = journaled?.settled(given) ?? given
          const { result, json, status } = outcome
          this.#absorb(dispatch, outcome)
          // A read that could not be made in a dry run gets a stand-in that cannot be passed on.
          const placeholder = outcome.arguments === undefined ? undefined : String(this.#journal?.plannedWrites.length)
          if (status === 'planned') call?.markPlanned({ placeholder })
          if (json !== undefined && !isSaved) call?.reuseJson(json)
          if (result.isError) fail(result.error?.message ?? `${name} failed.`, detailsOf(outcome))
          else resolve(isSaved ? this.#saved.valueOf(name, result.value ?? null) : (result.value ?? null))
          return journaled?.known ? undefined : this.#log?.end(dispatch, result, timing)
        },
      })
    })
  }

  #absorb({ name, arguments: given }: DispatchStart, outcome: CallOutcome): void {
    const { result, status, wrote, arguments: args = given } = outcome
    const context = this.#context
    this.calls.push({ name, arguments: args, status, wrote: wrote === true })

    if (result.content.some((block) => block.type === 'image')) {
      const images = result.content.filter((block) => block.type === 'image')
      context.addContext({
        role: 'user',
        source: 'ptc-mode',
        content: [
          { type: 'text', text: `From ${name}: ${fitText(captionOf(outcome), CAPTION_BYTES)}`.trimEnd() },
          ...images,
        ],
      })
    }
    for (const message of result.additionalContexts ?? []) context.addContext(message)
    if (status !== 'ok') return
    if (result.concludesTurn) context.concludeTurn()
    // What a saved program returns never leaves the guest.
    if (this.#saved.has(name)) return
    this.results.add(name, result.value ?? null)
    const { entries, account } = context.toolSet.catalog
    const schema = entries.get(name)?.schema
    if (schema) this.#options.observe?.(schema, result.value, account)
  }
}

/** The text that comes with an image. It is taken from the content, because a listener may have redacted that. */
function captionOf({ result: { content, value }, json }: CallOutcome): string {
  const text = textOf(content)
  if (text !== json) return text
  // An MCP result with no structure: its text, beside a list of its other blocks.
  const isWrapped = isJsonObject(value) && '_content' in value && 'value' in value && Object.keys(value).length === 2
  const inner = isWrapped ? value.value : value
  return inner === null ? '' : typeof inner === 'string' ? inner : text
}

/** What a program's `ToolCallError` has besides its message. Every write in doubt has one code, whatever cut it off. */
function detailsOf({ status, result: { error } }: CallOutcome): object {
  const code = status === 'in-doubt' ? 'OUTCOME_UNKNOWN' : error?.info.code
  return {
    code,
    ...(error?.data !== undefined && { data: error.data }),
    ...(error?.status && { status: error.status }),
  }
}
