import type { ScopeKey } from '@sluice/core'
import { type CallResult, type ExecuteRequest, ToolRegistry, type ToolRequest, type ToolSet } from '@sluice/tools'
import { narrowToolSet } from '@sluice/tools/internal'
import type { Steps } from './steps.ts'

/** A registry whose steps each begin on one whole version of the composition. `settled` waits for a reload that is due. */
export function registryFor(steps: Steps, settled: (signal?: AbortSignal) => Promise<void>): typeof ToolRegistry {
  const lastResolved = new WeakMap<ScopeKey, { epoch: number; request: ToolRequest }>()

  /** Calls `use` in the same tick in which it knows that no reload has begun since `prepare` did. */
  async function betweenReloads<Prepared, Result>(
    signal: AbortSignal | undefined,
    prepare: () => Promise<Prepared>,
    use: (prepared: Prepared) => Result | Promise<Result>,
  ): Promise<Result> {
    for (;;) {
      const { epoch } = steps
      await settled(signal)
      if (epoch !== steps.epoch) continue
      const prepared = await prepare()
      if (epoch === steps.epoch) return use(prepared)
    }
  }

  return class extends ToolRegistry {
    /** A step that began before a reload finishes under its own rules. */
    protected override followsPolicyChanges(scope: ScopeKey | undefined): boolean {
      return !steps.isOutdated(scope)
    }

    override resolve(request: ToolRequest = {}): Promise<ToolSet> {
      const note = (toolSet: ToolSet): ToolSet => {
        if (toolSet.scope) lastResolved.set(toolSet.scope, { epoch: steps.epoch, request })
        return toolSet
      }
      return betweenReloads(request.signal, () => super.resolve(request), note)
    }

    override async execute(request: ExecuteRequest): Promise<{ results: CallResult[] }> {
      const { agent, calls, signal, toolSet: shown } = request
      const current = async (): Promise<ToolSet> => {
        if (!shown) return super.resolve({ agent, signal })
        const resolved = shown.scope && lastResolved.get(shown.scope)
        if (resolved?.epoch === steps.epoch) return shown
        return renew(shown, await super.resolve({ ...resolved?.request, scope: shown.scope, signal }))
      }
      let hasBegun = false
      const begin = (toolSet: ToolSet): Promise<{ results: CallResult[] }> => {
        hasBegun = true
        const step = { agent, callIds: calls.map(({ id }) => id), toolSet }
        return steps.track(step, () => super.execute({ ...request, toolSet }))
      }
      try {
        return await betweenReloads(signal, current, begin)
      } catch (error) {
        if (hasBegun || !signal.aborted) throw error
        // Aborted calls still get their results. That takes an executor and a runtime, which may be in mid-swap.
        const abandon = (): Promise<{ results: CallResult[] }> => super.execute({ ...request, toolSet: undefined })
        return abandon().catch(() => settled().then(abandon))
      }
    }
  }
}

/** For a reload that came while the model was answering: the tools that it was shown, as they are now. */
function renew({ catalog: shown }: ToolSet, now: ToolSet): ToolSet {
  const offered = new Set(shown.schemas.map(({ name }) => name))
  return narrowToolSet(now, (name) => offered.has(name), shown.withheld?.reason ?? 'was not offered in this step.')
}
