import { type Context, Service } from 'cordis'

declare module 'cordis' {
  interface Context {
    mcp: McpService
  }
}

export interface ServerState {
  name: string
  status: 'starting' | 'ready' | 'failed' | 'disabled'
  /** If each user has their own copy, it counts the local user's tools. */
  toolCount: number
  /** @internal */
  isPerUser?: boolean
  /** What is wrong, as a whole message that is safe to print. */
  problem?: string
}

interface TrackedServer {
  state(): ServerState
  /** Settles, and never rejects, when the first start has succeeded or failed. */
  started: Promise<void>
  /** @internal For a server that starts on first use. It never rejects. */
  start?(): Promise<void>
}

/** Knows the state of every mounted MCP server. */
export class McpService extends Service {
  /** The config file that lists the servers, by which a Sluice among them recognises itself. */
  readonly configFile: string | undefined
  private readonly tracked = new Set<TrackedServer>()

  constructor(ctx: Context, config: { configFile?: string } = {}) {
    super(ctx, 'mcp')
    this.configFile = config.configFile
  }

  servers(): ServerState[] {
    return [...this.tracked].map((server) => server.state())
  }

  /** The same, once no server is still in its first start. With `startAll`, those that wait for a first use start now. */
  async settled(/** @internal */ { startAll = false }: { startAll?: boolean } = {}): Promise<ServerState[]> {
    await Promise.all([...this.tracked].map((server) => (startAll && server.start?.()) || server.started))
    return this.servers()
  }

  /** Lists a server for as long as the calling context lives. */
  track(server: TrackedServer): void {
    this.ctx.effect(() => {
      this.tracked.add(server)
      return () => this.tracked.delete(server)
    })
  }
}
