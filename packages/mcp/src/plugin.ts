import { isDeepStrictEqual } from 'node:util'
import { messageOf } from '@sluice/core/internal'
import { type Person, Redactor, Status } from '@sluice/upstream/internal'
import type { Context } from 'cordis'
import { z } from 'zod'
import { Catalog, type Listing, ListingFile } from './catalog.ts'
import { ServerConfig } from './config.ts'
import { Copies } from './copies.ts'
import { lineageEnv } from './lineage.ts'
import { offersOf } from './offers.ts'
import { promptsOf } from './prompts.ts'
import { type Entry, Server } from './server.ts'
import { identityOf, resolveTarget, type Target } from './target.ts'
import type { Mounted } from './tool.ts'
import { UserMount } from './user-mount.ts'

const FIRST_RETRY_MS = 1000
const LONGEST_RETRY_MS = 300_000
/** A command that keeps failing is left alone until it is wanted, as each start may download or open something. */
const MAX_LOCAL_RETRIES = 6

const Config = z.object({
  name: z.string().min(1),
  server: ServerConfig,
  /** What `${workspaceFolder}` stands for. Defaults to the current folder. */
  workspaceFolder: z.string().optional(),
})

function apply(ctx: Context, config: z.input<typeof Config>): void {
  // cordis has parsed it by now. The input type is what callers of `ctx.plugin` see.
  const { name, server, workspaceFolder } = config as z.output<typeof Config>
  const redactor = new Redactor()
  const status = statusOf(ctx, name, redactor)
  const listAsDisabled = (): void =>
    ctx.mcp.track({
      state: () => ({ name, ...status.health, status: 'disabled', toolCount: 0 }),
      started: Promise.resolve(),
    })

  if (server.disabled) return listAsDisabled()
  const withLineage = (target: Target): Target =>
    target.kind === 'local' ? { ...target, env: { ...target.env, ...lineageEnv(server, ctx.mcp.configFile) } } : target
  let entry: Entry
  let file: ListingFile | undefined
  try {
    const target = resolveTarget(server, redactor, workspaceFolder)
    if (server.lazy ?? server.idleMs !== undefined) file = new ListingFile(target)
    entry = {
      name,
      server,
      target: withLineage(target),
      redactor,
      identity: identityOf(server, target, workspaceFolder),
    }
  } catch (error) {
    status.report('disabled', `is disabled: ${messageOf(error)}`)
    ctx.tools.markUnavailable({ name, reason: status.headline as string })
    return listAsDisabled()
  }
  if (server.isolation !== 'user') return new Mount(ctx, entry, status, file).begin()
  const targetOf = (person: Person, own: Redactor): Target =>
    withLineage(resolveTarget(server, own, workspaceFolder, person))
  new UserMount(ctx, entry, status, targetOf).begin()
}

/** Connects to one MCP server in the background, and registers its tools as `NAME.TOOL`. */
export const McpServer = { name: 'mcp-server', inject: ['tools', 'mcp'], Config, apply }

function statusOf(ctx: Context, name: string, redactor: Redactor): Status {
  return new Status(`MCP server "${name}"`, redactor, (message) => ctx.logger.warn('%s', message))
}

/** Keeps what a context knows of one server in step with that server: its tools, its prompts, or why it has none. */
class Mount {
  readonly #ctx: Context
  readonly #entry: Entry
  readonly #status: Status
  readonly #file: ListingFile | undefined
  readonly #mounted: Mounted
  readonly #catalog: Catalog
  readonly #server: Server
  #absence: { reason: string; end: () => unknown } | undefined
  #retry: NodeJS.Timeout | undefined
  #retries = 0
  #saved = Promise.resolve()

  constructor(ctx: Context, entry: Entry, status: Status, file: ListingFile | undefined) {
    const { name, server, redactor, identity } = entry
    this.#ctx = ctx
    this.#entry = entry
    this.#status = status
    this.#file = file
    const catalog: Catalog = (this.#catalog = new Catalog({
      offers: () => offersOf(this.#mounted, catalog, (tool) => ctx.tools.register(tool)),
      warn: (problem) => ctx.logger.warn('%s', redactor.printable(`MCP server "${name}": ${problem}`)),
    }))
    const first = (this.#server = new Server(entry, {
      status,
      onListing: (listing) => this.#take(listing),
      onHealth: () => this.#followHealth(),
      expect: (work) => this.#expect(work),
    }))
    const another = (): Server => new Server(entry, { status: statusOf(ctx, name, redactor) })
    const copies = server.isolation === 'connection' ? new Copies(name, first, another) : undefined
    this.#mounted = {
      name,
      server,
      source: { name, identity, instructions: () => catalog.listing?.instructions },
      use: ({ caller }, work) =>
        work({
          redactor,
          listed: (tool) => catalog.tools.get(tool),
          call: async (call) => (copies?.of(caller, call.account) ?? first).call(call),
        }),
    }
    ctx.effect(() => async () => {
      clearTimeout(this.#retry)
      await Promise.all([first.dispose(), copies?.dispose(), this.#saved])
    })
  }

  begin(): void {
    const [ctx, catalog, status] = [this.#ctx, this.#catalog, this.#status]
    const remembered = this.#file?.read()
    if (remembered) {
      catalog.update(remembered)
      status.health = { status: 'ready' }
    }
    const started = remembered ? Promise.resolve() : this.#server.start()
    this.#expect(started)
    ctx.on('mcp/prompts', (user) => promptsOf(this.#mounted, catalog, user))
    if (catalog.prompts.size) ctx.emit('mcp/prompts-change')
    ctx.effect(() => () => void (catalog.prompts.size && ctx.emit('mcp/prompts-change')))
    ctx.mcp.track({
      state: () => ({ name: this.#mounted.name, ...status.health, toolCount: catalog.size }),
      started,
      ...(remembered && { start: () => this.#server.start() }),
    })
  }

  #expect(work: Promise<unknown>): void {
    this.#ctx.tools.expect(work, { prefix: `${this.#mounted.name}.` })
  }

  /** Returns whether it differs from the last one. */
  #take(listing: Listing): boolean {
    const last = this.#catalog.listing
    if (last && isDeepStrictEqual({ instructions: undefined, ...last }, listing)) return false
    this.#catalog.update(listing)
    if (!isDeepStrictEqual(last?.prompts ?? [], listing.prompts)) this.#ctx.emit('mcp/prompts-change')
    this.#saved = this.#saved
      .then(() => this.#file?.write(listing))
      .catch((error) =>
        this.#status.warn(`cannot start on first use, as its tool list cannot be saved: ${messageOf(error)}`),
      )
    return true
  }

  /** Once a server has listed its tools, a call to one starts it. Until then, nothing would. */
  #followHealth(): void {
    const { name, target } = this.#entry
    const reason = this.#catalog.listing ? undefined : this.#status.headline
    const retry = this.#status.health.status === 'failed' ? (): Promise<void> => this.#server.start() : undefined
    if (reason !== this.#absence?.reason) {
      this.#absence?.end()
      this.#absence = reason ? { reason, end: this.#ctx.tools.markUnavailable({ name, reason, retry }) } : undefined
    }
    clearTimeout(this.#retry)
    if (!reason || !retry || (target.kind === 'local' && this.#retries >= MAX_LOCAL_RETRIES)) return
    this.#retry = setTimeout(retry, Math.min(FIRST_RETRY_MS * 2 ** this.#retries++, LONGEST_RETRY_MS)).unref()
  }
}
