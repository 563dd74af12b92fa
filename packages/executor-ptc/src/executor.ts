import { type ScopeKey, SluiceError, scopeOf } from '@sluice/core'
import { KEPT_USERS, optionalService, Providers, Recent, ScopedEvents } from '@sluice/core/internal'
import type { PtcRuntime } from '@sluice/ptc-runtime'
import { runtimesOf } from '@sluice/ptc-runtime/internal'
import type { Discovery } from '@sluice/sdk'
import {
  createSdkSection,
  createSearchTool,
  findLanguage,
  freezeShapes,
  type Language,
  requireLanguage,
  type SdkSection,
  SEARCH_TOOLS,
  type ShapeSource,
  type TypeCheck,
  warnOnce,
} from '@sluice/sdk/internal'
import type { PromptSection, SystemPrompt } from '@sluice/system-prompt'
import { type Catalog, type Presentation, RUN_CODE, type Tool, type ToolExecutor, type ToolSet } from '@sluice/tools'
import { withMarks } from '@sluice/tools/internal'
import { type Context, Service } from 'cordis'
import { z } from 'zod'
import { createResultTool } from './result-tool.ts'
import { createRunCodeTool } from './run-code-tool.ts'
import { runProgram } from './run-program.ts'

declare module 'cordis' {
  interface Events {
    /** Answered by each PTC executor that is mounted. */
    'ptc-executor/find'(): { scope: ScopeKey | undefined; executor: PtcExecutor }
  }
}

const Config = z
  .strictObject({
    /** Defaults to the registry's. */
    maxParallelSubCalls: z.number().int().positive().optional(),
    /** The most text that one result gives the model. */
    outputBytes: z.number().int().min(256).default(32_000),
    /** An SDK longer than this is replaced by an index and search. */
    sdkChars: z.number().int().positive().default(16_000),
    /** Offers `search_tools` even beside a complete SDK. */
    alwaysSearch: z.boolean().default(false),
    /** Tools that the model may also call directly. */
    directTools: z.array(z.string()).default([]),
  })
  .prefault({})

export type PtcOptions = z.input<typeof Config>

type Layout = Pick<z.output<typeof Config>, 'alwaysSearch' | 'directTools'>

/** The SDKs that were made with one set of learned shapes, or with none. */
interface Sdks {
  readonly shapes?: ShapeSource
  readonly sections: WeakMap<Catalog['schemas'], Map<string, SdkSection>>
}

/** Shows the model `run_code` and an SDK in place of the tools. Mount it as a plugin, or pass one to `setExecutor`. */
export class PtcExecutor implements ToolExecutor {
  static readonly inject = ['tools', 'systemPrompt']
  static readonly Config = Config

  readonly #ctx: Context
  readonly #discovery: () => Discovery | undefined
  readonly #typeCheck: () => TypeCheck | undefined
  readonly #sandboxPolicy: () => Context['sandboxPolicy'] | undefined
  readonly #systemPrompt: SystemPrompt
  readonly #config: z.output<typeof Config>
  readonly #maxParallel: number
  readonly #warn: (message: string) => void
  readonly #runtimes: Providers<PtcRuntime>
  readonly #searchTool: Tool
  readonly #resultTool: Tool
  /** By runtime. The executor itself stands for having none. */
  readonly #runCodeTools = new WeakMap<object, Tool>()
  readonly #plainSdks: Sdks = { sections: new WeakMap() }
  /** By the scope that reads them, and by account. The executor itself stands for the deployment. */
  readonly #learnedSdks = new WeakMap<object, Recent<string | undefined, Sdks>>()
  #state: 'set directly' | 'mounted' | 'unloaded' = 'set directly'

