import { once } from 'node:events'
import { mkdtempSync, rmSync } from 'node:fs'
import { createServer } from 'node:http'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { json } from 'node:stream/consumers'
import { afterEach, expect, onTestFinished, test, vi } from 'vitest'
import { createSluice, defineTool } from '../src/index.ts'

const refund = defineTool({
  name: 'refund',
  description: 'Refunds.',
  parameters: { type: 'object' },
  needsApproval: (args) => `It is for ${args.card}`,
  execute: async () => null,
})
const REFUND = 'await tools.refund({ card: "4242-secret" })'

afterEach(() => void vi.unstubAllEnvs())

/** It answers with each of `replies` in turn, and then with 204. */
async function receiver(...replies) {
  const received = []
  const server = createServer(async (request, response) => {
    received.push({ path: request.url, headers: request.headers, body: await json(request) })
    const reply = replies.shift() ?? 204
    if (reply === 'cut') response.destroy()
    else if (reply !== 'hang') response.writeHead(reply, { location: '/elsewhere', 'retry-after': '0.01' }).end()
  }).listen(0, '127.0.0.1')
  await once(server, 'listening')
  onTestFinished(() => void server.close().closeAllConnections())
  return { url: `http://127.0.0.1:${server.address().port}/hook`, received }
}

async function open(webhook, config) {
  const warnings = []
  const sluice = await createSluice({ tools: [refund], webhook, ...config, onWarning: (text) => warnings.push(text) })
  onTestFinished(() => sluice.dispose())
  return Object.assign(sluice, { warnings })
}

test('each question is announced once, on any replica, with a link and nothing that the model wrote', async () => {
  const home = mkdtempSync(join(tmpdir(), 'sluice-webhook-'))
  onTestFinished(() => rmSync(home, { recursive: true }))
  vi.stubEnv('SLUICE_HOME', home).stubEnv('HOOK_TOKEN', 'open-sesame')
  const { url, received } = await receiver()
  const settings = [
    { url, headers: { Authorization: 'Bearer ${HOOK_TOKEN}' } },
    {
      store: 'sqlite',
      auth: { url: 'https://tools.example.com', users: { ci: { token: 'ci' } } },
      policy: { ask: [{ tool: 'refund', approvers: ['managers'] }] },
    },
  ]
  const [first, second] = [await open(...settings), await open(...settings)]
  const user = { id: '<!channel>' }
  await first.run('return 1')
  const { runId, pending } = await first.run(`${REFUND}; ${REFUND}`, { user, description: 'Refund 4242-secret' })
  await first.resume(runId)
  await second.resume(runId)
  await second.approve(runId, { by: { id: 'max', groups: ['managers'] } })
  const next = await second.resume(runId)
  await Promise.all([first.dispose(), second.dispose()])

  expect(received.map(({ body }) => body.id).sort()).toEqual([pending[0].id, next.pending[0].id].sort())
  const link = `https://tools.example.com/ui/#/runs/${runId}`
  expect(received[0].body).toEqual({
    ...{ type: 'run.waiting', id: expect.any(String), runId, status: 'paused', kind: 'approval', user: user.id },
    ...{ tools: ['refund'], approvers: ['managers'], link },
    text: `A run of !channel waits for approval: refund. ${link}`,
  })
  expect(received[0].headers).toMatchObject({ authorization: 'Bearer open-sesame', 'content-type': 'application/json' })
})

test('a failure is tried again, a redirect is not followed, and neither holds up the run', async () => {
  const { url, received } = await receiver(503, 'cut', 204, 307, 'hang')
  const sluice = await open({ url, gatewayUrl: 'https://gateway.example.com' })
  for (const count of [3, 4, 5]) {
    expect((await sluice.run(REFUND)).status).toBe('paused')
    await expect.poll(() => received.length, { timeout: 20_000 }).toBe(count)
  }
  await sluice.dispose()
  expect(new Set(received.map(({ path }) => path))).toEqual(new Set(['/hook']))
  expect(received[0].body.link).toMatch(/^https:\/\/gateway.example.com\/ui/)
  expect(sluice.warnings[0]).toMatch(/not told that run .* HTTP 307/)
})

test.each([
  [{ url: '${NO_SUCH_HOOK}' }, 'NO_SUCH_HOOK is not set'],
  [{ url: 'http://127.0.0.1', headers: { key: 'top\nsecret' } }, 'header'],
])('settings that cannot work disable it, and say why without a secret: %j', async (webhook, reason) => {
  const { warnings } = await open(webhook)
  expect(warnings).toEqual([expect.stringMatching(new RegExp(`^The webhook is disabled.*${reason}`, 'i'))])
  expect(warnings[0]).not.toContain('secret')
})
