import { z } from 'zod'
import { CompatibilityError, fail, incompatible, isAbort, isStrict, messageOf, warn } from './failures.ts'
import { alreadyLoaded, type Framework, installedVersion, outsideRange } from './frameworks.ts'
import { Installation } from './installation.ts'
import { RunTracker, type TrackerOptions } from './tracker.ts'

export type InstrumentOptions = Pick<TrackerOptions, 'fieldLimit' | 'sessionId' | 'captureContent'>

const Options = z.object({
  fieldLimit: z.custom<number>().optional(),
  sessionId: z.string().min(1).max(256).optional(),
  captureContent: z.boolean().optional(),
})

const normalize = (name: unknown): string => String(name).trim().toLowerCase().replace(/[-_]/g, '')

/** Which adapters exist, and which are installed. */
export class Registry {
  readonly #frameworks: readonly Framework[]
  readonly #installations = new Map<string, Installation>()
  readonly #installing = new Map<string, Promise<boolean>>()
  readonly #options = new Map<string, InstrumentOptions>()
  readonly #untested = new Set<string>()

  constructor(frameworks: readonly Framework[]) {
    this.#frameworks = frameworks
  }

  readonly available = (): string[] => this.#frameworks.map(({ name }) => name)

  readonly active = (): string[] => [...this.#installations.keys()]

  /** Traces one framework, or with no name each that is already loaded. Gives the names that it changed. */
  readonly instrument = async (name?: string, options: InstrumentOptions = {}): Promise<string[]> => {
    const checked = checkOptions(options)
    const changed: string[] = []
    for (const framework of name === undefined ? await this.#detect() : [this.#require(name)]) {
      if (await this.#installOnce(framework, checked, name !== undefined)) changed.push(framework.name)
    }
    return changed
  }

  /** Stops tracing one framework, or with no name all. Gives the names that it changed, and never throws. */
  readonly uninstrument = (name?: string): string[] => {
    const named = name === undefined ? undefined : this.#find(name)
    if (name !== undefined && !named) warn(this.#unknown(name))
    const removed = this.active().filter((active) => name === undefined || active === named?.name)
    for (const active of removed) {
      this.#installations.get(active)?.remove()
      this.#installations.delete(active)
    }
    return removed
  }

  async #detect(): Promise<Framework[]> {
    const loaded = await alreadyLoaded(this.#frameworks)
    if (loaded.length) return loaded
    const calls = this.available().map((name) => `instrument('${name}')`)
    warn(`Nothing was instrumented, because no framework is loaded. Import one first, or call ${calls.join(', ')}.`)
    return []
  }

  async #installOnce(framework: Framework, options: InstrumentOptions, isNamed: boolean): Promise<boolean> {
    const { name } = framework
    const underWay = this.#installing.get(name)
    if (underWay || this.#installations.has(name)) {
      const inForce: Record<string, unknown> = this.#options.get(name) ?? {}
      if (Object.entries(options).some(([key, value]) => value !== undefined && value !== inForce[key])) {
        warn(`${name} is already instrumented, so these options are ignored. Call uninstrument('${name}') first.`)
      }
      await underWay
      return false
    }
    this.#options.set(name, options)
    const installing = this.#install(framework, options, isNamed).finally(() => this.#installing.delete(name))
    this.#installing.set(name, installing)
    return installing
  }

  async #install(framework: Framework, options: InstrumentOptions, isNamed: boolean): Promise<boolean> {
    const { name, tested } = framework
    let installation: Installation | undefined
    try {
      const version = installedVersion(framework)
      installation = new Installation(name, new RunTracker({ ...options, framework: name, frameworkVersion: version }))
      if (options.captureContent === false) installation.hideContent()
      const outside = version && outsideRange(version, tested)
      if (outside && !this.#untested.has(name)) {
        incompatible(
          `${framework.package} is ${version}, which is ${outside} than its adapter's tested range, ^${tested}.`,
        )
        this.#untested.add(name)
      }
      await (await framework.load()).install(installation)
      this.#installations.set(name, installation)
      return true
    } catch (error) {
      installation?.remove()
      const isMissing = !installation
      if ((isMissing && isNamed) || isStrict() || isAbort(error) || error instanceof CompatibilityError) throw error
      fail(`The ${name} adapter could not be installed, and is skipped: ${messageOf(error)}`)
      return false
    }
  }

  #find(given: string): Framework | undefined {
    const wanted = normalize(given)
    return this.#frameworks.find(({ name, aliases = [] }) => [name, ...aliases].map(normalize).includes(wanted))
  }

  #require(name: string): Framework {
    const framework = this.#find(name)
    if (!framework) throw new Error(this.#unknown(name))
    return framework
  }

  #unknown(name: string): string {
    return `There is no adapter named "${String(name)}". Use one of ${this.available().join(', ')}.`
  }
}

function checkOptions(given: InstrumentOptions): InstrumentOptions {
  const { data, error } = Options.safeParse(given ?? {})
  if (error) throw new TypeError(`The options of instrument are not valid. ${z.prettifyError(error)}`)
  const known = Object.keys(Options.shape)
  const unknown = Object.keys(given ?? {}).filter((key) => !known.includes(key))
  if (unknown.length) warn(`instrument ignores ${unknown.join(', ')}. Its options are ${known.join(', ')}.`)
  return data
}
