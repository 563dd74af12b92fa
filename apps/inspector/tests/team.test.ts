import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { createInterface } from 'node:readline'
import { afterAll, beforeAll, describe, expect, it } from 'vitest'
import { ACCOUNTS, startProvider } from '../../../packages/auth/tests/provider.ts'
import { connect } from '../../../packages/gateway/tests/harness.ts'
import { skipPostgres, startPostgres } from '../../../packages/session-postgres/tests/postgres-server.ts'
import { BIN, user } from '../../cli/tests/serve-harness.ts'
import { open, PHONE, skipBrowser } from './browser.ts'
import { SOON } from './harness.ts'

const AUDIENCE = 'sluice'
const SHOP = `import { appendFileSync } from 'node:fs'
export const inject = ['tools']
export function apply({ tools }) {
  const add = (name, readOnly, execute) => tools.register({ name, description: name, parameters: {}, readOnly, execute })
  const write = ({ id }, { user }) => {
    if (id === 'bad') throw new Error('The bank said no.')
    appendFileSync('writes.txt', user.id + ' ' + id + '\\n')
    return 'receipt-' + id
  }
  add('shop.order', true, (_, { user }) => ({ ['note_of_' + user.id]: 'private-' + user.id }))
  for (const name of ['shop.refund', 'shop.mail', 'shop.audit']) add(name, false, write)
}`

