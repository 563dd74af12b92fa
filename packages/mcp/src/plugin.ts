import { messageOf } from '@sluice/core/internal'
import { Redactor, Status, toolFilter } from '@sluice/upstream/internal'
import type { Context } from 'cordis'
import { z } from 'zod'
import { Catalog } from './catalog.ts'
import { ServerConfig } from './config.ts'
import { lineageEnv } from './lineage.ts'
import { Server } from './server.ts'
import { resolveTarget, type Target } from './target.ts'
import { toTool } from './tool.ts'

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
  const status = new Status(`MCP server "${name}"`, redactor, (message) => ctx.logger.warn('%s', message))
  const listAsDisabled = (): void =>
    ctx.mcp.track({
      state: () => ({ name, ...status.health, status: 'disabled', toolCount: 0 }),
      started: Promise.resolve(),
    })

  if (server.disabled) return listAsDisabled()
  let target: Target
  try {
    target = resolveTarget(server, redactor, workspaceFolder)
    if (target.kind === 'local') Object.assign(target.env, lineageEnv(server, ctx.mcp.configFile))
  } catch (error) {
    status.report('disabled', `is disabled: ${messageOf(error)}`)
    return listAsDisabled()
  }

  const catalog = new Catalog({
    register: (listed) => ctx.tools.register(toTool(listed, upstream)),
    offers: toolFilter(server),
    warn: (problem) => ctx.logger.warn('%s', redactor.printable(`MCP server "${name}": ${problem}`)),
  })
  const expect = (work: Promise<unknown>): void => ctx.tools.expect(work, { prefix: `${name}.` })
  const upstream: Server = new Server(
    { name, server, target, redactor, status },
    { onTools: (entries) => catalog.update(entries), expect },
  )
  ctx.effect(() => () => upstream.dispose())
  const started = upstream.start()
  expect(started)
  ctx.mcp.track({ state: () => ({ name, ...status.health, toolCount: catalog.size }), started })
}

/** Connects to one MCP server in the background, and registers its tools as `NAME.TOOL`. */
export const McpServer = { name: 'mcp-server', inject: ['tools', 'mcp'], Config, apply }
