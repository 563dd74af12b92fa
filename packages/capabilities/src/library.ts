import { codeOf, messageOf, untilAborted } from '@sluice/core/internal'
import type { UserInput } from '@sluice/session'
import type { Skipped } from './catalog/entry.ts'
import { type Catalog, loadCatalog } from './catalog/load.ts'
import type { Plan, Row } from './plan.ts'
import { type Circumstances, degradedPlan, Planner } from './planner/planner.ts'
import type { Store } from './store/store.ts'

const FRESH_MS = 300_000
const LISTED_SKIPS = 10

type Loaded = Catalog & { planner?: Planner }

interface LibraryOptions {
  sources: readonly string[]
  store: Store
  /** Aborts when the plugin is unloaded. */
  lifetime: AbortSignal
  warn(message: string): void
}

/** What the catalogs offer, which all conversations share, and what is installed for each user. */
export class Library {
  readonly #options: LibraryOptions
  readonly #reported = new Set<string>()
  #cached: { catalog: Promise<Loaded>; expiresAt: number } | undefined

  constructor(options: LibraryOptions) {
    this.#options = options
  }

  storeOf(user: UserInput | undefined): Store {
    return this.#options.store.of(user)
  }

  catalog(signal: AbortSignal): Promise<Loaded> {
    if (!this.#cached || this.#cached.expiresAt < Date.now()) {
      const catalog = loadCatalog(this.#options.sources, this.#options.lifetime)
      catalog.then(
        ({ skipped }) => this.#report(skipped),
        () => (this.#cached = undefined),
      )
      this.#cached = { catalog, expiresAt: Date.now() + FRESH_MS }
    }
    return untilAborted(this.#cached.catalog, signal)
  }

  /** Rejects only if it is aborted. Any other fault gives a degraded plan. */
  async plan(task: string, store: Store, host: Omit<Circumstances, 'isInstalled'>): Promise<Plan> {
    try {
      const catalog = await this.catalog(host.signal)
      catalog.planner ??= new Planner(catalog.entries.values())
      return await catalog.planner.plan(task, { ...host, isInstalled: store.has })
    } catch (error) {
      host.signal.throwIfAborted()
      const code = codeOf(error) === 'CATALOG_UNREACHABLE' ? 'catalog-unreachable' : 'planner-failed'
      return degradedPlan(code, messageOf(error))
    }
  }

  async install(row: Row, store: Store, signal: AbortSignal): Promise<void> {
    try {
      const entry = (await this.catalog(signal)).entries.get(row.id)
      if (entry?.catalog !== row.catalog) throw new Error('it is no longer in its catalog')
      await store.install(row, await entry.read(signal), signal)
    } catch (error) {
      // The catalog may have changed since it was read.
      this.#cached = undefined
      throw error
    }
  }

  #report(skipped: readonly Skipped[]): void {
    const lines = skipped.map(({ path, reason }) => `Skipped ${path}: ${reason}.`)
    const unheard = lines.filter((line) => !this.#reported.has(line))
    for (const line of unheard) this.#reported.add(line)
    for (const line of unheard.slice(0, LISTED_SKIPS)) this.#options.warn(line)
    if (unheard.length > LISTED_SKIPS)
      this.#options.warn(`Skipped ${unheard.length - LISTED_SKIPS} more catalog entries.`)
  }
}
