import { request } from 'node:http'
import { text } from 'node:stream/consumers'
import { setTimeout as sleep } from 'node:timers/promises'
import { expect, test } from 'vitest'
import { Gateway, httpEndpoint } from '../src/index.ts'
import { blocker, connect, overHttp, sluiceWith, tool } from './harness.ts'

const INITIALIZE = {
  jsonrpc: '2.0',
  id: 1,
  method: 'initialize',
  params: { protocolVersion: '2025-11-25', capabilities: {}, clientInfo: { name: 'test', version: '1' } },
}
const PING = { jsonrpc: '2.0', id: 2, method: 'ping' }

/** Not `fetch`, which does not let a caller set Host. */
function post(url, body, extraHeaders = {}) {
  const headers = { 'content-type': 'application/json', accept: 'application/json, text/event-stream', ...extraHeaders }
  return new Promise((resolve, reject) => {
    request(url, { method: 'POST', headers }, async (response) =>
      resolve({ status: response.statusCode, headers: response.headers, body: await text(response) }),
    )
      .on('error', reject)
      .end(typeof body === 'string' ? body : JSON.stringify(body))
  })
}

const gateway = async (http, config) => overHttp((await sluiceWith(config)).ctx, { http })
const openSession = async (url) => ({ 'mcp-session-id': (await post(url, INITIALIZE)).headers['mcp-session-id'] })

test('it binds to loopback, and takes only its own names as Host and Origin', async () => {
  const { url } = await gateway({ allowedHosts: ['Proxy.test:8443'] })
  expect(url.hostname).toBe('127.0.0.1')
  const status = async (headers) => (await post(url, INITIALIZE, headers)).status
  for (const headers of [{}, { host: 'localhost' }, { origin: url.origin }, { host: 'proxy.test' }])
    expect(await status(headers)).toBe(200)
  for (const host of ['other.test', 'localhost.other.test']) expect(await status({ host })).toBe(403)
  for (const origin of ['https://other.test', 'null']) expect(await status({ origin })).toBe(403)
})

test('an address that is not loopback is refused without a token, before anything is bound', async () => {
  for (const host of ['0.0.0.0', '::', '', '127.0.0.1.test'])
    await expect(httpEndpoint({ port: 0, host, token: '' })).rejects.toThrow('needs a bearer token')
})

test('a token, once set, is needed for every request of both generations', async () => {
  const http = await gateway({ token: 'sesame' })
  for (const authorization of ['', 'sesame', 'Bearer sesam', 'Bearer sesame2', 'Basic sesame']) {
    const { status, headers, body } = await post(http.url, INITIALIZE, { authorization })
    expect([status, headers['www-authenticate']]).toEqual([401, 'Bearer realm="sluice"'])
    expect(body).not.toContain('sesame')
  }
  const options = { requestInit: { headers: { authorization: 'bearer sesame' } } }
  expect((await (await connect(http, 'modern', options)).run('return 1')).text).toBe('1')
  const { transport } = await connect(http, 'legacy', options)
  expect((await post(http.url, PING, { 'mcp-session-id': transport.sessionId })).status).toBe(401)
})

test('a token, once set, is needed to learn that a path is unknown', async () => {
  const unknown = new URL('/nothing', (await gateway({ token: 'sesame' })).url)
  const { status, headers } = await post(unknown, PING)
  expect([status, headers['www-authenticate']]).toEqual([401, 'Bearer realm="sluice"'])
  expect((await post(unknown, PING, { authorization: 'Bearer sesame' })).status).toBe(404)
})

test('a taken port is named', async () => {
  const { url } = await gateway()
  await expect(httpEndpoint({ port: Number(url.port) })).rejects.toThrow(`${url.host}: the port is in use`)
})

