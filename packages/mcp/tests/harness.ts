import { spawnSync } from 'node:child_process'
import { mkdtempSync, readFileSync, realpathSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { SystemPrompt } from '@sluice/system-prompt'
import { NativeToolExecutor, ToolRegistry } from '@sluice/tools'
import { Context } from 'cordis'
import { onTestFinished } from 'vitest'
import { McpServer, McpService } from '../src/index.ts'

export const fixture = (name) => join(import.meta.dirname, 'fixtures', name)

export { realServer } from '../../../vitest.servers.ts'

/** The fixture server on stdio. `log` lists what it has received, and `pids` each process that it has had. */
export function scripted(options = {}, entry = {}) {
  const file = join(tempFolder(), 'log')
  const log = () => readFileSync(file, { encoding: 'utf8', flag: 'a+' }).split('\n').filter(Boolean)
  return {
    server: { command: process.execPath, args: [fixture('stdio.ts'), file, JSON.stringify(options)], ...entry },
    log,
    pids: () => log().flatMap((line) => (line.startsWith('pid ') ? [Number(line.slice(4))] : [])),
  }
}

export function tempFolder() {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'sluice-mcp-')))
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }))
  return folder
}

/** A zombie counts as gone: in a container, nobody may be there to reap it. */
export function isRunning(pid) {
  return /^\s*[^Z\s]/.test(spawnSync('ps', ['-o', 'stat=', '-p', String(pid)], { encoding: 'utf8' }).stdout)
}

export async function mount(servers, serviceConfig = {}) {
  const ctx = new Context()
  const warnings = []
  ctx.logger.exporter({ levels: { default: 3 }, export: ({ args }) => void warnings.push(String(args.at(-1))) })
  await ctx.plugin(SystemPrompt)
  await ctx.plugin(ToolRegistry, { policy: { allow: ['*'] } })
  await ctx.plugin(NativeToolExecutor)
  await ctx.plugin(McpService, serviceConfig)
  const fibers = Object.entries(servers).map(([name, server]) => ctx.plugin(McpServer, { name, server }))
  const dispose = () => Promise.all(fibers.map((fiber) => fiber.dispose()))
  onTestFinished(dispose)
  await Promise.all(fibers)

  const call = async (name, args = {}, signal = new AbortController().signal) => {
    const calls = [{ type: 'tool-call', id: 'call', name, arguments: JSON.stringify(args) }]
    return (await ctx.tools.execute({ calls, signal })).results[0].result
  }
  return {
    ctx,
    warnings,
    dispose,
    call,
    async value(name, args) {
      const result = await call(name, args)
      if (result.isError) throw new Error(result.error.message)
      return result.value
    },
    async failure(name, args, signal) {
      const { error } = await call(name, args, signal)
      return { code: error?.info.code, message: error?.message }
    },
    state: async () => (await ctx.mcp.settled())[0],
    toolNames: async () => (await ctx.tools.resolve()).catalog.schemas.map(({ name }) => name),
  }
}
