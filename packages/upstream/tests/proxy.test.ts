import { once } from 'node:events'
import { createServer } from 'node:http'
import { afterEach, beforeEach, expect, onTestFinished, test, vi } from 'vitest'
import { neverConnected, proxiedFetch } from '../src/internal.ts'
import { proxyFor } from '../src/proxy.ts'

beforeEach(() => {
  for (const name of Object.keys(process.env)) if (/_proxy$/i.test(name)) vi.stubEnv(name, undefined)
})
afterEach(() => vi.unstubAllEnvs())

test.each([
  ['', 'https://a.corp.test', true],
  ['', 'https://localhost:1', false],
  ['', 'https://127.0.0.2', false],
  ['', 'https://[::1]', false],
  ['*', 'https://a.corp.test', false],
  ['x, .CORP.test', 'https://a.corp.test', false],
  ['*.corp.test', 'https://corp.test', false],
  ['corp.test', 'https://notcorp.test', true],
  ['corp.test:8443', 'https://corp.test', true],
  ['corp.test:443', 'https://corp.test', false],
  ['10.0.0.0/8', 'https://10.2.3.4', false],
  ['10.0.0.0/8,10.0.0.0/99', 'https://11.2.3.4', true],
  ['fd00::/8', 'https://[fd00::5]', false],
])('with NO_PROXY=%s, %s uses the proxy: %s', (rules, url, proxied) => {
  vi.stubEnv('HTTPS_PROXY', 'proxy.test:3128')
  vi.stubEnv('NO_PROXY', rules)
  expect(proxyFor(new URL(url))).toBe(proxied ? 'http://proxy.test:3128/' : undefined)
})

test('a proxy that is not HTTP is refused without showing its password, unless it is meant for all programs', () => {
  vi.stubEnv('ALL_PROXY', 'socks5://proxy.test')
  expect(proxyFor(new URL('http://corp.test'))).toBeUndefined()
  vi.stubEnv('http_proxy', 'socks5://me:pw@proxy.test')
  expect(() => proxyFor(new URL('http://corp.test'))).toThrow(/^HTTP_PROXY is not an http or https URL[^@]*$/)
})

test('plain HTTP goes to the proxy with its credentials, and a refused tunnel proves that nothing was sent', async () => {
  const proxy = createServer((request, response) =>
    response.end(`${request.url} ${request.headers['proxy-authorization']}`),
  )
  proxy.on('connect', (_, socket) => socket.end('HTTP/1.1 403 Forbidden\r\n\r\n'))
  await once(proxy.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => proxy.close().closeAllConnections())
  for (const name of ['http_proxy', 'https_proxy']) vi.stubEnv(name, `http://me:pw@127.0.0.1:${proxy.address().port}`)

  expect(await (await proxiedFetch('http://corp.test/a?b')).text()).toBe(`http://corp.test/a?b Basic ${btoa('me:pw')}`)
  expect(await proxiedFetch('https://corp.test').catch(neverConnected)).toBe(true)
})
