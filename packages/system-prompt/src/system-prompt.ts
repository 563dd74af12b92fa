import { scopeOf, type ToolSchema } from '@sluice/core'
import { ScopedEvents, ScopeMap, waterfall } from '@sluice/core/internal'
import { type Context, Service } from 'cordis'
import { z } from 'zod'
import type { AssembleRequest, Prompt, PromptSection, SectionDefinition } from './prompt.ts'
import { orderTools } from './tool-order.ts'

declare module 'cordis' {
  interface Context {
    systemPrompt: SystemPrompt
  }
  interface Events {
    /** May rewrite the sections and variables. Changes to the tools are ignored. */
    'system-prompt/assemble'(prompt: Prompt, request: AssembleRequest, next: () => Promise<Prompt>): Promise<Prompt>
  }
}

const SECTION_ORDER = {
  identity: 0,
  instructions: 100,
  'tools:ptc-only': 200,
  'tools:guidance': 300,
  'tools:sdk': 400,
  context: 500,
}

/** The tools to declare for a request, and the sections that explain them. */
type ToolSource = (request: AssembleRequest) => Promise<{ tools: readonly ToolSchema[]; sections: PromptSection[] }>
type Variable = (request: AssembleRequest) => string

const Config = z.object({ toolOrder: z.array(z.string()).default([]) }).prefault({})

export class SystemPrompt extends Service {
  static readonly Config = Config

  private readonly sections = new ScopeMap(() => new Map<string, SectionDefinition>())
  private readonly variables = new ScopeMap(() => new Map<string, Variable>())
  private readonly toolSources = new Set<ToolSource>()
  private readonly events: ScopedEvents
  private readonly toolOrder: string[]

  constructor(ctx: Context, config?: z.input<typeof Config>) {
    super(ctx, 'systemPrompt')
    this.events = new ScopedEvents(ctx)
    this.toolOrder = Config.parse(config).toolOrder
  }

  /** Adds a section. It shadows one of the same name in an enclosing scope. */
  section(section: SectionDefinition): () => void {
    return this.define(this.sections, section.name, section)
  }

  variable(name: string, get: Variable): () => void {
    return this.define(this.variables, name, get)
  }

  /** For the tool registry, which sits above this package. */
  toolSource(source: ToolSource): () => void {
    return this.ctx.effect(() => {
      this.toolSources.add(source)
      return () => this.toolSources.delete(source)
    })
  }

  getSectionOrder(slot: keyof typeof SECTION_ORDER): number {
    if (Object.hasOwn(SECTION_ORDER, slot)) return SECTION_ORDER[slot]
    throw new Error(`${slot} is not a prompt slot. The slots are: ${Object.keys(SECTION_ORDER).join(', ')}.`)
  }

  async assemble(options: AssembleRequest = {}): Promise<Prompt> {
    const scope = options.scope ?? options.agent ?? scopeOf(this.ctx)
    const request = { ...options, scope }
    const nearest = <T>(table: ScopeMap<Map<string, T>>): [string, T][] =>
      table.visible(scope).reduceRight<[string, T][]>((outer, inner) => [...outer, ...inner], [])

    const offers = await Promise.all([...this.toolSources].map((source) => source(request)))
    const offered = offers.flatMap((offer) => offer.tools)
    const tools = Object.freeze(orderTools(offered, this.toolOrder))
    const toolSections = offers.flatMap((offer) => offer.sections).map((section) => [section.name, section] as const)

    const draft: Prompt = {
      tools,
      sections: [...new Map<string, SectionDefinition>([...toolSections, ...nearest(this.sections)]).values()]
        .map(({ text, ...section }) => ({ ...section, text: typeof text === 'string' ? text : text(request) }))
        .sort((a, b) => a.order - b.order || (a.name < b.name ? -1 : 1)),
      variables: Object.fromEntries([...new Map(nearest(this.variables))].map(([name, get]) => [name, get(request)])),
    }
    const listeners = this.events.listeners('system-prompt/assemble', scope)
    return { ...(await waterfall(listeners, [draft, request], () => draft)), tools }
  }

  private define<T>(table: ScopeMap<Map<string, T>>, name: string, value: T): () => void {
    const own = table.own(scopeOf(this.ctx))
    if (own.has(name)) throw new Error(`${name} is already defined in this scope. Shadow it from a child scope.`)
    return this.ctx.effect(() => {
      own.set(name, value)
      return () => own.delete(name)
    })
  }
}
