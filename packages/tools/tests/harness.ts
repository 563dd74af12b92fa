import { Approval } from '@sluice/approval'
import { bindScopeParent, createScope } from '@sluice/core'
import { Sessions } from '@sluice/session'
import { SystemPrompt } from '@sluice/system-prompt'
import { Context } from 'cordis'
import { onTestFinished, vi } from 'vitest'
import { defineTool, NativeToolExecutor, ToolRegistry } from '../src/index.ts'

/** A read-only tool that returns its arguments. Its `execute` is a spy. */
export function tool(name, { execute = (args) => args, ...rest } = {}) {
  const defaults = { description: `Does ${name}.`, parameters: { type: 'object' }, readOnly: true }
  return defineTool({ name, ...defaults, ...rest, execute: vi.fn(execute) })
}

export const write = (name, rest) => tool(name, { readOnly: false, ...rest })

export function toolCall(name, args = {}, id = 'call') {
  return { type: 'tool-call', id, name, arguments: typeof args === 'string' ? args : JSON.stringify(args) }
}

export const codeOf = (result) => result.error?.info.code
export const text = (content) => [{ type: 'text', text: content }]
export const note = (content) => ({ role: 'user', content: text(content) })

/** Lets everything happen that can happen without a timer. */
export const settle = () => new Promise((resolve) => setImmediate(resolve))

export const logged = ({ session }, type) =>
  session.snapshotEvents().flatMap((event) => (event.type === type ? [event.data] : []))

/** The services around the registry, with no executor. */
export async function mountRegistry({ tools = [], approval = true, toolOrder, ...config } = {}) {
  const ctx = new Context()
  onTestFinished(() => ctx.fiber.dispose())
  const warnings = []
  ctx.logger.exporter({ levels: { default: 3 }, export: ({ args }) => void warnings.push(String(args.at(-1))) })
  await ctx.plugin(Sessions)
  await ctx.plugin(SystemPrompt, { toolOrder })
  if (approval) await ctx.plugin(Approval)
  const registry = await ctx.plugin(ToolRegistry, config)
  for (const each of tools) ctx.tools.register(each)

  /** Also serves as a preset, by being another's `parent`. */
  function createAgent(parent) {
    const agent = { id: 'agent', session: ctx.sessions.create(crypto.randomUUID(), { cwd: '/project' }) }
    if (parent) bindScopeParent(agent, parent)
    return Object.assign(agent, createScope(ctx, agent))
  }
  async function execute(calls, request) {
    const { results } = await ctx.tools.execute({ calls, signal: new AbortController().signal, ...request })
    return results.map(({ result }) => result)
  }
  const call = async (name, args, request) => (await execute([toolCall(name, args)], request))[0]
  const declared = async (request) => (await ctx.systemPrompt.assemble(request)).tools.map(({ name }) => name)
  return { ctx, registry, warnings, createAgent, execute, call, declared }
}

export async function mountNative(options) {
  const mounted = await mountRegistry(options)
  await mounted.ctx.plugin(NativeToolExecutor)
  return mounted
}
