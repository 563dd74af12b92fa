import { readdirSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { afterEach, beforeEach, expect, test, vi } from 'vitest'
import { login } from '../src/index.ts'
import { protectedServer } from './fixtures/oauth.ts'
import { mount, tempFolder } from './harness.ts'

beforeEach(() => void vi.stubEnv('SLUICE_HOME', join(tempFolder(), 'home')))
afterEach(() => vi.unstubAllEnvs())
const browser = { openUrl: (url) => fetch(url) }

test.each(['http', 'sse'])('a server on %s asks for a login, and works after it', async (type) => {
  const { url, requests } = await protectedServer(type)
  const server = { url, type, headers: { 'X-Team': 'blue' } }
  expect((await (await mount({ s: server })).state()).problem).toContain('Run `sluice login s`')
  expect(requests).toEqual([])

  await login('s', server, browser)
  expect(await (await mount({ s: server })).value('s.reply')).toBe(null)
  expect(requests.filter(({ headers }) => headers['x-team'])).toEqual([])
})

test('tokens are readable by their owner only, and are sent to no other URL', async () => {
  const { url } = await protectedServer()
  await login('s', { url }, browser)
  const folder = join(process.env.SLUICE_HOME, 'oauth')
  const paths = [folder, ...readdirSync(folder).map((file) => join(folder, file))]
  expect(paths.map((path) => statSync(path).mode & 0o777)).toEqual([0o700, 0o600])
  expect((await (await mount({ s: { url: `${url}/other` } })).state()).problem).toContain('sluice login s')
})

test('calls that meet an expired token share one refresh, which another connection picks up', async () => {
  const server = await protectedServer()
  await login('s', { url: server.url }, browser)
  const [first, second] = [await mount({ s: { url: server.url } }), await mount({ s: { url: server.url } })]
  await Promise.all([first.state(), second.state()])

  server.accessTokens.clear()
  await Promise.all([1, 2, 3].map(() => first.value('s.reply')))
  await second.value('s.reply')
  expect(server.grants.map((grant) => grant.grant_type)).toEqual(['authorization_code', 'refresh_token'])
  expect(server.log.filter((line) => line === 'call reply')).toHaveLength(4)
})

test('a revoked sign-in fails calls until the next login, with no restart', async () => {
  const { url, accessTokens, refreshTokens } = await protectedServer()
  await login('s', { url }, browser)
  const { failure, value, state } = await mount({ s: { url } })
  await state()
  accessTokens.clear()
  refreshTokens.clear()
  expect(await failure('s.reply')).toEqual({
    code: 'LOGIN_REQUIRED',
    message: expect.stringContaining('sluice login s'),
  })
  await login('s', { url }, browser)
  expect(await value('s.reply')).toBe(null)
})

test('a configured client is used without registering, and asks for the configured scopes', async () => {
  const { url, requests } = await protectedServer()
  const openUrl = vi.fn(browser.openUrl)
  await login('s', { url, oauth: { clientId: 'mine', scopes: ['write'] } }, { openUrl })
  expect(Object.fromEntries(openUrl.mock.calls[0][0].searchParams)).toMatchObject({
    client_id: 'mine',
    scope: 'write read',
  })
  expect(requests.map(({ pathname }) => pathname)).not.toContain('/register')
})

test('a redirect with the wrong state is turned away, and the real one still counts', async () => {
  const { url, grants } = await protectedServer()
  let status
  async function openUrl(page) {
    status = (await fetch(`${page.searchParams.get('redirect_uri')}?code=stray&state=wrong`)).status
    await fetch(page)
  }
  await login('s', { url }, { openUrl })
  expect([status, grants.length]).toEqual([400, 1])
})

test('a login that cannot succeed says why', async () => {
  const denying = Object.assign(await protectedServer(), { deny: true })
  await expect(login('s', { url: denying.url }, browser)).rejects.toThrow(/"s".*access_denied/)
  await expect(login('s', { command: 'x' }, browser)).rejects.toThrow('a local command')

  const controller = new AbortController()
  const walkAway = { openUrl: () => controller.abort(), signal: controller.signal }
  await expect(login('s', { url: denying.url }, walkAway)).rejects.toThrow('aborted')

  const { url } = await protectedServer('http', { authorization_endpoint: 'file:///nowhere' })
  await expect(login('s', { url }, browser)).rejects.toThrow('not an https URL')
})
