import { join } from 'node:path'
import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest'
import { remote } from './fixtures/http.ts'
import { rawLocal } from './fixtures/raw-servers.ts'
import { isRunning, mount, scripted, tempFolder } from './harness.ts'

beforeEach(() => void vi.stubEnv('SLUICE_HOME', join(tempFolder(), 'home')))
afterEach(() => vi.unstubAllEnvs())
const until = (check) => vi.waitFor(check, 20_000)
const callsOf = ({ log }) => log.filter((line) => line.startsWith('call'))
const rpcError = (id, message) =>
  JSON.stringify({ jsonrpc: '2.0', id, error: { code: -32001, message, data: { n: 1 } } })
const JSON_TYPE = { 'content-type': 'application/json' }

describe('a server that fails at first', () => {
  test('is said to be down, is tried again when it is wanted, and warns once', async () => {
    const { server, set } = rawLocal({ broken: true })
    const { failure, value, state, warnings } = await mount({ s: server })
    await state()
    expect((await failure('s.say')).message).toBe(
      's.say cannot be called now. MCP server "s" did not start: it exited with code 9.',
    )
    set({})
    expect(await value('s.note')).toMatchObject({ note: null })
    expect(warnings).toHaveLength(1)
  })

  test('is tried again by itself', async () => {
    const server = await remote('http', { intercept: (_, response) => response.writeHead(503).end() })
    const { ctx, state } = await mount({ s: { url: server.url } })
    expect(await state()).toMatchObject({ status: 'failed' })
    server.intercept = undefined
    await until(() => expect(ctx.tools.get('s.reply')).toBeDefined())
    expect((await ctx.tools.resolve()).catalog.unavailable).toBeUndefined()
  })
})

describe('a server that has lost our session', () => {
  async function restarted(status, words) {
    const server = await remote('http', { tools: [{ name: 'peek', annotations: { readOnlyHint: true } }] })
    const mounted = await mount({ s: { url: server.url } })
    await mounted.state()
    const [old] = server.sessions.keys()
    server.intercept = (request, response, message) =>
      request.headers['mcp-session-id'] === old &&
      response.writeHead(status, JSON_TYPE).end(rpcError(message?.id, words))
    return { server, ...mounted }
  }

  test.each([
    [200, 'Session not found'],
    [401, 'Unauthorized'],
    [410, 'Gone'],
    [422, 'Server not initialized'],
  ])('and says so with %i gets the call once, in a new one', async (status, words) => {
    const { server, value } = await restarted(status, words)
    expect(await value('s.reply')).toBe(null)
    expect(callsOf(server)).toEqual(['call reply'])
  })

  test('and says so with 500 gets a read again, and a write only if it is made anew', async () => {
    expect(await (await restarted(500, 'Oops')).value('s.peek')).toBe(null)
    const { server, failure, value } = await restarted(500, 'Session not found')
    expect([(await failure('s.reply')).code, callsOf(server)]).toEqual(['OUTCOME_UNKNOWN', []])
    expect(await value('s.reply')).toBe(null)
  })

  test("is not taken to have, for a tool's own error about a session", async () => {
    let received = 0
    const intercept = (_, response, message) =>
      message?.method === 'tools/call' &&
      ++received &&
      response.writeHead(200, JSON_TYPE).end(rpcError(message.id, 'Session expired'))
    const server = await remote('http', { intercept })
    expect(await (await mount({ s: { url: server.url } })).failure('s.reply')).toMatchObject({ code: 'TOOL_ERROR' })
    expect([received, server.sessions.size]).toEqual([1, 1])
  })
})

