import type { ScopeKey } from '@sluice/core'
import { ScopeMap } from '@sluice/core/internal'
import type { ToolEntry } from './entry.ts'
import type { ToolExecutor } from './executor.ts'
import { type Policy, type Ruling, rule } from './policy.ts'
import { type Catalog, createCatalog } from './tool-set.ts'

/** What was registered in one scope. */
export interface Layer {
  readonly tools: Map<string, ToolEntry>
  readonly restrictions: ((name: string) => boolean)[]
  readonly policies: Policy[]
  /** `unloaded` is remembered, so that a scope which chose an executor never falls back to its parent's. */
  executor?: ToolExecutor | 'unloaded'
}

/** What a scope sees, before any tool's `when` is asked. */
export interface View {
  readonly catalog: Catalog
  readonly isConditional: boolean
}

/** Everything registered, by scope, and what each scope sees of it. */
export class Layers {
  readonly #layers = new ScopeMap<Layer>(() => ({ tools: new Map(), restrictions: [], policies: [] }))
  #views = new WeakMap<Layer, View & { layers: Layer[] }>()

  own(scope: ScopeKey | undefined): Layer {
    return this.#layers.own(scope)
  }

  /** Call it after changing a layer. */
  invalidate(): void {
    this.#views = new WeakMap()
  }

  view(scope: ScopeKey | undefined): View {
    const layers = this.#layers.visible(scope)
    const nearest = layers[0] as Layer
    const cached = this.#views.get(nearest)
    if (cached?.layers.length === layers.length && cached.layers.every((layer, i) => layer === layers[i])) return cached

    const restrictions = layers.flatMap((layer) => layer.restrictions)
    const entries = [...new Map(layers.toReversed().flatMap((layer) => [...layer.tools])).values()].filter((entry) =>
      restrictions.every((permits) => permits(entry.schema.name)),
    )
    const view = { layers, catalog: this.catalog(entries, scope), isConditional: entries.some((entry) => entry.when) }
    this.#views.set(nearest, view)
    return view
  }

  catalog(entries: ToolEntry[], scope: ScopeKey | undefined): Catalog {
    return createCatalog(entries, (entry) => this.rule(entry, scope))
  }

  rule({ schema, trusted, isTransport }: ToolEntry, scope: ScopeKey | undefined): Ruling {
    if (isTransport) return 'allow'
    return rule(this.#layers.visible(scope), schema.name, schema.readOnly || trusted === true)
  }

  executor(scope: ScopeKey | undefined): ToolExecutor {
    const executor = this.#layers.visible(scope).find((layer) => layer.executor)?.executor
    if (executor && executor !== 'unloaded') return executor
    const cause = executor ? 'The tool executor of this scope was unloaded' : 'No tool executor is set'
    throw new Error(`${cause}. Mount NativeToolExecutor or PtcExecutor.`)
  }
}
