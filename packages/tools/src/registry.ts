import { Grants } from '@sluice/approval/internal'
import { type ScopeKey, scopeOf, type ToolCall, type ToolSchema } from '@sluice/core'
import { messageOf, optionalService, Providers, ScopedEvents, untilAborted } from '@sluice/core/internal'
import { compileRules, PolicyConfig, type PolicyRules } from '@sluice/policy/internal'
import type { Agent, UserInput } from '@sluice/session'
import { accountOf, LOCAL } from '@sluice/session/internal'
import type { AssembleRequest, PromptSection } from '@sluice/system-prompt'
import { type Context, Service } from 'cordis'
import { z } from 'zod'
import type { Gate } from './batch.ts'
import { type CallResult, runDirectCalls } from './direct-calls.ts'
import { createEntry, followGetters, hasGetters, type ToolEntry } from './entry.ts'
import type { ToolExecutor } from './executor.ts'
import type { HotReload } from './hot-reload.ts'
import { compileRestriction, type Layer, Layers } from './layers.ts'
import { prepareFor, withUnavailable } from './personal.ts'
import { RunState } from './run-state.ts'
import { describeSources, retryWanted, wantedBy } from './sources.ts'
import type { RegisterOptions, Tool, ToolRequest } from './tool.ts'
import { createCatalog, type ToolSet, type UnavailableSource, unknownTool } from './tool-set.ts'

declare module 'cordis' {
  interface Context {
    tools: ToolRegistry
  }
}

export const RUN_CODE = 'run_code'

export interface ExecuteRequest {
  calls: readonly ToolCall[]
  signal: AbortSignal
  agent?: Agent
  /** The snapshot that the model was shown. Without one, the tools are resolved now. */
  toolSet?: ToolSet
  /** @internal The run that the calls belong to. By default they are a run of their own. */
  run?: RunState
}

const Config = z
  .object({ policy: PolicyConfig, maxParallelSubCalls: z.number().int().positive().default(16) })
  .prefault({})

/** Holds the tools of every scope, and is the only way to call one. Each registration ends with its context. */
export class ToolRegistry extends Service {
  static readonly inject = ['systemPrompt']
  static readonly Config = Config

  /** How many calls may overlap, unless an executor sets its own limit. */
  readonly maxParallelSubCalls: number

  private readonly layers = new Layers()
  private readonly executors: Providers<ToolExecutor>
  private readonly transports = new WeakMap<Tool, ToolEntry>()
  /** One for each tool that has getters. */
  private readonly rereads = new Set<() => void>()
  private readonly gate: Gate
  private readonly hotReload: HotReload | undefined

  constructor(ctx: Context, config?: z.input<typeof Config>) {
    super(ctx, 'tools')
    const { policy, maxParallelSubCalls } = Config.parse(config)
    this.maxParallelSubCalls = maxParallelSubCalls
    this.executors = new Providers(ctx, Symbol('executor'))
    const sessions = optionalService(ctx, 'sessions')
    this.gate = {
      events: new ScopedEvents(ctx),
      grants: new Grants(() => sessions()?.records),
      policy: (scope) => (this.followsPolicyChanges(scope) ? this.layers.view(scope).policy : undefined),
      isRemoved: (entry) => entry.removed,
      approval: () => ctx.get('approval'),
    }
    this.hotReload = ctx.get('hotReload')
    this.layers.own(undefined).policies.push(compileRules(policy))
    ctx.systemPrompt.toolSource((request) => this.offer(request))
  }

  /** Adds a tool. It shadows one of the same name in an enclosing scope. */
  register(tool: Tool, options: RegisterOptions = {}): () => void {
    const { when, trusted, user } = options
    const entry = this.createEntry(tool, { when, trusted })
    const { name } = entry.schema
    if (name === RUN_CODE) throw new Error(`The name ${RUN_CODE} is reserved. Give the tool another.`)
    const account = user === undefined ? undefined : accountOf(user)
    return this.change(({ tools: common, personal }) => {
      const tools = account ? (personal.get(account) ?? new Map<string, ToolEntry>()) : common
      if (account) personal.set(account, tools)
      if (tools.has(name)) throw new Error(`A tool named ${name} is already registered in this scope. Rename one.`)
      tools.set(name, entry)
      const stopRereading = hasGetters(tool) ? this.reread(entry, tools) : undefined
      return () => {
        stopRereading?.()
        entry.removed = true
        tools.delete(name)
        if (account && !tools.size) personal.delete(account)
      }
    }, account)
  }

  /**
   * Hides tools from this scope and its descendants. `*` in a name matches anything.
   * `readOnly` hides each tool of this scope or an enclosing one that may write.
   */
  restrict({
    allow = ['*'],
    deny = [],
    readOnly = false,
  }: {
    allow?: readonly string[]
    deny?: readonly string[]
    readOnly?: boolean
  }): () => void {
    if ([...allow, ...deny].includes(RUN_CODE)) {
      throw new Error(`A restriction cannot name ${RUN_CODE}. Name the tools that programs may or may not call.`)
    }
    const restriction = compileRestriction(allow, deny, readOnly)
    return this.change(({ restrictions }) => insert(restrictions, restriction))
  }

