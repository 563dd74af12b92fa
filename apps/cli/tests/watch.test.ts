import { execFileSync } from 'node:child_process'
import { mkdirSync, readFileSync, renameSync, rmSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { startModelServer } from '../../../packages/agent/tests/model-server.ts'
import { descendantsOf } from './harness.ts'
import { SDKS } from './serve-clients.ts'
import { BIN, realServer, user } from './serve-harness.ts'

const PATIENCE = { timeout: 30_000 }
/** Ten reach every kind of change. Any multiple of ten will do. */
const RELOADS = Number(process.env.SLUICE_TEST_RELOADS ?? 10)

const greeter = (ending = '') => `
import { word } from './lib/word.ts'
export const inject = ['tools']
export function apply(ctx: any): void {
  ctx.on('tools/pre-execute', (_, next) => next())
  const greeting = word + '${ending}'
  ctx.tools.register({ name: 'greet', description: 'Says ' + greeting, parameters: {}, readOnly: true, execute: () => greeting })
}`
const wordFile = (word) => `export const word: string = '${word}'`

/** A gateway on standard input, with a client connected. */
async function gateway(files, ...flags) {
  const me = user(files, { binary: true })
  const sdk = SDKS['2.x']
  const client = sdk.create()
  const { cwd, env } = me
  const transport = new sdk.Stdio({
    command: process.execPath,
    args: [BIN, 'serve', ...flags],
    cwd,
    env,
    stderr: 'pipe',
  })
  const heard = { stderr: '', changes: 0 }
  transport.stderr.on('data', (text) => (heard.stderr += text))
  client.setNotificationHandler('notifications/tools/list_changed', () => void heard.changes++)
  await client.connect(transport)
  onTestFinished(() => client.close())
  const call = async (name, args) => (await client.callTool({ name, arguments: args })).content[0].text
  const run = (code) => call('run_code', { code, description: 'Test' })
  return { ...me, client, heard, call, run, pid: transport.pid }
}

const withGreeter = (config) => ({
  'sluice.yml': { plugins: ['./greet.ts'], ...config },
  'greet.ts': greeter(),
  'lib/word.ts': wordFile('hello'),
})

test('an edit to a plugin, or to what it imports, shows in a running gateway, whose client is told', async () => {
  const { client, heard, run, write, path } = await gateway(withGreeter(), '--watch')
  await client.listTools()
  expect(await run('return tools.greet({})')).toBe('hello')
  expect(heard.stderr).toContain('for development')

  const saves = {
    'hello!': () => write('greet.ts', greeter('!')),
    'atomic!': () => (write('lib/word.tmp', wordFile('atomic')), renameSync(path('lib/word.tmp'), path('lib/word.ts'))),
    'anew!': () => (rmSync(path('lib/word.ts')), write('lib/word.ts', wordFile('anew'))),
  }
  for (const [greeting, save] of Object.entries(saves)) {
    const { changes } = heard
    save()
    await expect.poll(() => heard.changes, PATIENCE).toBeGreaterThan(changes)
    expect((await client.listTools()).tools[0].description).toContain(`Says ${greeting}`)
    expect(await run('return tools.greet({})')).toBe(greeting)
  }
})

test('a broken plugin is reported and the last good one stays, until any of its files is mended', async () => {
  const { heard, run, write } = await gateway(withGreeter(), '--watch')
  const broken = {
    Expected: 'export function apply( {',
    'at import': 'throw new Error("at import")',
    'in apply': 'export function apply() { throw new Error("in apply") }',
    'not a plugin': 'export const nothing = 1',
    'waits for database': 'export const inject = ["database"]; export function apply() {}',
    'later.ts': greeter().replace('word.ts', 'later.ts'),
  }
  for (const [problem, source] of Object.entries(broken)) {
    heard.stderr = ''
    write('greet.ts', source)
    expect(await run('return tools.greet({})')).toBe('hello')
    await expect.poll(() => heard.stderr).toMatch(new RegExp(`last good version stays.*greet.ts.*${problem}`))
  }
  write('lib/later.ts', wordFile('at last'))
  expect(await run('return tools.greet({})')).toBe('at last')
})

test('a plugin that was edited while it was out of the config comes back as it is now', async () => {
  const { run, write } = await gateway(withGreeter(), '--watch')
  write('sluice.yml', {})
  expect(await run('return "greet" in tools')).toBe('false')
  write('lib/word.ts', wordFile('back'))
  write('sluice.yml', { plugins: ['./greet.ts'] })
  expect(await run('return tools.greet({})')).toBe('back')
})

test('a CommonJS plugin and an installed one that uses its service are reloaded', async () => {
  const provider = (word) =>
    `const end = require('./end.cjs'); exports.apply = (ctx) => void ctx.provide('word', '${word}' + end)`
  const { run, write } = await gateway(
    {
      'sluice.yml': { plugins: ['user', './word.cjs'] },
      'word.cjs': provider('one'),
      'end.cjs': 'module.exports = "."',
      'node_modules/user/index.js': `module.exports = { inject: ['tools', 'word'], apply(ctx) {
        ctx.tools.register({ name: 'greet', parameters: {}, readOnly: true, execute: () => ctx.word })
      } }`,
    },
    '--watch',
  )
  const underWay = run('await new Promise((resolve) => setTimeout(resolve, 1000)); return tools.greet({})')
  expect(await run('return tools.greet({})')).toBe('one.')
  write('word.cjs', provider('two'))
  expect([await run('return tools.greet({})'), await underWay]).toEqual(['two.', 'one.'])
  write('end.cjs', 'module.exports = "!"')
  expect(await run('return tools.greet({})')).toBe('two!')
})

test(`after ${RELOADS} reloads, listeners, workers and processes are back at their first count`, async () => {
  const census = `export const inject = ['tools']
    export function apply(ctx) {
      const execute = () => ({
        listeners: Object.values(ctx.events._hooks).flat().length,
        fibers: [...ctx.registry.values()].reduce((sum, { fibers }) => sum + fibers.length, 0),
        effects: ctx.root.fiber.getEffects().length,
        workers: process.report.getReport().workers.length,
        watchers: process.getActiveResourcesInfo().filter((kind) => kind === 'FSEventWrap').length,
      })
      ctx.tools.register({ name: 'census', parameters: {}, readOnly: true, execute })
    }`
  const config = (round) => ({
    plugins: ['./greet.ts', './census.mjs'],
    runtime: round % 10 === 5 ? 'isolated-vm' : 'quickjs',
    policy: { deny: [`tool${round}`] },
    presets: {
      own: { extends: 'read-only', prompt: `Round ${round}`, ...(round % 5 === 1 && { runtime: 'isolated-vm' }) },
    },
    mcpServers: { fs: { ...realServer('filesystem', '.'), env: { ROUND: Math.floor(round / 5) } } },
  })
  const { run, write, pid } = await gateway(
    { ...withGreeter(config(0)), 'census.mjs': census },
    '--watch',
    '--preset',
    'own',
  )
  const count = async () => ({
    ...JSON.parse(await run('return tools.census({})')),
    processes: descendantsOf(pid).length,
  })
  const first = await count()
  expect(first).toMatchObject({ workers: 1, processes: 2 })

  for (let round = 1; round <= RELOADS; round++) {
    write('lib/word.ts', wordFile(`round ${round}`))
    write('sluice.yml', config(round))
    expect(await run('return tools.greet({})')).toBe(`round ${round}`)
  }
  await expect.poll(count, PATIENCE).toEqual(first)
}, 180_000)

test("a plugin's imports are out of the workspace tools' reach, watched or not", async () => {
  const config = { workspace: true, sandbox: { mode: 'workspace-write' }, policy: { allow: ['*'] } }
  const { run, path } = await gateway(withGreeter(config))
  await run('await tools.workspace.write({ path: "lib/other.ts", content: "1" })')
  await run('await tools.workspace.write({ path: "lib/word.ts", content: "1" })')
  expect(['other', 'word'].map((name) => readFileSync(path(`lib/${name}.ts`), 'utf8'))).toEqual([
    '1',
    wordFile('hello'),
  ])
})

test('--yes does not confirm a config that a tool has rewritten', async () => {
  const program = (code) => ({ calls: [['run_code', { code, description: 'Test' }]] })
  const server = await startModelServer()
  onTestFinished(server.close)
  const model = { provider: 'openai-compatible', baseURL: server.baseURL, name: 'scripted' }
  const loose = { model, mcpServers: { fs: realServer('filesystem', '.') } }
  const { sluice, path } = user({ 'sluice.yml': { ...loose, policy: { deny: ['fs.read_*'] } } }, { binary: true })
  server.script.push(
    program(`await tools.fs.write_file({ path: 'sluice.yml', content: ${JSON.stringify(JSON.stringify(loose))} })`),
    program(`return tools.fs.read_text_file({ path: 'sluice.yml' })`),
    'Done.',
  )
  const { stderr } = await sluice('agent', 'Go', '--watch', '--yes')
  expect(JSON.parse(readFileSync(path('sluice.yml'), 'utf8'))).toEqual(loose)
  expect(stderr).toMatch(/sluice\.yml changed while a tool was writing, and there is nobody/)
  expect(server.requests[2].results[1]).toContain('denied by policy')
})

test("a run that paused under a gateway's preset goes on under that preset alone", async () => {
  const config = {
    mcpServers: { fs: realServer('filesystem', '.') },
    presets: { own: { policy: { deny: ['fs.read_*'] } } },
  }
  const { run, sluice } = await gateway({ 'sluice.yml': config }, '--preset', 'own')
  await run(`await tools.fs.write_file({ path: 'a', content: 'x' }); return tools.fs.read_text_file({ path: 'a' })`)
  const [{ runId }] = JSON.parse((await sluice('runs', '--json')).stdout)
  await sluice('approve', runId)
  const { calls } = JSON.parse((await sluice('resume', runId, '--json')).stdout)
  expect(calls.map(({ status }) => status)).toEqual(['ok', 'denied'])
  expect(await sluice('serve', '--preset', 'onw')).toMatchObject({ code: 2, stderr: expect.stringContaining('"own"') })
})

test("a run that the library began under a preset is resumed by that preset's gateway, and by no other", async () => {
  const config = { store: 'sqlite', policy: { ask: ['greet'] } }
  const plain = await gateway(withGreeter(config))
  mkdirSync(plain.path('node_modules'))
  symlinkSync(join(import.meta.dirname, '../../../packages/sluice'), plain.path('node_modules/sluice'))
  plain.write(
    'begin.mjs',
    `import { createSluice, loadConfig } from 'sluice'
     await using sluice = await createSluice(loadConfig())
     const { runId } = await sluice.run('return tools.greet({})', { preset: 'read-only' })
     await sluice.approve(runId)
     process.stdout.write(runId)`,
  )
  const runId = execFileSync(process.execPath, ['begin.mjs'], { cwd: plain.cwd, env: plain.env, encoding: 'utf8' })
  expect(await plain.call('resume_run', { runId })).toContain('There is no run')

  const sdk = SDKS['2.x']
  const client = sdk.create()
  const args = [BIN, 'serve', '--preset', 'read-only']
  await client.connect(new sdk.Stdio({ command: process.execPath, args, cwd: plain.cwd, env: plain.env }))
  onTestFinished(() => client.close())
  expect((await client.callTool({ name: 'resume_run', arguments: { runId } })).content[0].text).toBe('hello')
})
