import type { Tool } from '@modelcontextprotocol/server'
import type { Visitor } from '@sluice/auth/internal'
import { bindScopeParent, type ScopeKey, scopeOf, type ToolSchema } from '@sluice/core'
import { runtimesOf } from '@sluice/ptc-runtime/internal'
import { renderPrompt } from '@sluice/system-prompt'
import { RUN_CODE, type ToolSet } from '@sluice/tools'
import type { Context } from 'cordis'
import { DRY_RUN_SCHEMA, RESUME_RUN_TOOL } from './runs/arguments.ts'

export const SEARCH_TOOLS = 'search_tools'

/** Claude Code shows the model this much of a description. */
const SURELY_SHOWN_CHARS = 2048
const MAX_NAMED_SERVERS = 30
const READ_ONLY = { annotations: { readOnlyHint: true } }

const STILL_STARTING = `Some servers are still starting, so no tool is declared here. Get call paths and types with ${SEARCH_TOOLS}, which waits for them.`
const MAY_BE_CUT = `If what follows is cut short, ${SEARCH_TOOLS} has the rest.`
const NOTHING_LASTS = 'This connection has no session, so here no variable lasts from one run to the next.'

interface Options {
  /** How long `current` waits for servers that are starting. */
  waitMs: number
  /** Ends each description. */
  mark?: string | undefined
}

/**
 * The gateway's answer to `tools/list`. The SDK, or its index, is in the description of `run_code`: every client shows
 * that to the model and can refresh it, and neither is true of a server's instructions.
 */
export class ToolList {
  readonly #ctx: Context
  readonly #options: Options
  /** By connection: the scope that its list is made for, which fixes the learned types in it. */
  readonly #readers = new WeakMap<object, ScopeKey>()

  constructor(ctx: Context, options: Options) {
    this.#ctx = ctx
    this.#options = options
  }

  /** The list, once no server is starting. Without a `connection` it changes only when the tools do. */
  async complete(visitor?: Visitor, signal?: AbortSignal, connection?: object): Promise<Tool[]> {
    const toolSet = await this.#ctx.tools.resolve({ user: visitor?.user, signal })
    const { tools, sdk } = await this.#assemble(
      connection ? { ...toolSet, scope: this.#readerOf(connection) } : toolSet,
    )
    return this.#describe(tools, ({ length }) => {
      if (length + sdk.length < SURELY_SHOWN_CHARS) return sdk
      return `${nameServers(toolSet.catalog.schemas)}${MAY_BE_CUT}\n\n${sdk}`
    })
  }

  /**
   * The list for a client, and the `common` one of all its user's clients. Waiting serves those that list only once,
   * but too long a wait fails their start-up.
   */
  async current(
    visitor: Visitor,
    connection: object,
    isStateless: boolean,
  ): Promise<{ common: Tool[]; tools: Tool[] }> {
    const patience = AbortSignal.timeout(this.#options.waitMs)
    const lists = Promise.all([this.complete(visitor, patience), this.complete(visitor, patience, connection)])
    const [common, tools = common] = await lists.catch(async (error: unknown): Promise<[Tool[]]> => {
      if (error === patience.reason) return [await this.#provisional()]
      throw error
    })
    const losesState = isStateless && runtimesOf(this.#ctx).nearest(scopeOf(this.#ctx))?.programFormat === 'repl'
    const withWarning = (tool: Tool): Tool =>
      tool.name === RUN_CODE ? { ...tool, description: `${NOTHING_LASTS} ${tool.description}` } : tool
    return { common, tools: losesState ? tools.map(withWarning) : tools }
  }

  #readerOf(connection: object): ScopeKey {
    const reader = this.#readers.get(connection) ?? {}
    bindScopeParent(reader, scopeOf(this.#ctx) as ScopeKey)
    this.#readers.set(connection, reader)
    return reader
  }

  async #provisional(): Promise<Tool[]> {
    const catalog = { schemas: [], entries: new Map(), rulings: new Map() }
    const { tools } = await this.#assemble({ scope: scopeOf(this.#ctx), catalog })
    return this.#describe(tools, () => `${nameServers(this.#ctx.tools.definitions())}${STILL_STARTING}`)
  }

  async #assemble(toolSet: ToolSet): Promise<{ tools: readonly ToolSchema[]; sdk: string }> {
    const { tools, sections, variables } = await this.#ctx.systemPrompt.assemble({ scope: toolSet.scope, toolSet })
    return { tools, sdk: renderPrompt({ sections: sections.filter(({ name }) => name === 'tools:sdk'), variables }) }
  }

  #describe(tools: readonly ToolSchema[], catalogAfter: (usage: string) => string): Tool[] {
    const listed = tools.map(({ name, description, parameters, readOnly }): Tool => {
      const inputSchema = parameters as Tool['inputSchema']
      if (name !== RUN_CODE) return { name, description, inputSchema, ...(readOnly && READ_ONLY) }
      return {
        name,
        description: paragraphs(description, catalogAfter(description)),
        inputSchema: { ...inputSchema, properties: { ...inputSchema.properties, dryRun: DRY_RUN_SCHEMA } },
      }
    })
    const { mark } = this.#options
    return [...listed, RESUME_RUN_TOOL].map((tool) => ({ ...tool, description: paragraphs(tool.description, mark) }))
  }
}

function paragraphs(...texts: (string | undefined)[]): string {
  return texts.filter(Boolean).join('\n\n')
}

function nameServers(tools: readonly { name: string }[]): string {
  const servers = [...new Set(tools.flatMap(({ name }) => /^([\w-]{1,40})\./.exec(name)?.[1] ?? []))]
  const named = servers.length > MAX_NAMED_SERVERS ? [...servers.slice(0, MAX_NAMED_SERVERS), 'and more'] : servers
  return named.length ? `Servers: ${named.join(', ')}. ` : ''
}
