import { inDialect, LIMITS, type Runner, TOOL_SCHEMA, TOOLS, type ToolBody } from '../workloads.ts'

// One adapter for each peer. Caps on the number of calls are raised so that the workloads fit.

const { timeoutMs, memoryMb } = LIMITS
const memoryLimitBytes = memoryMb * 2 ** 20

function mapTools<T>(make: (name: string, body: ToolBody) => T): T[] {
  return Object.entries(TOOLS).map(([name, body]) => make(name, body))
}

export const PEERS: Record<string, () => Promise<Runner>> = {
  async run() {
    const { createRunner } = await import('run')
    const limits = { timeoutMs, memoryLimitBytes, maxBridgeRequests: 100_000, maxInFlightBridgeRequests: 1000 }
    const runner = createRunner({ limits })
    return async (code) =>
      (await runner.run({ source: inDialect(code, 'tools.'), hostFunctions: { tools: TOOLS } })).value
  },

  async executor() {
    const { makeQuickJsExecutor } = await import('@executor-js/runtime-quickjs')
    const Effect = await import('effect/Effect')
    const executor = makeQuickJsExecutor({ timeoutMs, memoryLimitBytes })
    const invoker = {
      invoke: ({ path, args }: { path: string; args: object }) => Effect.promise(() => TOOLS[path]?.(args)),
    }
    return async (code) => (await Effect.runPromise(executor.execute(inDialect(code, 'tools.'), invoker))).result
  },

  async langchain() {
    const { ReplSession } = await import('@langchain/quickjs')
    const { tool } = await import('@langchain/core/tools')
    const { z } = await import('zod')
    const schema = z.object({ i: z.number().optional() })
    const tools = mapTools((name, body) =>
      tool(async (args: object) => JSON.stringify(await body(args)), { name, description: name, schema }),
    )
    let sessions = 0
    return async (code) => {
      const repl = new ReplSession(`s${sessions++}`, { tools, maxPtcCalls: null, memoryLimitBytes })
      try {
        return (await repl.eval(inDialect(code, 'tools.', 'JSON.parse').replace(/return ([^;]*);$/, '$1;'), timeoutMs))
          .value
      } finally {
        repl.dispose()
      }
    }
  },

  async tanstack() {
    const { createCodeModeTool } = await import('@tanstack/ai-code-mode')
    const { toolDefinition } = await import('@tanstack/ai')
    const { createNodeIsolateDriver } = await import('@tanstack/ai-isolate-node')
    const { z } = await import('zod')
    const inputSchema = z.object({ i: z.number().optional() })
    const tools = mapTools((name, body) => toolDefinition({ name, description: name, inputSchema }).server(body))
    const tool = createCodeModeTool({
      driver: createNodeIsolateDriver(),
      timeout: timeoutMs,
      memoryLimit: memoryMb,
      tools,
    })
    return async (code) => (await tool.execute({ typescriptCode: inDialect(code, 'external_') })).result
  },

  async utcp() {
    const { addFunctionToUtcpDirectCall: add } = await import('@utcp/direct-call')
    const { CodeModeUtcpClient } = await import('@utcp/code-mode')
    const template = (name: string): object => ({ call_template_type: 'direct-call', callable_name: name })
    const tools = mapTools((name, body) => {
      add(name, (i: number) => body({ i }))
      return {
        name,
        description: name,
        inputs: TOOL_SCHEMA,
        outputs: TOOL_SCHEMA,
        tags: [],
        tool_call_template: template(name),
      }
    })
    add('manual', async () => ({ utcp_version: '1.0.0', manual_version: '1.0.0', tools }))
    const client = await CodeModeUtcpClient.create()
    await client.registerManual({ name: 'tools', ...template('manual') })
    return async (code) => (await client.callToolChain(inDialect(code, 'tools.'), timeoutMs, memoryMb)).result
  },
}
