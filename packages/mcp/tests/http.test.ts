import { createMcpHandler } from '@modelcontextprotocol/server'
import { describe, expect, onTestFinished, test, vi } from 'vitest'
import { listenWeb, remote } from './fixtures/http.ts'
import { createServer } from './fixtures/modern.ts'
import { mount } from './harness.ts'

const until = (check) => vi.waitFor(check, 20_000)
const callsOf = ({ log }) => log.filter((line) => line.startsWith('call'))
const answerCalls = (status, body) => (_, response, message) =>
  message?.method === 'tools/call' && response.writeHead(status, { 'retry-after': '3600' }).end(body)

describe.each(['http', 'sse'])('over %s', (type) => {
  test('the transport is found by itself, and headers go with every request', async () => {
    const keys = new Set()
    const server = await remote(type, { intercept: (request) => void keys.add(request.headers['x-key']) })
    const { value, toolNames } = await mount({ s: { url: server.url, headers: { 'X-Key': 'k' } } })

    expect(await value('s.slow', { steps: 1 })).toBe('done')
    await value('s.relist', { tools: [{ name: 'new' }] })
    expect(await toolNames()).toContain('s.new')
    expect([...keys]).toEqual(['k'])
  })

  test('a lost connection fails the call without waiting or resending', async () => {
    const server = await remote(type)
    const { failure, value } = await mount({ s: { url: server.url, type } })
    expect(await failure('s.crash')).toEqual({
      code: 'OUTCOME_UNKNOWN',
      message: expect.stringContaining('the connection was lost'),
    })
    expect(await value('s.reply')).toBe(null)
    expect(callsOf(server)).toEqual(['call crash', 'call reply'])
  })

  test('a refusal is known not to have run, a server error is not, and neither shows a secret', async () => {
    const server = await remote(type)
    const { failure } = await mount({ s: { url: server.url, type, headers: { Authorization: 'Bearer s3cret' } } })
    server.intercept = answerCalls(429, 'slow down, s3cret')
    expect(await failure('s.reply')).toEqual({
      code: 'CALL_REFUSED',
      message: expect.stringContaining('slow down, [Authorization]'),
    })
    server.intercept = answerCalls(502)
    expect(await failure('s.reply')).toEqual({ code: 'OUTCOME_UNKNOWN', message: expect.stringContaining('502') })
    server.intercept = answerCalls(401)
    expect(await failure('s.reply')).toEqual({
      code: 'LOGIN_REQUIRED',
      message: expect.stringContaining('Authorization header'),
    })
  })

  test('a server that is down was not sent the call, and is used again when it is back', async () => {
    const server = await remote(type)
    const { failure, value, state } = await mount({ s: { url: server.url, type } })
    await state()
    await server.stop()
    // Until the client has seen its idle sockets close, it cannot know.
    await until(async () =>
      expect(await failure('s.reply')).toEqual({
        code: 'SERVER_UNAVAILABLE',
        message: expect.stringContaining('ECONNREFUSED'),
      }),
    )
    await server.restart()
    expect(await value('s.reply')).toBe(null)
  })

  test('a server that never answers meets its start-up timeout', async () => {
    const { url } = await remote(type, { intercept: () => true })
    const { state } = await mount({ s: { url, type, startupTimeoutMs: 300 } })
    expect((await state()).problem).toContain('startupTimeoutMs')
  })
})

test('a forgotten session is replaced, and disposal ends the new one', async () => {
  const server = await remote('http')
  const { value, state, dispose, warnings } = await mount({ s: { url: server.url } })
  await state()
  server.sessions.clear()
  expect(await value('s.reply')).toBe(null)
  expect([callsOf(server), server.sessions.size, warnings]).toEqual([['call reply'], 1, []])
  await dispose()
  expect(server.sessions.size).toBe(0)
})

test('a reset after the request was read is not resent', async () => {
  let received = 0
  const intercept = (request, _, message) =>
    message?.method === 'tools/call' && ++received && request.socket.resetAndDestroy()
  const { failure } = await mount({ s: { url: (await remote('http', { intercept })).url } })
  expect(await failure('s.reply')).toMatchObject({ code: 'OUTCOME_UNKNOWN' })
  expect(received).toBe(1)
})

test("a 2025 server that fails on the newer protocol's first request still connects", async () => {
  const intercept = (_, response, message) => message?.method === 'server/discover' && response.writeHead(500).end()
  const { state } = await mount({ s: { url: (await remote('http', { intercept })).url } })
  expect(await state()).toMatchObject({ status: 'ready' })
})

test('an event over the size limit fails its call', async () => {
  const { failure } = await mount({ s: { url: (await remote('http')).url } })
  expect(await failure('s.huge', { bytes: 2 ** 26 + 2 ** 20 })).toEqual({
    code: 'OUTCOME_UNKNOWN',
    message: expect.stringContaining('over 64 MiB'),
  })
})

test('a 2026-07-28 server gets its header parameters, survives a malformed tool and announces changes', async () => {
  let grown = false
  const handler = createMcpHandler(
    () => {
      const server = createServer()
      if (grown) server.registerTool('late', {}, () => ({ content: [] }))
      return server
    },
    { legacy: 'reject' },
  )
  onTestFinished(() => handler.close())
  const { origin } = await listenWeb(async (request) => {
    const response = await handler.fetch(request)
    if (request.headers.get('mcp-method') !== 'tools/list') return response
    const headers = { 'content-type': response.headers.get('content-type') }
    return new Response((await response.text()).replace('"tools":[', '"tools":[{"name":7},'), { headers })
  })
  const { value, toolNames, warnings } = await mount({ s: { url: origin } })

  expect(await value('s.where', { region: 'eu' })).toEqual(['eu'])
  expect(warnings).toEqual([expect.stringContaining('left out tool 1')])
  grown = true
  handler.notify.toolsChanged()
  await until(async () => expect(await toolNames()).toContain('s.late'))
})
