// How many forms a person gets for common tasks, counted by an MCP client on the gateway. Build first, then:
//   node bench/questions.ts [CATALOG_FOLDER]
// Each SERVER.json in the folder holds the `tools` of one server's `tools/list`. They are served without their marks.
import { execFileSync } from 'node:child_process'
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { basename, join, resolve } from 'node:path'
import { Client } from '@modelcontextprotocol/client'
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio'
import * as programs from './questions/programs.ts'

const BIN = join(import.meta.dirname, '../apps/cli/bin/sluice.js')
const FILESYSTEM = join(import.meta.dirname, '../node_modules/@modelcontextprotocol/server-filesystem/dist/index.js')
const PROTOCOLS = { '2025': 'legacy', '2026-07-28': { pin: '2026-07-28' } } as const
const MAX_RESUMES = 50

interface Gateway extends AsyncDisposable {
  /** Takes a program to its end, and counts the forms. With no decision, each answer covers one call. */
  questions(code: string, decision?: string, dryRun?: boolean): Promise<number>
  /** How many calls of that kind have reached the unmarked servers. */
  calls(kind: 'read' | 'write'): number
  /** How many files hold that text. */
  files(text: string): number
}

const [catalogs] = process.argv.slice(2)
const root = mkdtempSync(join(tmpdir(), 'sluice-questions-'))
process.on('exit', () => rmSync(root, { recursive: true, force: true }))
const table: Record<string, Record<string, number | string>> = {}

const unmarked = (kind: string): string[] => [join(import.meta.dirname, 'questions/server.ts'), 'calls.log', kind]

async function open(
  servers: Record<string, string[]>,
  protocol: keyof typeof PROTOCOLS,
  reviews: boolean,
): Promise<Gateway> {
  const cwd = mkdtempSync(join(root, 'project-'))
  const env = { PATH: process.env.PATH ?? '', SLUICE_HOME: join(cwd, 'home') }
  const entries = Object.entries(servers).map(([name, args]) => [name, { command: process.execPath, args }])
  writeFileSync(join(cwd, 'sluice.yml'), JSON.stringify({ mcpServers: Object.fromEntries(entries) }))
  writeFileSync(join(cwd, 'calls.log'), '')
  mkdirSync(join(cwd, 'data'))
  for (let n = 0; n < 25; n++) writeFileSync(join(cwd, `data/note${n}.txt`), 'draft')
  if (reviews) execFileSync(process.execPath, [BIN, 'review', '--yes'], { cwd, env })

  const options = { versionNegotiation: { mode: PROTOCOLS[protocol] }, capabilities: { elicitation: { form: {} } } }
  const client = new Client({ name: 'bench', version: '1' }, options)
  let [forms, answer] = [0, undefined as string | undefined]
  client.setRequestHandler('elicitation/create', () => {
    forms++
    return { action: 'accept', content: answer ? { decision: answer } : undefined }
  })
  await client.connect(
    new StdioClientTransport({ command: process.execPath, args: [BIN, 'serve'], cwd, env, stderr: 'ignore' }),
  )
  const call = async (name: string, args: Record<string, unknown>): Promise<string> =>
    JSON.stringify(await client.callTool({ name, arguments: args }, { timeout: 300_000 }))

  return {
    async questions(code, decision, dryRun = false) {
      ;[forms, answer] = [0, decision]
      let result = await call('run_code', { code, description: 'A task of the benchmark', dryRun })
      for (let resumes = 0; ; resumes++) {
        const [, runId] = /resume_run with the runId ([\w-]+)/.exec(result) ?? []
        if (!runId && (decision === 'stop' || !result.includes('"isError":true'))) return forms
        if (!runId || resumes === MAX_RESUMES) throw new Error(`A run did not end well: ${result}`)
        result = await call('resume_run', { runId })
      }
    },
    calls: (kind) => readFileSync(join(cwd, 'calls.log'), 'utf8').split(kind).length - 1,
    files: (text) =>
      readdirSync(join(cwd, 'data')).filter((file) => readFileSync(join(cwd, 'data', file), 'utf8') === text).length,
    [Symbol.asyncDispose]: () => client.close(),
  }
}

/** Few questions prove nothing unless the work was done. */
function expectCount(what: string, actual: number, expected: number): void {
  if (actual !== expected) throw new Error(`Expected ${expected} ${what}, and found ${actual}.`)
}