  constructor(ctx: Context, options?: PtcOptions) {
    this.#ctx = ctx
    this.#discovery = optionalService(ctx, 'discovery')
    this.#typeCheck = optionalService(ctx, 'typeCheck')
    this.#sandboxPolicy = optionalService(ctx, 'sandboxPolicy')
    this.#systemPrompt = ctx.systemPrompt
    this.#config = Config.parse(options)
    this.#maxParallel = this.#config.maxParallelSubCalls ?? ctx.tools.maxParallelSubCalls
    this.#warn = warnOnce(new ScopedEvents(ctx))
    this.#runtimes = runtimesOf(ctx)
    this.#resultTool = createResultTool(optionalService(ctx, 'sessions'))
    this.#searchTool = createSearchTool(this.#config.outputBytes, async (query, limit, { toolSet, run, signal }) => {
      const language = this.#runtimes.nearest(toolSet.scope)?.language
      const found = await this.#discovery()?.find(toolSet.catalog, query, { language, limit, signal })
      return withMarks(found ?? [], toolSet.catalog, run.marks)
    })
  }

  /** The one that is mounted nearest to the scope of `ctx` now, even if a nearer scope has another kind of executor. */
  static nearest(ctx: Context): PtcExecutor {
    const nearest = mountedExecutors(ctx).nearest(scopeOf(ctx))
    if (nearest) return nearest
    throw new SluiceError('No PtcExecutor is mounted in this scope or above it. Mount one.', 'RUNTIME_UNAVAILABLE')
  }

  /** cordis calls this when the class is mounted as a plugin. It takes its scope at once, runtime or not. */
  [Service.init](): void {
    this.#state = 'mounted'
    this.#ctx.effect(() => () => void (this.#state = 'unloaded'))
    this.#ctx.effect(() => mountedExecutors(this.#ctx).add(this.#ctx, this))
    this.#ctx.on('ptc-executor/find', () => ({ scope: scopeOf(this.#ctx), executor: this }))
    this.#ctx.tools.setExecutor(this)
  }

  present({ scope, catalog }: ToolSet, { directTools, alwaysSearch }: Layout = this.#config): Presentation {
    const runtime = this.#runtimes.nearest(scope)
    if (!runtime && this.#state === 'mounted') requireLanguage(undefined)
    const canSearch = this.#canSearch(catalog)
    const language = runtime && findLanguage(runtime.language)
    const showsSearch = canSearch && (alwaysSearch || (language && !this.#sdkSection(catalog, language).isComplete))
    const transports = [this.#runCodeTool(runtime), ...(showsSearch ? [this.#searchTool] : [])]
    const isDirect = (name: string): boolean => directTools.includes(name)
    const direct = (): { name: string }[] => [...transports, ...catalog.schemas.filter(({ name }) => isDirect(name))]
    return {
      transports,
      unlisted: this.#unlisted(catalog),
      isDirect,
      explainIndirect: (name) => `${name} cannot be called directly. Call it from a program, with ${RUN_CODE}.`,
      sections: () => this.#sections({ scope, catalog }, requireLanguage(runtime?.language), direct()),
    }
  }

  /** A tool of the user's keeps its name. */
  #canSearch(catalog: Catalog): boolean {
    return !catalog.entries.has(SEARCH_TOOLS) && this.#discovery() !== undefined
  }

  #unlisted(catalog: Catalog): Tool[] {
    const own = this.#discovery() ? [this.#searchTool, this.#resultTool] : []
    return own.filter(({ name }) => !catalog.entries.has(name))
  }

  #sections({ scope, catalog }: ToolSet, language: Language, direct: { name: string }[]): PromptSection[] {
    const names = direct.map(({ name }) => `\`${name}\``).join(', ')
    const only = `You can call only ${names} directly. Call every other tool from a program, with \`${RUN_CODE}\`.`
    const section = (name: 'tools:ptc-only' | 'tools:sdk', text: string): PromptSection => {
      return { name, text, literal: true, order: this.#systemPrompt.getSectionOrder(name) }
    }
    const sdk = this.#sdkSection(catalog, language, this.#sdksOf(scope ?? this, catalog.account))
    return [section('tools:ptc-only', only), section('tools:sdk', sdk.text)]
  }

  #sdksOf(reader: object, account: string | undefined): Sdks | undefined {
    const discovery = this.#discovery()
    if (!discovery) return undefined
    const known = this.#learnedSdks.get(reader) ?? new Recent(KEPT_USERS)
    this.#learnedSdks.set(reader, known)
    return known.obtain(account, () => ({ shapes: freezeShapes(discovery, account), sections: new WeakMap() }))
  }

  #sdkSection(catalog: Catalog, language: Language, { shapes, sections } = this.#plainSdks): SdkSection {
    // With no way to search, an index would hide tools for good.
    const budget = this.#canSearch(catalog) ? this.#config.sdkChars : Infinity
    const key = `${language.title} ${budget}`
    const known = sections.get(catalog.schemas) ?? new Map<string, SdkSection>()
    if (!known.has(key))
      sections.set(catalog.schemas, known.set(key, createSdkSection(catalog, language, budget, this.#warn, shapes)))
    return known.get(key) as SdkSection
  }

  #runCodeTool(shownFor: PtcRuntime | undefined): Tool {
    const { outputBytes } = this.#config
    const tool =
      this.#runCodeTools.get(shownFor ?? this) ??
      createRunCodeTool(shownFor, outputBytes, this.#sandboxPolicy, (args, context) =>
        runProgram(args, context, {
          runtime: this.#requireRuntime(context.toolSet.scope),
          outputBytes,
          sandboxPolicy: this.#sandboxPolicy(),
          typeCheck: this.#typeCheck(),
          events: context.events,
          maxParallel: this.#maxParallel,
          unlisted: this.#unlisted(context.toolSet.catalog).map(({ name }) => name),
          observe: this.#discovery()?.observe,
        }),
      )
    this.#runCodeTools.set(shownFor ?? this, tool)
    return tool
  }

  /** Looked up at launch, because a call may have waited in the queue while the runtime was replaced. */
  #requireRuntime(scope: ScopeKey | undefined): PtcRuntime {
    if (this.#state === 'unloaded') throw new SluiceError('The PTC executor was unloaded.', 'RUNTIME_UNAVAILABLE')
    const runtime = this.#runtimes.nearest(scope)
    if (runtime) return runtime
    throw new SluiceError('No PTC runtime is mounted, so programs cannot run. Mount one.', 'RUNTIME_UNAVAILABLE')
  }
}

export function mountedExecutors(ctx: Context): Providers<PtcExecutor> {
  return new Providers(ctx, 'ptc-executor', { fallsBack: true })
}
