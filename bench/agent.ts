// Round trips and tokens of five tasks on real MCP servers, with native tool calls and with PTC. Build first, then:
//   npm install --prefix bench --ignore-scripts --legacy-peer-deps && node bench/agent.ts
// No model is involved: fixed scripts answer the real loop over loopback. Tokens are o200k_base.
import { mkdtempSync, realpathSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { countTokens } from 'gpt-tokenizer/encoding/o200k_base'
import { startModelServer } from '../packages/agent/tests/model-server.ts'
import { createSluice } from '../packages/sluice/dist/index.js'
import { TASKS, type Task, writeFixtures } from './agent-tasks.ts'

const PRESETS = { native: 'native', ptc: 'code' }

function mcpServer(name: string, rest: { args?: string[]; env?: Record<string, string> }): object {
  const script = join(import.meta.dirname, `../node_modules/@modelcontextprotocol/server-${name}/dist/index.js`)
  return { command: process.execPath, ...rest, args: [script, ...(rest.args ?? [])] }
}

/** The filesystem server wraps its text in JSON. Counting those escapes would flatter PTC. */
function unwrap(result: string): string {
  return result.startsWith('{"content":"') ? JSON.parse(result).content : result
}

/** The words of a message, without the JSON that carries them. */
function tokensOf({ content, tool_calls: calls = [] }): number {
  const parts = [unwrap(content ?? ''), ...calls.flatMap((call) => [call.function.name, call.function.arguments])]
  return countTokens(parts.join(' '))
}

async function measure(task: Task, mode: keyof typeof PRESETS) {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'sluice-bench-')))
  const model = await startModelServer()
  using cleanup = new DisposableStack()
  cleanup.defer(() => rmSync(folder, { recursive: true }))
  cleanup.defer(model.close)
  writeFixtures(folder)

  const script = task[mode]()
  let read = 0
  const reply = ({ results }) => {
    const { done, value } = script.next(results.slice(read).map(unwrap))
    read = results.length
    model.script.push(reply)
    return done ? value : { calls: value }
  }
  model.script.push(reply)

  await using sluice = await createSluice({
    mcpServers: {
      fs: mcpServer('filesystem', { args: [folder] }),
      memory: mcpServer('memory', { env: { MEMORY_FILE_PATH: join(folder, 'memory.jsonl') } }),
    },
    policy: { allow: ['*'] },
    model: { provider: 'openai-compatible', baseURL: model.baseURL, name: 'script' },
  })
  await using agent = await sluice.ctx.agents.create({ scope: await sluice.ctx.presets.scope(PRESETS[mode]) })
  const outcome = await agent.send(task.prompt, { tools: ['fs.*', 'memory.*'] })
  if (outcome.text !== task.answer || task.isDone?.(folder) === false) {
    throw new Error(`${task.title} (${mode}) went wrong: ${JSON.stringify(outcome)}`)
  }

  const sum = (counts: number[]): number => counts.reduce((total, count) => total + count, 0)
  const bodies = model.requests.map(({ body }) => body)
  const [system, ...conversation] = bodies.at(-1).messages
  const fixed = tokensOf(system) + countTokens(JSON.stringify(bodies[0].tools.map((tool) => tool.function)))
  return {
    trips: bodies.length,
    fixed,
    input: sum(bodies.map(({ messages }) => fixed + sum(messages.slice(1).map(tokensOf)))),
    output: sum(conversation.filter(({ role }) => role === 'assistant').map(tokensOf)) + countTokens(outcome.text),
  }
}

console.log('No model was involved: each reply comes from a fixed script. Each cell is native / PTC.\n')
console.log('| Task | Round trips | Input tokens | Output tokens |\n| --- | --- | --- | --- |')
let fixed = ''
for (const task of TASKS) {
  const both = [await measure(task, 'native'), await measure(task, 'ptc')]
  const cell = (key: string): string => both.map((result) => result[key].toLocaleString('en-US')).join(' / ')
  console.log(`| ${task.title} | ${cell('trips')} | ${cell('input')} | ${cell('output')} |`)
  fixed = cell('fixed')
}
console.log(`\nOf the input, the prompt and the tools take ${fixed} tokens in every request.`)