  /** Adds policy rules. In a scope, `allow` and `readOnly` have no effect: a scope can only be stricter than its deployment. */
  addPolicy(rules: PolicyRules): () => void {
    const policy = compileRules(rules)
    return this.change(({ policies }) => insert(policies, policy))
  }

  setExecutor(executor: ToolExecutor): () => void {
    const { ctx, executors } = this
    return this.change(() => {
      if (executors.own(scopeOf(ctx))) throw new Error('This scope already has an executor. Unload that first.')
      return executors.add(ctx, executor)
    })
  }

  /**
   * Makes `resolve` wait, in this scope and its descendants, for tools that are on their way. `arrival` must settle by
   * itself. If all their names start with `prefix`, a scope that hides those names does not wait.
   */
  expect(arrival: Promise<unknown>, /** @internal */ { prefix = '' }: { prefix?: string } = {}): void {
    const done: Promise<void> = Promise.allSettled([arrival]).then(() => remove())
    const remove = insert(this.layers.own(scopeOf(this.ctx)).arrivals, { prefix, done })
  }

  /** @internal Has the model told why a source has no tools, in place of being told that there is no such tool. */
  markUnavailable(source: UnavailableSource): () => void {
    return this.change(({ unavailable }) => insert(unavailable, source))
  }

  /** @internal Whether a scope may use what has this name, such as a server's prompt: no restriction hides it, and no rule denies it. */
  permits(name: string, scope: ScopeKey | undefined = scopeOf(this.ctx)): boolean {
    return this.layers.view(scope).permits(name)
  }

  get(
    name: string,
    scope: ScopeKey | undefined = scopeOf(this.ctx),
    /** @internal */ user?: UserInput,
  ): Tool | undefined {
    return this.layers.view(scope, accountOf(user)).catalog.entries.get(name)?.tool
  }

  /** Every tool that a scope can see now, by name. One that the policy marks read-only says so. */
  definitions(scope: ScopeKey | undefined = scopeOf(this.ctx)): Tool[] {
    const entries = [...this.layers.view(scope).catalog.entries.values()]
    return entries.map(({ tool, schema }) => (schema.readOnly && !tool.readOnly ? { ...tool, readOnly: true } : tool))
  }

  /** Snapshots the tools of one request. */
  resolve(request: ToolRequest = {}): Promise<ToolSet> {
    return this.hotReload?.resolve(request, () => this.snapshot(request)) ?? this.snapshot(request)
  }

  /** Runs a model's calls. A call that fails gives an error result; this rejects only if there is no executor. */
  execute(request: ExecuteRequest): Promise<{ results: CallResult[] }> {
    const { gate, hotReload } = this
    if (!hotReload) return this.runStep(gate, request)
    const { agent, signal, toolSet: shown } = request
    return hotReload.execute({
      gate,
      signal,
      shown,
      resolve: (again = { agent }) =>
        this.resolve({
          ...again,
          user: request.run?.user ?? agent?.session?.user,
          signal,
          wanted: wantedBy(request.calls),
        }),
      run: (stepGate, toolSet) => this.runStep(stepGate, { ...request, toolSet }),
    })
  }

  /** Whether a call also meets today's rules, besides those that its tool set was resolved under. */
  protected followsPolicyChanges(_scope: ScopeKey | undefined): boolean {
    return true
  }

  private async snapshot(request: ToolRequest): Promise<ToolSet> {
    const { layers } = this
    const { signal, wanted, scope = request.agent ?? scopeOf(this.ctx) } = request
    const user = request.user ?? request.agent?.session?.user ?? LOCAL
    const unavailable = wanted && layers.view(scope).catalog.unavailable
    if (unavailable) await retryWanted(unavailable, wanted, signal)
    const expected = layers.arrivals(scope)
    const personal = this.gate.events
      .listeners('tools/personal', scope)
      .map((source) => source())
      .filter(({ name }) => !layers.hidesAll(scope, `${name}.`))
    let absent: UnavailableSource[] = []
    if (personal.length) expected.push(prepareFor(user, personal, wanted).then((sources) => (absent = sources)))
    if (expected.length) await (signal ? untilAborted(Promise.all(expected), signal) : Promise.all(expected))
    for (const reread of this.rereads) reread()
    const { catalog: known, policy, isConditional } = layers.view(scope, accountOf(user))
    const catalog = withUnavailable(known, absent)
    if (!isConditional) return { scope, catalog }
    const entries = [...catalog.entries.values()]
    const holds = await Promise.all(entries.map(async ({ when }) => !when || when({ ...request, user })))
    const offered = entries.filter((_, index) => holds[index])
    return { scope, catalog: { ...catalog, ...createCatalog(offered, policy) } }
  }

