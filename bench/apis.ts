// What a large REST API costs, in tokens, start-up time and memory. Build first, then:
//   node bench/apis.ts DESCRIPTION [MORE_DESCRIPTIONS...]
// The budgets are for the first, which is meant to be GitHub's: generated/api.github.com.json in @octokit/openapi.
// For each, every operation must become a tool, and the SDK must pass `tsc --strict`. No operation is called.
import { spawnSync } from 'node:child_process'
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { basename, join, resolve } from 'node:path'
import { createInterface } from 'node:readline'
import { PassThrough } from 'node:stream'
import { countTokens } from 'gpt-tokenizer/encoding/o200k_base'
import { Gateway, stdioEndpoint } from '../packages/gateway/dist/index.js'
import { createSluice } from '../packages/sluice/dist/index.js'

const BUDGETS = { upFront: 1500, search: 2500, extraMs: 1000, extraMegabytes: 150 }
const STARTS = 5
const ROOT = join(import.meta.dirname, '..')
/** Makes a process print its CPU time and its peak memory as it ends. */
const REPORT_USAGE = `data:text/javascript,import { isMainThread } from 'node:worker_threads'
  if (isMainThread) process.on('exit', () => console.error(JSON.stringify(process.resourceUsage())))`.replace('\n', ';')

const descriptions = process.argv.slice(2).map((path) => resolve(path))
const [measured] = descriptions
if (!measured) {
  console.error('Usage: node bench/apis.ts DESCRIPTION [MORE_DESCRIPTIONS...]')
  process.exit(2)
}
const folder = mkdtempSync(join(tmpdir(), 'sluice-apis-'))
process.env.SLUICE_HOME = join(folder, 'home')
process.on('exit', () => rmSync(folder, { recursive: true }))

const configOf = (spec: string) => ({ apis: { api: { spec, baseUrl: 'http://127.0.0.1:1' } } })

function report(what: string, value: number, budget: number): void {
  console.log(`${what}: ${Math.round(value)} (budget ${budget})`)
  if (value > budget) process.exitCode = 1
}

function sluice(config: object, ...args: string[]): { stdout: string; ms: number; cpuMs: number; megabytes: number } {
  writeFileSync(join(folder, 'sluice.json'), JSON.stringify(config))
  const command = ['--import', REPORT_USAGE, join(ROOT, 'apps/cli/bin/sluice.js'), ...args]
  const began = performance.now()
  const options = { cwd: folder, input: 'return 1', encoding: 'utf8', maxBuffer: Infinity } as const
  const { status, stdout, stderr } = spawnSync(process.execPath, command, options)
  const ms = performance.now() - began
  if (status !== 0) throw new Error(stderr)
  for (const [warning] of stderr.matchAll(/^sluice: .*/gm)) console.log(warning)
  const { maxRSS, userCPUTime, systemCPUTime } = JSON.parse(stderr.trim().split('\n').at(-1) as string)
  return { stdout, ms, cpuMs: (userCPUTime + systemCPUTime) / 1000, megabytes: maxRSS / 1024 }
}

/** `sluice run` with a trivial program, with the API and without, in turns. */
function measureStarts(spec: string): void {
  const first = sluice(configOf(spec), 'run', '-')
  console.log(
    `First start: ${Math.round(first.ms)} ms, ${Math.round(first.cpuMs)} ms of CPU, ${Math.round(first.megabytes)} MB`,
  )
  const pairs = Array.from(
    { length: STARTS },
    () => [sluice({}, 'run', '-'), sluice(configOf(spec), 'run', '-')] as const,
  )
  const extra = (key: 'ms' | 'cpuMs' | 'megabytes'): number =>
    pairs.map(([without, withApi]) => withApi[key] - without[key]).sort((a, b) => a - b)[STARTS >> 1] as number
  report('Later starts, more ms than with no API', extra('ms'), BUDGETS.extraMs)
  report('Later starts, more ms of CPU', extra('cpuMs'), BUDGETS.extraMs)
  report('Later starts, more MB at the peak', extra('megabytes'), BUDGETS.extraMegabytes)
}

/** What a client of the gateway receives. Each operation's summary is one query. */
async function measureTokens(spec: string): Promise<void> {
  await using host = await createSluice(configOf(spec))
  const { schemas } = (await host.ctx.tools.resolve()).catalog
  const [input, output] = [new PassThrough(), new PassThrough()]
  await host.ctx.plugin(Gateway, { endpoint: stdioEndpoint({ input, output }) })
  const answers = createInterface(output)[Symbol.asyncIterator]()
  const ask = async (method: string, params: object): Promise<Record<string, unknown>> => {
    input.write(`${JSON.stringify({ jsonrpc: '2.0', id: method, method, params })}\n`)
    return JSON.parse((await answers.next()).value).result
  }
  const clientInfo = { name: 'bench', version: '1' }
  const { instructions } = await ask('initialize', { protocolVersion: '2025-11-25', capabilities: {}, clientInfo })
  report(
    'Tokens up front',
    countTokens(`${instructions}${JSON.stringify((await ask('tools/list', {})).tools)}`),
    BUDGETS.upFront,
  )

  const sizes: number[] = []
  for (const { description } of schemas) {
    const { content } = await ask('tools/call', {
      name: 'search_tools',
      arguments: { query: description.split('\n')[0] },
    })
    sizes.push(countTokens((content as { text: string }[]).map(({ text }) => text).join('\n')))
  }
  sizes.sort((a, b) => a - b)
  report(
    `Tokens for five matches, the median of ${sizes.length} searches`,
    sizes[sizes.length >> 1] as number,
    BUDGETS.search,
  )
  report('Tokens for five matches, the most', sizes.at(-1) as number, BUDGETS.search)
}

/** Without the reader under test. In YAML it counts the operation ids. */
function countOperations(text: string): number {
  if (!text.startsWith('{')) return text.match(/^\s*operationId:/gm)?.length ?? 0
  const keys = Object.values<object>(JSON.parse(text).paths).flatMap((item) => Object.keys(item))
  return keys.filter((key) => /^(get|put|post|delete|options|head|patch)$/.test(key)).length
}

function checkTools(spec: string): void {
  const expected = countOperations(readFileSync(spec, 'utf8'))
  const tools = JSON.parse(sluice(configOf(spec), 'tools', '--json').stdout).length
  writeFileSync(join(folder, 'sdk.ts'), sluice(configOf(spec), 'sdk').stdout)
  const flags = ['--strict', '--noEmit', '--ignoreConfig', '--types', '', 'sdk.ts']
  const tsc = spawnSync(join(ROOT, 'node_modules/.bin/tsc'), flags, { cwd: folder, encoding: 'utf8' })
  const verdict = tsc.status === 0 ? 'passes' : `fails:\n${tsc.stdout.slice(0, 2000)}`
  console.log(`${basename(spec)}: ${tools} tools for ${expected} operations, and tsc --strict ${verdict}`)
  if (tools !== expected || tsc.status !== 0) process.exitCode = 1
}

measureStarts(measured)
await measureTokens(measured)
for (const spec of descriptions) checkTools(spec)