describe('a 429', () => {
  test('is waited out, in a listing and in a call', async () => {
    const refused = new Set(['tools/list', 'tools/call'])
    const intercept = (_, response, message) =>
      refused.delete(message?.method) && response.writeHead(429, { 'retry-after': '0.05' }).end()
    const server = await remote('http', { intercept })
    expect(await (await mount({ s: { url: server.url } })).value('s.reply')).toBe(null)
    expect([refused.size, callsOf(server)]).toEqual([0, ['call reply']])
  })

  test('leaves a write that is cancelled meanwhile known not to have run', async () => {
    const controller = new AbortController()
    // The client drops the unfinished body once it has begun to wait.
    const intercept = (_, response, message) => {
      if (message?.method !== 'tools/call') return false
      response
        .on('close', () => controller.abort())
        .writeHead(429, { 'retry-after': '30' })
        .write('Slow')
      return true
    }
    const { failure } = await mount({ s: { url: (await remote('http', { intercept })).url } })
    expect(await failure('s.reply', {}, controller.signal)).toMatchObject({ code: 'ABORTED_BEFORE_DISPATCH' })
  })

  test('whose wait would pass the deadline fails with its status and data', async () => {
    const headers = { 'retry-after': new Date(Date.now() + 3_600_000).toUTCString() }
    const intercept = (_, response, message) =>
      message?.method === 'tools/call' && response.writeHead(429, headers).end(rpcError(null, 'Slow down'))
    const { call } = await mount({ s: { url: (await remote('http', { intercept })).url } })
    expect((await call('s.reply')).error).toMatchObject({
      info: { code: 'CALL_REFUSED' },
      message: expect.stringContaining('HTTP 429: Slow down'),
      status: 429,
      data: { n: 1 },
    })
  })
})

describe('a server that starts on first use', () => {
  test('is listed from the last time, unless its entry has changed', async () => {
    const { server, pids } = rawLocal({ instructions: 'In cents.' }, { lazy: true })
    const first = await mount({ s: server })
    const names = await first.toolNames()
    await first.dispose()

    const { ctx, toolNames, value } = await mount({ s: server })
    expect([await toolNames(), ctx.tools.get('s.say').source.instructions(), pids().length]).toEqual([
      names,
      'In cents.',
      1,
    ])
    expect((await value('s.note')).pid).toBe(pids()[1])
    await (await mount({ s: { ...server, env: { MODE: 'other' } } })).state()
    expect(pids()).toHaveLength(3)
  })

  test('is not sent a call that passed the gate as a read, if it is a write by now', async () => {
    const { server, set } = rawLocal({ tools: [{ name: 'sync', annotations: { readOnlyHint: true } }] }, { lazy: true })
    const first = await mount({ s: server })
    await first.state()
    await first.dispose()
    set({ tools: [{ name: 'sync' }] })
    const { ctx, failure } = await mount({ s: server })
    expect((await failure('s.sync')).message).toContain('did not run')
    expect(ctx.tools.get('s.sync').readOnly).toBe(false)
  })

  test('is stopped when idle, though not during a call, and starts again', async () => {
    const { server, pids } = scripted({}, { idleMs: 150 })
    const { value, state, warnings } = await mount({ s: server })
    expect(await value('s.slow', { steps: 4 })).toBe('done')
    await until(() => expect(pids().filter(isRunning)).toEqual([]))
    expect(await value('s.reply')).toBe(null)
    expect([(await state()).status, warnings]).toEqual(['ready', []])
  })
})

test("advice does not run on from a server's stderr", async () => {
  const { failure } = await mount({ s: scripted().server })
  expect((await failure('s.crash')).message).toMatch(/\n {2}out of cheese\n\S/)
})

test('a tool names its server, which stays the same when only a token changes', async () => {
  const folder = tempFolder()
  async function identity(token, data = folder) {
    vi.stubEnv('PAT', token)
    vi.stubEnv('DATA', data)
    const { server } = rawLocal({}, { env: { KEY: '${PAT}' } })
    server.args.push(
      '${DATA}',
      '${PAT}',
      '--api-key',
      token,
      `postgres://me:${token}@db/shop`,
      `Authorization: Bearer ${token}`,
    )
    const { url } = await remote('http')
    const { ctx } = await mount({ local: server, remote: { url: `${url}/\${PAT}?team=blue&token=${token}` } })
    await ctx.mcp.settled()
    const { args, ...rest } = ctx.tools.get('local.say').source.identity
    return { ...rest, args: args.slice(2), url: ctx.tools.get('remote.reply').source.identity.url.replace(url, '') }
  }
  const first = await identity('first-secret')
  expect(first).toEqual({
    command: process.execPath,
    cwd: process.cwd(),
    args: [folder, '${PAT}', '--api-key', '[secret]', 'postgres://me:[secret]@db/shop', 'Authorization: [secret]'],
    url: '/${PAT}?team=blue&token=[secret]',
  })
  expect(await identity('second-secret')).toEqual(first)
})
