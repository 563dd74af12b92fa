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
