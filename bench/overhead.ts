// What Sluice adds where users feel it: start-up, calls to a server, the store and pauses. Each is a ratio from one run.
// Build first, then: node bench/overhead.ts
import { execFileSync, spawn } from 'node:child_process'
import { once } from 'node:events'
import { globSync, mkdtempSync, rmSync, statSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { createInterface } from 'node:readline'
import { createSluice, defineTool, z } from '../packages/sluice/dist/index.js'
import { median, timed } from './measure.ts'

const CLI = join(import.meta.dirname, '../apps/cli/bin/sluice.js')
const SHOP = join(import.meta.dirname, 'overhead/shop.ts')
const WARM_UP = 2
const CALLS = 1000
const LARGE_BYTES = 10_000_000

const folder = mkdtempSync(join(tmpdir(), 'sluice-overhead-'))
process.on('exit', () => rmSync(folder, { recursive: true, force: true }))
writeFileSync(join(folder, 'empty.json'), '{}')
writeFileSync(
  join(folder, 'shop.json'),
  JSON.stringify({ mcpServers: { shop: { command: process.execPath, args: [SHOP] } } }),
)
writeFileSync(join(folder, 'one.ts'), 'return 1')
writeFileSync(join(folder, 'large.ts'), `return (await tools.shop.read({ size: ${LARGE_BYTES} })).length`)

const inHome = (home: string) => ({ cwd: folder, env: { ...process.env, SLUICE_HOME: join(folder, home) } })

type Job = () => Promise<unknown>

/** The median time of `a` over that of `b`, taken in turns. */
async function ratio(a: Job, b: Job, rounds: number): Promise<number> {
  const pairs: [number, number][] = []
  for (let round = 0; round < WARM_UP + rounds; round++) pairs.push([await timed(a), await timed(b)])
  const counted = pairs.slice(WARM_UP)
  return median(counted.map(([ms]) => ms)) / median(counted.map(([, ms]) => ms))
}

function overBareNode(...args: string[]): Promise<number> {
  const node = (argv: string[]) => async () =>
    execFileSync(process.execPath, argv, { ...inHome('cold'), stdio: 'ignore' })
  return ratio(node([CLI, ...args]), node(['-e', '1']), 9)
}

/** Starts an MCP server, and talks to it one request at a time with no SDK in between. */
async function connect(...args: string[]) {
  const child = spawn(process.execPath, args, { ...inHome('gateway'), stdio: ['pipe', 'pipe', 'ignore'] })
  const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]()
  const send = (message: object) => child.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`)
  let id = 0
  async function request(method: string, params: object): Promise<void> {
    send({ id: ++id, method, params })
    for (;;) {
      const reply = JSON.parse((await lines.next()).value)
      if (reply.error || reply.result?.isError) throw new Error(`${method} failed: ${JSON.stringify(reply)}`)
      if (reply.id === id) return
    }
  }
  const clientInfo = { name: 'bench', version: '1' }
  await request('initialize', { protocolVersion: '2025-06-18', capabilities: {}, clientInfo })
  send({ method: 'notifications/initialized' })
  return {
    call: (name: string, args: object) => request('tools/call', { name, arguments: args }),
    [Symbol.asyncDispose]: async () => void (child.stdin.end(), await once(child, 'exit')),
  }
}

async function gatewayOverPipe(): Promise<number> {
  await using shop = await connect(SHOP)
  await using gateway = await connect(CLI, 'serve', '--config', 'shop.json')
  const code = `for (let i = 0; i < ${CALLS}; i++) await tools.shop.read({ id: String(i) })`
  const direct = async () => {
    for (let i = 0; i < CALLS; i++) await shop.call('read', { id: String(i) })
  }
  return await ratio(() => gateway.call('run_code', { code, description: 'Reads records' }), direct, 5)
}

function storedOverRead(): number {
  const args = [CLI, 'run', 'large.ts', '--config', 'shop.json', '--quiet']
  const length = Number(execFileSync(process.execPath, args, inHome('large')))
  if (length !== LARGE_BYTES) throw new Error('The large read failed.')
  const files = globSync(join(folder, 'large/**')).map((path) => statSync(path))
  return files.reduce((sum, file) => sum + (file.isFile() ? file.size : 0), 0) / LARGE_BYTES
}

async function manyPausesOverFew(): Promise<number> {
  const pay = defineTool({
    name: 'pay',
    description: 'Pays.',
    parameters: z.object({ i: z.number() }),
    execute: () => 1,
  })
  await using sluice = await createSluice({ tools: [pay], policy: { ask: ['pay'] } })
  const pauses = (count: number) => async () => {
    let result = await sluice.run(`for (let i = 0; i < ${count}; i++) await tools.pay({ i })`)
    while (result.status === 'paused') {
      await sluice.approve(result.runId)
      result = await sluice.resume(result.runId)
    }
    if (result.status !== 'ok' || result.calls.length !== count) throw new Error('The run did not finish.')
  }
  return await ratio(pauses(100), pauses(10), 3)
}

const figures: [name: string, value: number, target: number][] = [
  ['--version, over bare Node', await overBareNode('--version'), 2.5],
  ['A cold run, over bare Node', await overBareNode('run', 'one.ts', '--config', 'empty.json'), 8],
  ['1,000 MCP calls through the gateway, over the bare pipe', await gatewayOverPipe(), 4],
  ['Bytes stored, over bytes read', storedOverRead(), 1.1],
  ['100 pauses in a row, over 10', await manyPausesOverFew(), 15],
]
for (const [name, value, target] of figures) console.log(`${name}: ${value.toFixed(2)} (target ${target})`)
process.exitCode = figures.some(([, value, target]) => value > target) ? 1 : 0
