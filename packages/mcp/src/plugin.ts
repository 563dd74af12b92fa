import { messageOf } from '@sluice/core/internal'
import type { Context } from 'cordis'
import { z } from 'zod'
import { Catalog } from './catalog.ts'
import { ServerConfig } from './config.ts'
import { lineageEnv } from './lineage.ts'
import { Redactor } from './redactor.ts'
import { resolveTarget, type Target } from './target.ts'
import { toTool } from './tool.ts'
import { Upstream } from './upstream.ts'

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
  const warn = (message: string): void => ctx.logger.warn('%s', message)
  const listAsDisabled = (problem?: string): void =>
    ctx.mcp.track({
      state: () => ({ name, status: 'disabled', toolCount: 0, ...(problem && { problem }) }),
      started: Promise.resolve(),
    })

  if (server.disabled) return listAsDisabled()
  let target: Target
  try {
    target = resolveTarget(server, redactor, workspaceFolder)
    if (target.kind === 'local') Object.assign(target.env, lineageEnv(server, ctx.mcp.configFile))
  } catch (error) {
    const problem = redactor.printable(`MCP server "${name}" is disabled: ${messageOf(error)}`)
    warn(problem)
    return listAsDisabled(problem)
  }

  const catalog = new Catalog({
    register: (listed) => ctx.tools.register(toTool(listed, upstream)),
    warn: (problem) => warn(redactor.printable(`MCP server "${name}": ${problem}`)),
  })
  const expect = (work: Promise<unknown>): void => ctx.tools.expect(work, { prefix: `${name}.` })
  const upstream: Upstream = new Upstream(
    { name, server, target, redactor },
    { onTools: (entries) => catalog.update(entries), expect, warn },
  )
  ctx.effect(() => () => upstream.dispose())
  const started = upstream.start()
  expect(started)
  ctx.mcp.track({ state: () => ({ name, ...upstream.health, toolCount: catalog.size }), started })
}

/** Connects to one MCP server in the background, and registers its tools as `NAME.TOOL`. */
export const McpServer = { name: 'mcp-server', inject: ['tools', 'mcp'], Config, apply }