describe.skipIf(skipBrowser || skipPostgres)('/ui with sign-in, on PostgreSQL', () => {
  const folder = mkdtempSync(join(tmpdir(), 'sluice-team-'))
  const cleanup = new AsyncDisposableStack()
  let provider
  let url

  beforeAll(async () => {
    cleanup.defer(() => rmSync(folder, { recursive: true }))
    const accounts = { ...ACCOUNTS, max: { groups: ['managers'] } }
    const [postgres, started] = await Promise.all([startPostgres(), startProvider({ accounts })])
    cleanup.defer(() => postgres.stop())
    provider = cleanup.use(started)
    const config = {
      store: await postgres.createDatabase(),
      plugins: ['./shop.mjs'],
      policy: { ask: [{ tool: 'shop.refund', approvers: ['managers'] }] },
      presets: { desk: { tools: { deny: ['shop.audit'] } } },
      auth: {
        oidc: { issuer: provider.issuer, audience: AUDIENCE },
        presets: { support: 'desk' },
        admins: ['platform'],
      },
    }
    writeFileSync(join(folder, 'sluice.yml'), JSON.stringify(config))
    writeFileSync(join(folder, 'shop.mjs'), SHOP)
    const env = { ...process.env, SLUICE_HOME: join(folder, 'home') }
    const gateway = spawn(process.execPath, [BIN, 'serve', '--http', '0', '--json'], { cwd: folder, env })
    const ended = once(gateway, 'close')
    cleanup.defer(() => (gateway.kill(), ended))
    const [line] = await once(createInterface(gateway.stdout), 'line')
    url = new URL(JSON.parse(line).url)
  })
  afterAll(() => cleanup.disposeAsync())

  const writes = () => (existsSync(join(folder, 'writes.txt')) ? readFileSync(join(folder, 'writes.txt'), 'utf8') : '')

  /** A user's MCP client, and their requests to the page's API. */
  async function as(name) {
    const headers = { authorization: `Bearer ${await provider.mint(name, { aud: AUDIENCE })}` }
    const api = (path, body) =>
      fetch(new URL(`/ui/api/${path}`, url), { headers, ...(body && { method: 'POST', body: JSON.stringify(body) }) })
    const client = await connect({ url }, 'modern', { requestInit: { headers } })
    return {
      ...client,
      start: async (code) => /[\da-f-]{36}/.exec((await client.run(code)).text)[0],
      get: async (path) => (await api(path)).json(),
      status: async (path, body) => (await api(path, body)).status,
    }
  }

  async function signIn(name, path, options) {
    const opened = await open(new URL(path, url).href, { alsoAt: [provider.issuer], ...options })
    await opened.page.getByLabel('Account').fill(name)
    await opened.press('Sign in')
    return opened
  }

  it("lets an approver follow a link on a phone, sign in and answer another user's run, and shows no more of it", async () => {
    const alice = await as('alice')
    const runId = await alice.start(`const order = await tools.shop.order({})
      await tools.shop.refund({ id: "bad" }).catch(() => {})
      return [await tools.shop.refund({ id: "r1" }), order, await tools.shop.audit?.({ id: "a" }).catch(() => "hidden")]`)
    const { page, region, press, follow, status } = await signIn('maria', `/ui#/runs/${runId}`, PHONE)

    expect(await region('Needs your approval').textContent()).toMatch(/a member of managers.*shop\.refund.*"bad"/s)
    expect(await page.locator('.heading').textContent()).toContain('alice')
    expect(await page.locator('.request button').allTextContents()).toEqual(['Approve', 'Deny'])
    await press('Approve')
    await region('Answers').getByText('The bank said no.').waitFor()
    await follow('Inbox 1')
    await press('Approve')
    await page.getByText('The run: ok').waitFor()
    await page.reload()
    await page.getByText('The bank said no.').waitFor()
    await follow('Open the run')
    expect(await status()).toBe('ok')
    expect(await page.locator('body').textContent()).not.toMatch(/shop\.order|private-alice|receipt/)
    expect(JSON.stringify(await (await as('maria')).get(`sessions/${runId}`))).not.toMatch(/order|private|receipt/)

    expect((await alice.resume(runId)).text).toMatch(/receipt-r1.*private-alice/s)
    expect(writes()).toBe('alice r1\n')
    const own = await signIn('alice', '/ui')
    await own.follow(/Test/)
    expect(await own.region('Answers').textContent()).toContain('by maria · through inspector')
    expect(await own.calls()).toHaveLength(3)

    await own.follow('Sign out')
    await own.press('Sign out')
    await own.page.getByText('You are signed out').waitFor()
    expect((await own.page.request.get(new URL('/ui/api/sessions', url).href)).status()).toBe(401)
  })

  it("answers for another's run as for none, on every route", async () => {
    const [alice, bob, maria, root] = await Promise.all(['alice', 'bob', 'maria', 'root'].map(as))
    const runId = await alice.start('await tools.shop.order({}); await tools.shop.mail({ id: "m1" })')
    const [requestId] = (await alice.get(`sessions/${runId}`)).waiting.questions[0].requestIds
    const routes = [
      [''],
      ['?brief'],
      ['/programs/0/calls?search=m1&version=0'],
      ['/programs/0/calls/1?version=0'],
      ['/answer', { requestId, decision: 'approve' }],
      ['/resume', {}],
      ['/dismiss', {}],
    ]
    for (const stranger of [bob, maria]) {
      for (const [path, body] of routes)
        expect([path, await stranger.status(`sessions/${runId}${path}`, body)]).toEqual([path, 404])
      const lists = await Promise.all(['sessions', 'sessions?search=alice', 'inbox', 'answered'].map(stranger.get))
      expect(JSON.stringify(lists)).not.toContain(runId)
    }
    expect((await fetch(new URL('/ui/api/inbox', url))).status).toBe(401)
    expect((await root.get('sessions?search=alice')).rows[0].id).toBe(runId)

    expect(await root.status(`sessions/${runId}/answer`, { requestId, decision: 'approve', for: 'always' })).toBe(204)
    expect((await alice.get(`sessions/${runId}`)).answers).toMatchObject([{ by: 'root', admin: true }])
    const [grant] = await alice.get('grants')
    expect([grant.user, await bob.get('grants'), await root.get('grants')]).toEqual(['alice', [], [grant]])
    expect(await bob.status(`grants/${grant.id}/revoke`, {})).toBe(404)
    expect(await alice.status(`grants/${grant.id}/revoke`, {})).toBe(204)
  })

  it("takes an approver's question only from an approver who did not ask, and nothing else from them", async () => {
    const [max, maria, bob, root] = await Promise.all(['max', 'maria', 'bob', 'root'].map(as))
    const runId = await max.start('await Promise.all([tools.shop.mail({ id: "m2" }), tools.shop.refund({ id: "r2" })])')
    const idOf = async (tool) => {
      const asked = async () => (await max.get(`sessions/${runId}`)).waiting?.requests ?? []
      await expect.poll(async () => JSON.stringify(await asked()), SOON).toContain(tool)
      return (await asked()).find(({ writes }) => writes[0].name === tool).id
    }
    const answer = (who, requestId, more) =>
      who.status(`sessions/${runId}/answer`, { requestId, decision: 'approve', ...more })

    const mail = await idOf('shop.mail')
    expect([404, 409]).toContain(await answer(maria, mail))
    expect(await answer(max, mail)).toBe(204)
    const refund = await idOf('shop.refund')
    await expect.poll(() => maria.status(`sessions/${runId}`), SOON).toBe(200)
    expect(JSON.stringify(await maria.get('inbox'))).toMatch(/^(?!.*m2).*r2/)
    expect((await max.get(`sessions/${runId}`)).waiting.questions).toMatchObject([
      { approvers: ['managers'], choices: [] },
    ])

    expect([await answer(max, refund), await answer(root, refund), await answer(bob, refund)]).toEqual([403, 403, 404])
    expect(await answer(maria, refund, { for: 'always' })).toBe(403)
    expect(await answer(maria, refund, { decision: 'deny', stop: true })).toBe(403)
    expect(await answer(maria, [refund, mail])).toBe(409)
    expect(await maria.status(`sessions/${runId}/programs/0/calls/1?version=0`)).toBe(404)
    expect(writes()).not.toContain('r2')

    expect(await answer(maria, refund)).toBe(204)
    await expect.poll(writes, SOON).toContain('max r2')
    const { answers } = await max.get(`sessions/${runId}`)
    expect(answers.map(({ by, admin }) => [by, admin])).toEqual([
      ['max', undefined],
      ['maria', undefined],
    ])
    expect((await maria.get(`sessions/${runId}`)).answers).toEqual([answers[1]])
  })

  it('shows a user the tools of their preset, with the types learned from their own calls', async () => {
    const [alice, bob, root] = await Promise.all(['alice', 'bob', 'root'].map(as))
    await alice.run('await tools.shop.order({})')
    const tools = async (who) => JSON.stringify(await who.get('tools?preset=code'))

    expect(await tools(alice)).toContain('note_of_alice')
    expect(await tools(bob)).not.toMatch(/note_of_alice|shop\.audit/)
    expect(await tools(root)).toMatch(/^(?!.*note_of_alice).*shop\.audit/)
  })
})

describe('/ui without sign-in', () => {
  it('needs a token of its own, which no MCP client has', async () => {
    const me = user({ 'sluice.yml': {} })
    const start = async (env) =>
      JSON.parse(await me.start(['serve', '--http', '0', '--json'], env).until('stdout', /.+\n/))
    const [open, guarded] = await Promise.all([start(), start({ SLUICE_TOKEN: 'shared' })])
    const status = async ({ url }, token) =>
      (await fetch(new URL('/ui/api/inbox', url), { headers: token && { authorization: `Bearer ${token}` } })).status

    expect(await status(open, new URL(open.ui).hash.slice('#token='.length))).toBe(200)
    expect([await status(open), await status(guarded), await status(guarded, 'shared')]).toEqual([401, 401, 401])
    // That gateway may be on the network, and what it prints goes to a log.
    expect(guarded.ui).toBeUndefined()
  })
})
