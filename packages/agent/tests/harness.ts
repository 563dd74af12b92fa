import { Approval } from '@sluice/approval'
import { Discovery, PtcExecutor } from '@sluice/executor-ptc'
import { QuickJsRuntime } from '@sluice/ptc-runtime-quickjs'
import { Sessions } from '@sluice/session'
import { SystemPrompt } from '@sluice/system-prompt'
import { ToolSearch } from '@sluice/tool-search'
import { defineTool, NativeToolExecutor, ToolRegistry } from '@sluice/tools'
import { Context } from 'cordis'
import { expect, onTestFinished, vi } from 'vitest'
import { Agents } from '../src/index.ts'
import { startModelServer } from './model-server.ts'

export const KEY = 'sk-test-0123456789'

export const WIRES = {
  'OpenAI-compatible': { provider: 'openai-compatible' },
  'OpenAI Chat Completions': { provider: 'openai' },
  'OpenAI Responses': { provider: 'openai', api: 'responses' },
  Anthropic: { provider: 'anthropic' },
}

export const call = (name, args = {}) => ({ calls: [[name, args]] })
export const program = (code) => call('run_code', { code, description: 'A test program' })
export const plan = (step) => ({ plan: [{ step, status: 'pending' }] })

/** An agent with a scripted model and four tools. `ran` lists the tools that ran. */
export async function setUp(script, { wire = 'OpenAI-compatible', ptc, model, config, policy } = {}) {
  vi.stubEnv('TEST_MODEL_KEY', KEY)
  const server = await startModelServer(script)
  const ctx = new Context()
  onTestFinished(async () => {
    await ctx.fiber.dispose()
    server.close()
    vi.unstubAllEnvs()
  })
  await ctx.plugin(Sessions)
  await ctx.plugin(SystemPrompt)
  await ctx.plugin(Approval)
  await ctx.plugin(ToolRegistry, { policy })
  if (ptc) {
    await ctx.plugin(ToolSearch)
    await ctx.plugin(Discovery)
    await ctx.plugin(QuickJsRuntime)
  }
  await ctx.plugin(ptc ? PtcExecutor : NativeToolExecutor)
  await ctx.plugin(Agents, config)

  const ran = []
  const addTool = (name, execute = () => `${name} ran`, extra = {}) => {
    const run = (args, context) => {
      ran.push(name)
      return execute(args, context)
    }
    const definition = { name, description: `The ${name} tool.`, parameters: { type: 'object' }, readOnly: true }
    return ctx.tools.register(defineTool({ ...definition, execute: run, ...extra }), { trusted: true })
  }
  addTool('fs.read')
  addTool('fs.write', undefined, { readOnly: false })
  addTool('search.web')
  addTool('workspace.shell')

  const modelConfig = {
    ...WIRES[wire],
    name: 'scripted',
    baseURL: server.baseURL,
    apiKeyEnv: 'TEST_MODEL_KEY',
    ...model,
  }
  const unsetModel = ctx.agents.setModel(modelConfig)
  ctx.agents.setGroups({ web: ['search.*'] })
  const notices = []
  const contracts = []
  ctx.on('agent/notice', (_, notice) => void notices.push(notice))
  ctx.on('agent/tools-resolved', (_, contract) => void contracts.push(contract))
  const agent = await ctx.agents.create({ scope: ctx })
  return { ctx, agent, server, requests: server.requests, ran, addTool, notices, contracts, modelConfig, unsetModel }
}

export function expectEveryCallAnswered({ session }) {
  const messages = session.deriveMessages()
  const calls = messages.flatMap(({ content }) => content.filter(({ type }) => type === 'tool-call'))
  expect(calls.length).toBeGreaterThan(0)
  expect(messages.flatMap(({ callId }) => callId ?? [])).toEqual(calls.map(({ id }) => id))
}

export const untilAbort = (_, { signal }) =>
  new Promise((_, reject) => signal.addEventListener('abort', () => reject(signal.reason)))
