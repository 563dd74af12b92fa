import { expect, onTestFinished, test } from 'vitest'
import { SDKS } from './serve-clients.ts'
import { user } from './serve-harness.ts'

const NOISY = `export function apply(ctx) {
  console.error('two\\nlines')
  ctx.tools.register({ name: 'pay', description: 'Pays.', parameters: { type: 'object' }, execute: async () => null })
}
export const inject = ['tools']`

test('serve logs nothing but JSON, and prunes the runs that have ended', async () => {
  const { start, sluice } = user({
    'noisy.mjs': NOISY,
    'sluice.yml': {
      plugins: ['./noisy.mjs'],
      auth: { users: { ann: { token: 'ann-secret' } } },
      policy: { ask: ['pay'] },
      prune: { olderThan: '1s', every: '1s' },
    },
  })
  const { child, until, ended } = start(['serve', '--http', '0', '--json', '--log-format', 'json'])
  const { url } = JSON.parse(await until('stdout', /.+\n/))
  const sdk = SDKS['1.x']
  const client = sdk.create()
  await client.connect(new sdk.Http(new URL(url), { requestInit: { headers: { authorization: 'Bearer ann-secret' } } }))
  onTestFinished(() => client.close())
  for (const code of ['await tools.pay({ card: "secret" })', 'throw new Error("secret")'])
    await sdk.call(client, { name: 'run_code', arguments: { code, description: 'A secret' } })
  await until('stderr', /older than 1s: 1/)
  child.kill()

  const { stderr } = await ended
  const lines = stderr
    .trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line))
  const [paused, ...others] = JSON.parse((await sluice('runs', '--json')).stdout)
  expect([paused.status, others]).toEqual(['paused', []])
  const time = expect.stringMatching(/^\d{4}-.*Z$/)
  expect(lines).toEqual(
    expect.arrayContaining([
      { time, level: 'info', message: 'two\nlines' },
      { time, level: 'info', message: `serving MCP at ${url}` },
      { time, level: 'warn', message: expect.stringContaining(`Run ${paused.runId} needs`) },
      { time, level: 'info', message: 'run ended', runId: paused.runId, user: 'ann', status: 'paused', calls: 0 },
      expect.objectContaining({ message: 'run ended', user: 'ann', status: 'failed', errorKind: 'exception' }),
    ]),
  )
  expect(stderr).not.toContain('secret')
})

// It ends only after the signal, and fails if its run is aborted by then.
const SLOW = `import { once } from 'node:events'
import { setTimeout as sleep } from 'node:timers/promises'
export function apply(ctx) {
  async function execute(_, { signal }) {
    console.error('paying')
    await once(process, 'SIGTERM')
    return sleep(300, null, { signal })
  }
  ctx.tools.register({ name: 'pay', description: 'Pays.', parameters: { type: 'object' }, execute })
}
export const inject = ['tools']`

test('at shutdown, a run that was resumed from /ui ends its write, and sends no other', async () => {
  const { start, sluice } = user({
    'slow.mjs': SLOW,
    'pay.ts': 'await tools.pay({ n: 1 }); await tools.pay({ n: 2 })',
    'sluice.yml': { plugins: ['./slow.mjs'] },
  })
  const { child, until, ended } = start(['serve', '--http', '0', '--json'])
  const { runId, pending } = JSON.parse((await sluice('run', 'pay.ts', '--json')).stdout)
  const link = new URL(JSON.parse(await until('stdout', /.+\n/)).ui)
  await fetch(new URL(`api/sessions/${runId}/answer`, link), {
    method: 'POST',
    headers: { authorization: `Bearer ${link.hash.slice('#token='.length)}` },
    body: JSON.stringify({ requestId: pending[0].id, decision: 'approve', for: 'run' }),
  })
  await until('stderr', /paying/)
  child.kill()
  await ended
  expect(JSON.parse((await sluice('audit', '--json')).stdout).map(({ status }) => status)).toEqual(['ok'])
})
