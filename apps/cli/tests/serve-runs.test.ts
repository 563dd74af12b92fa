import { existsSync, readFileSync } from 'node:fs'
import { expect, onTestFinished, test } from 'vitest'
import { SDKS, SDKS_AND_TRANSPORTS } from './serve-clients.ts'
import { BIN, realServer, user } from './serve-harness.ts'

const MODERN = '2.x on 2026-07-28'
const idIn = ({ text }) => /[\da-f-]{36}/.exec(text)[0]

/** The move needs no approval and would fail if it were repeated. The write needs approval. */
const PROGRAM = `await tools.fs.move_file({ source: 'a.txt', destination: 'b.txt' })
  await tools.fs.write_file({ path: 'c.txt', content: 'written' })
  return 'done'`

function setup() {
  const config = { mcpServers: { fs: realServer('filesystem', '.') }, policy: { allow: ['fs.move_file'] } }
  const me = user({ 'a.txt': '', 'sluice.yml': config })

  async function listen(token) {
    const { until } = me.start(['serve', '--http', '0', '--json'], { SLUICE_TOKEN: token })
    return { url: new URL(JSON.parse(await until('stdout', /.+\n/)).url), token }
  }

  /** Without `url`, the client starts a gateway of its own. `onForm` plays the person. */
  async function connect(sdkName, { url, token, onForm, fetch } = {}) {
    const sdk = SDKS[sdkName]
    const client = sdk.create(onForm && { elicitation: {} })
    if (onForm) client.setRequestHandler(sdk.elicit, ({ params }) => onForm(params))
    const { cwd, env } = me
    const transport = url
      ? new sdk.Http(url, { fetch, requestInit: { headers: { authorization: `Bearer ${token}` } } })
      : new sdk.Stdio({ command: process.execPath, args: [BIN, 'serve'], cwd, env, stderr: 'pipe' })
    let stderr = ''
    transport.stderr?.on('data', (text) => (stderr += text))
    await client.connect(transport)
    onTestFinished(() => client.close())
    async function call(name, args) {
      const { content, isError } = await sdk.call(client, { name, arguments: args })
      return { isError, text: content.map(({ text }) => text).join('\n') }
    }
    return {
      client,
      stderr: () => stderr,
      run: (code, rest) => call('run_code', { code, description: 'Test', ...rest }),
      resume: (runId) => call('resume_run', { runId }),
    }
  }

  const files = () => ['a.txt', 'b.txt', 'c.txt', 'd.txt'].filter((name) => existsSync(me.path(name)))
  return { ...me, listen, connect, files }
}

const DONE = { isError: false, text: 'done' }

test.each(SDKS_AND_TRANSPORTS)('SDK %s over %s: a person accepts, declines and cancels', async (sdk, transport) => {
  const { listen, connect, files, path } = setup()
  const actions = ['accept', 'decline', 'cancel', 'accept']
  const shown = []
  const onForm = ({ message }) => ({ action: actions[shown.push(message) - 1], content: {} })
  const { run, resume } = await connect(sdk, { ...(transport === 'HTTP' && (await listen('t'))), onForm })
  expect(await run(PROGRAM)).toEqual(DONE)
  expect(shown).toEqual([expect.stringMatching(/fs\.write_file.*"c\.txt".*"written"/s)])
  expect(readFileSync(path('c.txt'), 'utf8')).toBe('written')

  const write = 'return tools.fs.write_file({ path: "d.txt", content: "" }).then(() => "done", () => "caught")'
  expect(await run(write)).toEqual({ isError: false, text: 'caught' })
  const paused = await run(write)
  expect(files()).toEqual(['b.txt', 'c.txt'])
  expect(await resume(idIn(paused))).toEqual(DONE)
  expect(files()).toEqual(['b.txt', 'c.txt', 'd.txt'])
})

test.each(['1.x', MODERN])('SDK %s: a run is approved at a terminal, and resumed after a restart', async (sdk) => {
  const { connect, sluice, files } = setup()
  const before = await connect(sdk)
  const paused = await before.run(PROGRAM)
  expect(paused).toEqual({ isError: false, text: expect.stringMatching(/awaits a person.*resume_run/s) })
  const again = await before.resume(idIn(paused))
  expect(again.text).toContain('awaits a person')
  expect(JSON.stringify([paused, again, await before.client.listTools()])).not.toMatch(/sluice (approve|deny|resume)/)
  await expect.poll(before.stderr).toContain('sluice approve')
  await before.client.close()
  expect(files()).toEqual(['b.txt'])

  const command = /sluice (approve \S+ --request \S+)/.exec(before.stderr())[1]
  expect((await sluice(...command.split(' '))).code).toBe(0)
  expect(await (await connect(sdk)).resume(idIn(paused))).toEqual(DONE)
  expect(files()).toEqual(['b.txt', 'c.txt'])
})

test('gateways on one store are replicas for one token, and strangers for another', async () => {
  const { listen, connect, sluice, files } = setup()
  const [one, two, other] = await Promise.all([listen('t'), listen('t'), listen('u')])
  const runId = idIn(await (await connect('1.x', one)).run(PROGRAM, { dryRun: true }))
  expect((await sluice('approve', runId)).code).toBe(0)
  expect((await (await connect('2.x', other)).resume(runId)).text).toContain('There is no run')
  expect(files()).toEqual(['a.txt'])

  const racers = [await connect(MODERN, one), await connect('2.x', two)]
  expect(await Promise.all(racers.map(({ resume }) => resume(runId)))).toContainEqual(DONE)
  for (const { resume } of racers) expect(await resume(runId)).toEqual(DONE)

  // As a load balancer might, this sends each reply to the replica that did not ask.
  const balanced = (_, init) => fetch(init.body?.includes('requestState') ? two.url : one.url, init)
  const { run } = await connect(MODERN, { ...one, fetch: balanced, onForm: () => ({ action: 'accept' }) })
  expect(await run(PROGRAM.replace('b.txt', 'd.txt').replace('a.txt', 'b.txt'))).toEqual(DONE)
  expect(files()).toEqual(['c.txt', 'd.txt'])
})

test('the local user resumes a run that began with `sluice run`, and can deny it', async () => {
  const { connect, sluice, write, files } = setup()
  write('program.ts', PROGRAM)
  const { runId } = JSON.parse((await sluice('run', 'program.ts', '--json')).stdout)
  await sluice('deny', runId)
  const result = await (await connect('2.x')).resume(runId)
  expect(result).toEqual({ isError: true, text: expect.stringContaining('A person declined it') })
  expect(files()).toEqual(['b.txt'])
})