/** The control has no review and no dry run, and its person approves or denies one call at a time. */
async function countTasks(column: keyof typeof PROTOCOLS | 'control'): Promise<void> {
  const isControl = column === 'control'
  const servers = { fs: [FILESYSTEM, 'data'], shop: unmarked('retail'), desk: unmarked('tickets') }
  await using gateway = await open(servers, isControl ? '2025' : column, !isControl)
  const ask = (code: string, decision: string, dryRun = false): Promise<number> =>
    isControl ? gateway.questions(code) : gateway.questions(code, decision, dryRun)

  for (const [round, dryRun] of (isControl ? [false] : [false, true]).entries()) {
    let [total, over] = [0, 0]
    for (const { code, writes } of programs.RETAIL_TASKS) {
      const before = gateway.calls('write')
      const asked = await ask(code(round), dryRun ? 'once' : 'run', dryRun)
      expectCount('retail writes', gateway.calls('write') - before, writes)
      total += asked
      if (asked > Math.min(writes, 1)) over++
    }
    const writing = programs.RETAIL_TASKS.filter(({ writes }) => writes).length
    // Without a plan, nobody can know of a write through another tool before the program makes it.
    record(`14 retail tasks, ${dryRun ? 'as dry runs' : 'run at once'}`, column, total, dryRun ? writing : undefined)
    if (dryRun) expectCount('programs with a question too many', over, 0)
  }

  record('Edit 25 files in a loop', column, await ask(programs.EDIT_25, 'run'), 1)
  expectCount('edited files', gateway.files('final'), 25)
  record(
    'Say no to 30 writes in a loop',
    column,
    await gateway.questions(programs.TRY_30_IN_A_LOOP, isControl ? 'deny' : 'stop'),
    1,
  )
  if (!isControl) record('Say no to 30 writes at once', column, await ask(programs.TRY_30_AT_ONCE, 'deny'), 1)
  expectCount('files written against a no', gateway.files('new'), 0)
  record('200 writes in one Promise.all', column, await ask(programs.WRITE_200, 'once'), 1)
  expectCount('written files', gateway.files('new'), 200)
  const before = gateway.calls('write')
  record('Create, comment, assign, three times', column, await ask(programs.THREE_TICKETS, 'once', true), 1)
  expectCount('ticket writes', gateway.calls('write') - before, 9)
}

/** Calls each tool that its server really marks as a read. If one asks, the person says that it only reads. */
async function countCatalogs(folder: string, column: keyof typeof PROTOCOLS | 'control'): Promise<void> {
  const files = readdirSync(folder).filter((file) => file.endsWith('.json'))
  const calls = files.flatMap((file) => {
    const tools: { name: string; inputSchema: programs.Schema; annotations?: { readOnlyHint?: boolean } }[] =
      JSON.parse(readFileSync(join(folder, file), 'utf8'))
    return tools
      .filter(({ annotations }) => annotations?.readOnlyHint)
      .map(({ name, inputSchema }) => [basename(file, '.json'), name, programs.exampleOf(inputSchema)])
  })
  const code = `for (const [server, name, args] of ${JSON.stringify(calls)}) await tools[server][name](args)`
  const servers = Object.fromEntries(files.map((file) => [basename(file, '.json'), unmarked(resolve(folder, file))]))
  const isControl = column === 'control'
  await using gateway = await open(servers, isControl ? '2025' : column, !isControl)
  for (const time of ['first', 'second']) {
    const asked = await gateway.questions(code, isControl ? undefined : 'read-only')
    record(`${calls.length} reads of the catalogs, the ${time} time`, column, asked, time === 'first' ? undefined : 0)
  }
  expectCount('reads', gateway.calls('read'), 2 * calls.length)
}

function record(task: string, column: string, questions: number, target: number | undefined): void {
  table[task] = { ...table[task], [column]: questions, target: target ?? '' }
  if (column === 'control' || target === undefined || questions <= target) return
  console.log(`MISSED: ${task}, on ${column}: ${questions} questions.`)
  process.exitCode = 1
}

for (const column of ['2025', '2026-07-28', 'control'] as const) {
  if (catalogs) await countCatalogs(catalogs, column)
  await countTasks(column)
}
console.table(table, ['control', ...Object.keys(PROTOCOLS), 'target'])
