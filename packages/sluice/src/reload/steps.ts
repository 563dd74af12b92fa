import type { ScopeKey } from '@sluice/core'
import { ScopedEvents } from '@sluice/core/internal'
import type { ToolRequest, ToolSet } from '@sluice/tools'
import { type Gate, type HotReload, narrowToolSet, type Step } from '@sluice/tools/internal'
import type { Context } from 'cordis'

/** Begins each step on one whole version of the config, and lets it finish on that version. */
export class Steps implements HotReload {
  readonly #ctx: Context
  readonly #settled: (signal?: AbortSignal) => Promise<void>
  readonly #underWay = new Set<{ ended: Promise<void>; freeze(): void }>()
  readonly #cleanups = new Set<Promise<void>>()
  readonly #lastResolved = new WeakMap<ScopeKey, { version: number; request: ToolRequest }>()
  #version = 0

  /** `settled` waits for a reload that is due. */
  constructor(ctx: Context, settled: (signal?: AbortSignal) => Promise<void>) {
    this.#ctx = ctx
    this.#settled = settled
  }

  get isIdle(): boolean {
    return this.#underWay.size === 0
  }

  /** Call it just before the plugins change. The steps under way keep the listeners, rules and tools that they have. */
  nextVersion(): void {
    this.#version++
    for (const step of this.#underWay) step.freeze()
  }

  /** Resolves when the steps that are under way now have ended, and the old plugins that served them are unloaded. */
  async ended(): Promise<void> {
    await Promise.all([...this.#underWay.values().map((step) => step.ended), ...this.#cleanups])
  }

  /** Cleans up when the steps that are under way now have ended. */
  onEnded(cleanUp: () => Promise<void>): void {
    const cleanup = this.ended()
      .then(cleanUp)
      .finally(() => this.#cleanups.delete(cleanup))
    this.#cleanups.add(cleanup)
  }

  resolve(request: ToolRequest, snapshot: () => Promise<ToolSet>): Promise<ToolSet> {
    return this.#betweenReloads(request.signal, snapshot, (toolSet) => {
      if (toolSet.scope) this.#lastResolved.set(toolSet.scope, { version: this.#version, request })
      return toolSet
    })
  }

  async execute<Result>(step: Step<Result>): Promise<Result> {
    let hasBegun = false
    const begin = (toolSet: ToolSet): Promise<Result> => {
      hasBegun = true
      return this.#run(step, toolSet)
    }
    try {
      return await this.#betweenReloads(step.signal, () => this.#toolsOf(step), begin)
    } catch (error) {
      if (hasBegun || !step.signal.aborted) throw error
      // Aborted calls still get their results. That takes an executor and a runtime, which a reload may be replacing.
      return step.run(step.gate).catch(() => this.#settled().then(() => step.run(step.gate)))
    }
  }

  /** Calls `use` in the same tick in which it knows that no reload has begun since `resolve` did. */
  async #betweenReloads<Result>(
    signal: AbortSignal | undefined,
    resolve: () => Promise<ToolSet>,
    use: (toolSet: ToolSet) => Result | Promise<Result>,
  ): Promise<Result> {
    for (;;) {
      const version = this.#version
      await this.#settled(signal)
      if (version !== this.#version) continue
      const toolSet = await resolve()
      if (version === this.#version) return use(toolSet)
    }
  }

  /** After a reload that came while the model was answering, these are the tools that it was shown, as they are now. */
  async #toolsOf({ shown, resolve }: Step<unknown>): Promise<ToolSet> {
    if (!shown) return resolve()
    const { scope, catalog } = shown
    const last = scope && this.#lastResolved.get(scope)
    if (last?.version === this.#version) return shown
    const offered = new Set(catalog.schemas.map(({ name }) => name))
    const reason = catalog.withheld?.reason ?? 'was not offered in this step.'
    return narrowToolSet(await resolve({ ...last?.request, scope }), (name) => offered.has(name), reason)
  }

  async #run<Result>({ gate, run }: Step<Result>, toolSet: ToolSet): Promise<Result> {
    const { promise: ended, resolve: end } = Promise.withResolvers<void>()
    const { freeze, ...stepGate } = freezable(gate, new ScopedEvents(this.#ctx), toolSet)
    const step = { ended, freeze }
    this.#underWay.add(step)
    try {
      return await run(stepGate, toolSet)
    } finally {
      this.#underWay.delete(step)
      end()
    }
  }
}

/** The gate of one step. It follows every change until `freeze`, and none after that. */
function freezable(gate: Gate, events: ScopedEvents, { catalog }: ToolSet): Gate & { freeze(): void } {
  let frozen: { removed: Set<unknown> } | undefined
  return {
    ...gate,
    events,
    // The rules that the step began under are in its tool set, and still hold.
    policy: (scope) => (frozen ? undefined : gate.policy(scope)),
    isRemoved: (entry) => (frozen ? frozen.removed.has(entry) : gate.isRemoved(entry)),
    freeze() {
      frozen ??= { removed: new Set(catalog.entries.values().filter(gate.isRemoved)) }
      events.freeze()
    },
  }
}