  private async runStep(gate: Gate, request: ExecuteRequest): Promise<{ results: CallResult[] }> {
    const { calls, signal, agent, toolSet: given, run = new RunState({ session: agent?.session }) } = request
    const { layers, maxParallelSubCalls } = this
    const scope = agent ?? given?.scope ?? scopeOf(this.ctx)
    const { catalog } =
      given ??
      (await this.resolve({ agent, user: run.user, scope, signal, wanted: wantedBy(calls) }).catch((error: unknown) => {
        // Aborted calls still get their results.
        if (signal.aborted) return layers.view(scope, accountOf(run.user))
        throw error
      }))
    // It is too late for these calls, and in time for the model's next ones.
    if (given && catalog.unavailable) void retryWanted(catalog.unavailable, wantedBy(calls), signal)
    const toolSet = { scope, catalog }
    const presentation = this.executorOf(scope).present(toolSet)
    // If the store cannot be read, every write stays one.
    if (catalog.schemas.some(({ readOnly }) => !readOnly))
      run.marks = await gate.grants.readOnlyMarks(run.account).catch(() => undefined)
    const transports = this.entriesOf(presentation.transports)
    const findUnlisted = (name: string): ToolEntry | undefined =>
      this.entriesOf(presentation.unlisted ?? []).find((entry) => entry.schema.name === name)

    const find = (name: string): ToolEntry | string => {
      const transport = transports.find((entry) => entry.schema.name === name)
      if (transport) return transport
      const entry = catalog.entries.get(name)
      if (!entry) return unknownTool(name, catalog)
      if (catalog.withheld?.names.has(name)) return entry
      return presentation.isDirect(name) ? entry : (presentation.explainIndirect?.(name) ?? `${name} is not offered.`)
    }
    const batch = { gate, toolSet, run, agent, session: run.session, signal, find, findUnlisted }
    return { results: await runDirectCalls(batch, calls, maxParallelSubCalls) }
  }

  private async offer(request: AssembleRequest): Promise<{ tools: ToolSchema[]; sections: PromptSection[] }> {
    const given = request.toolSet as ToolSet | undefined
    const scope = request.scope ?? given?.scope
    const { catalog } = given ?? (await this.resolve({ scope, agent: request.agent as Agent | undefined }))
    const presentation = this.executorOf(scope).present({ scope, catalog })
    const transports = this.entriesOf(presentation.transports).map((entry) => entry.schema)
    const direct = catalog.schemas.filter(({ name }) => presentation.isDirect(name))
    // An executor with tools of its own describes the sources in its own sections.
    const text = transports.length ? '' : describeSources(catalog).join('\n\n')
    const sources = {
      name: 'tools:sources',
      text,
      literal: true,
      order: this.ctx.systemPrompt.getSectionOrder('tools:sdk'),
    }
    return { tools: [...transports, ...direct], sections: [...presentation.sections(), ...(text ? [sources] : [])] }
  }

  private executorOf(scope: ScopeKey | undefined): ToolExecutor {
    const { executors } = this
    const executor = executors.nearest(scope)
    if (executor) return executor
    const cause = executors.wasUnloaded(scope)
      ? 'The tool executor of this scope was unloaded'
      : 'No tool executor is set'
    throw new Error(`${cause}. Mount NativeToolExecutor or PtcExecutor.`)
  }

  private entriesOf(executorTools: readonly Tool[]): ToolEntry[] {
    const { transports } = this
    return executorTools.map((tool) => {
      if (!transports.has(tool)) transports.set(tool, this.createEntry(tool, { isTransport: true }))
      return transports.get(tool) as ToolEntry
    })
  }

  private createEntry(tool: Tool, options: Parameters<typeof createEntry>[1]): ToolEntry {
    const { events } = this.gate
    return createEntry(tool, options, (message) => events.warn(message))
  }

  /** Has each request read a tool's getters. That is not a `tools/change`, whose listeners would read them yet again. */
  private reread(first: ToolEntry, tools: Map<string, ToolEntry>): () => void {
    const { tool, schema, when, trusted } = first
    const changed = followGetters(first, () => this.createEntry(tool, { when, trusted }))
    const reread = (): void => {
      try {
        const entry = changed()
        if (!entry) return
        tools.set(schema.name, entry)
        this.layers.invalidate()
      } catch (error) {
        this.gate.events.warn(`${schema.name} could not be read again, and stays as it was: ${messageOf(error)}`)
      }
    }
    this.rereads.add(reread)
    return () => this.rereads.delete(reread)
  }

  /** Changes the calling scope's layer, as an effect of the calling context. */
  private change(apply: (layer: Layer) => () => void, account?: string): () => void {
    const { layers, gate } = this
    const layer = layers.own(scopeOf(this.ctx))
    const announce = (): void => {
      layers.invalidate()
      gate.events.notify('tools/change', undefined, account)
    }
    return this.ctx.effect(() => {
      const undo = apply(layer)
      announce()
      return () => {
        undo()
        announce()
      }
    })
  }
}

function insert<T>(list: T[], item: T): () => void {
  list.push(item)
  return () => void list.splice(list.indexOf(item), 1)
}
