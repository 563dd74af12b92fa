import { ensurePrivateFolder, untilAborted } from '@sluice/core/internal'
import { McpServer } from '@sluice/mcp'
import type { Context } from 'cordis'
import { decode } from '../files.ts'
import { parseJson } from '../formats/common.ts'
import { type Launch, launchOf } from '../formats/launch.ts'
import { parseServer, shortName } from '../formats/server.ts'
import { definitionOf, type Installed } from '../store/store.ts'

/** Sluice's own tools go by these, whether or not they are mounted now. */
const RESERVED = ['workspace', 'skill', 'agent']

/** How many catalog servers of each name are mounted, in all conversations of one Sluice. */
export type ServerCounts = Map<string, number>

interface ServerMount {
  claim(name: string): string
  counts: ServerCounts
  signal: AbortSignal
}

/** Starts a server, and resolves once its tools are registered. */
export async function mountServer(
  ctx: Context,
  installed: Installed,
  { claim, counts, signal }: ServerMount,
): Promise<void> {
  const definition = parseServer(parseJson(decode(definitionOf('mcp-server', installed.files))))
  const launch = launchOf(definition)
  if (launch.type === 'manual') throw new Error(launch.advice)
  const name = claim(shortName(definition))
  const namesakes = (): ReturnType<Context['mcp']['servers']> =>
    ctx.mcp.servers().filter((server) => server.name === name)
  // A configured server that is down has no tools to clash with, but the policy may still allow its name.
  if (RESERVED.includes(name) || namesakes().length > (counts.get(name) ?? 0)) throw nameTaken(name)

  ctx.effect(() => {
    counts.set(name, (counts.get(name) ?? 0) + 1)
    return () => counts.set(name, (counts.get(name) ?? 1) - 1)
  })
  await ctx.plugin(McpServer, { name, server: { ...serverConfig(launch, installed), trustAnnotations: false } })
  await untilAborted(ctx.mcp.settled(), signal)
  if (!ctx.tools.definitions().some((tool) => tool.name.startsWith(`${name}.`))) {
    throw new Error(
      namesakes().at(-1)?.status === 'ready' ? 'it has no tool that this agent may use' : 'its server did not start',
    )
  }
}

export function nameTaken(name: string): Error {
  return new Error(`the name ${name} belongs to other tools, whose policy rules it must not share`)
}

function serverConfig(launch: Launch, { program = '', dataFolder }: Installed): object {
  if (launch.type === 'remote') return { type: launch.transport, url: launch.url, headers: launch.headers }
  const { args, env } = launch
  return { command: process.execPath, args: [program, ...args], env, cwd: ensurePrivateFolder(dataFolder) }
}