test('a malformed request is told what is wrong, and takes no session', async () => {
  const { url } = await gateway({ maxSessions: 1, maxMessageBytes: 1000 })
  const refusals = [
    [post(new URL('/', url), PING), 404, 'MCP is at /mcp'],
    [post(url, '{'), 400, 'not JSON'],
    [post(url, PING), 400, 'Send initialize first'],
    [post(url, PING, { 'mcp-session-id': 'gone' }), 404, 'Session not found'],
    [post(url, ' '.repeat(2000), { 'transfer-encoding': 'chunked' }), 413, '1000 bytes'],
    [post(url, INITIALIZE, { 'content-type': 'text/plain' }), 415, 'application/json'],
  ]
  for (const [response, status, reason] of refusals)
    expect(await response).toMatchObject({ status, body: expect.stringContaining(reason) })
  expect((await post(url, INITIALIZE)).status).toBe(200)
})

test('at the limit, the session that was idle longest gives way, and one in use never does', async () => {
  const { block, signals, release } = blocker()
  const { url } = await gateway({ maxSessions: 2 }, { tools: [block] })
  const [first, second] = [await openSession(url), await openSession(url)]
  await post(url, PING, first)
  const third = await openSession(url)
  expect((await post(url, PING, second)).status).toBe(404)

  const params = { name: 'run_code', arguments: { code: 'return tools.block({})', description: 'Wait' } }
  const runs = [first, third].map((session) => post(url, { ...PING, method: 'tools/call', params }, session))
  await expect.poll(() => signals.length, { timeout: 20_000 }).toBe(2)
  expect(await post(url, INITIALIZE)).toMatchObject({ status: 503, body: expect.stringContaining('2 sessions') })

  // Both runs have the same request id, and a cancellation reaches only its own session's.
  await post(url, { jsonrpc: '2.0', method: 'notifications/cancelled', params: { requestId: PING.id } }, first)
  const cancelled = await runs[0]
  expect([cancelled.status, cancelled.headers['content-type']]).toEqual([200, 'text/event-stream'])
  // Its stream ends without any message, and its tool is told to stop.
  expect(cancelled.body.match(/^data: *\S.*/gm)).toBeNull()
  await expect.poll(() => signals.map(({ aborted }) => aborted).sort()).toEqual([false, true])
  release()
  expect((await runs[1]).body).toContain('released')
})

test('an idle session expires, and one with an open stream does not', async () => {
  const http = await gateway({ idleMs: 500 })
  const listening = await connect(http)
  const idle = await openSession(http.url)
  await sleep(1000)
  expect((await post(http.url, PING, idle)).status).toBe(404)
  expect((await listening.run('return 1')).text).toBe('1')
})

test('unloading the plugin aborts its runs and frees its port', async () => {
  const { block, signals } = blocker()
  const http = await gateway({}, { tools: [block] })
  for (const era of ['legacy', 'modern']) (await connect(http, era)).run('await tools.block({})').catch(() => {})
  await expect.poll(() => signals.length, { timeout: 20_000 }).toBe(2)
  await http.fiber.dispose()
  expect(signals.map(({ aborted }) => aborted)).toEqual([true, true])
  await (await httpEndpoint({ port: Number(http.url.port) })).close()
})

test('a config that lists its own URL loses that server, and keeps another gateway', async () => {
  const other = await gateway({}, { tools: [tool('far', async () => 'from afar')] })
  const endpoint = await httpEndpoint({ port: 0 })
  const mcpServers = { self: { url: endpoint.url.href }, other: { url: other.url.href } }
  const { ctx, warnings } = await sluiceWith({ mcpServers, policy: { allow: ['*'] } })
  await ctx.plugin(Gateway, { endpoint, listWaitMs: 50 })
  const { run, description } = await connect(endpoint)

  expect((await run('return Object.keys(tools)')).text).not.toContain('self')
  const nested = 'return tools.other.run_code({ code: "return tools.far({})", description: "Nested" })'
  expect((await run(nested)).text).toBe('from afar')
  await expect.poll(description, { timeout: 20_000 }).toMatch(/^(?!.*self).*other: /s)
  expect(warnings).toEqual([expect.stringContaining('self.resume_run, self.run_code, self.search_tools lead back')])
})
