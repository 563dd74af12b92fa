import { once } from 'node:events'
import { get as httpGet } from 'node:http'
import { describe, expect, it, onTestFinished } from 'vitest'
import { startInspector } from '../src/index.ts'
import { previewsOf } from '../src/previews.ts'
import { Trace } from '../src/trace.ts'
import { inspect, SOON } from './harness.ts'

const { sluice, sent, origin, headers, get, post, register, loseWrite } = await inspect()
const PUBLISH = 'return await tools.publish({ to: "all" })'

describe('the guards', () => {
  it('need the token, in its header, for every read and answer', async () => {
    const { runId, pending } = await sluice.run(PUBLISH)
    const body = JSON.stringify({ requestId: pending[0].id, decision: 'approve' })
    const responses = await Promise.all([
      fetch(`${origin}/api/sessions`),
      fetch(`${origin}/api/inbox`, { headers: { authorization: 'Bearer wrong' } }),
      fetch(`${origin}/api/tools?token=${headers.authorization.slice('Bearer '.length)}`),
      fetch(`${origin}/api/sessions/${runId}/answer`, { method: 'POST', body }),
    ])
    expect(responses.map(({ status }) => status)).toEqual([401, 401, 401, 401])
    expect((await sluice.ctx.runs.show(runId)).pending[0].decision).toBeUndefined()
  })

  it.each([
    [{ host: 'rebound.example' }, 403],
    [{ host: 'localhost.example' }, 403],
    [{ origin: 'https://site.example' }, 403],
    [{ origin: 'http://127.0.0.1:1' }, 403],
    [{ origin: 'null' }, 403],
    [{ host: 'localhost:9', origin: 'http://localhost:9' }, 200],
  ])('answer a request with the token and %o with %i', async (named, status) => {
    const [response] = await once(httpGet(`${origin}/api/inbox`, { headers: { ...headers, ...named } }), 'response')
    expect(response.resume().statusCode).toBe(status)
  })

  it('serve the page under a strict policy, and no file beside it', async () => {
    const { headers: rules, status } = await fetch(origin)
    expect([status, rules.get('referrer-policy')]).toEqual([200, 'no-referrer'])
    expect(rules.get('content-security-policy')).toMatch(/^default-src 'none'; .*frame-ancestors 'none'/)
    expect((await fetch(`${origin}/..%2fserver.js`)).status).toBe(404)
  })

  it('say when the port is taken', async () => {
    await expect(startInspector(sluice, { port: Number(new URL(origin).port) })).rejects.toThrow('the port is in use')
  })
})

describe('an answer', () => {
  it('counts only for the request that it names', async () => {
    const { runId, pending } = await sluice.run(`await tools.publish({ to: "few" }); ${PUBLISH}`)
    const answer = (body) => post(`sessions/${runId}/answer`, body).then(({ status }) => status)
    const first = { requestId: pending[0].id, decision: 'approve' }

    expect(await answer({ decision: 'approve' })).toBe(400)
    expect(await answer({ ...first, decision: 'retry' })).toBe(409)
    expect(await answer(first)).toBe(204)
    await expect.poll(async () => (await get('inbox'))[0]?.requests[0].writes[0].arguments, SOON).toContain('all')
    expect(await answer(first)).toBe(409)
    expect(sent).toEqual(['few'])
  })

  it('covers the calls that it names and no other, however many they are', async () => {
    const code = 'await Promise.all(Array.from({ length: 150 }, (_, i) => tools.publish({ to: "n" + i })))'
    const { runId } = await sluice.run(code)
    const ids = async () => (await get('inbox'))[0]?.questions[0].requestIds
    const shown = await ids()
    const answer = (body) => post(`sessions/${runId}/answer`, { decision: 'approve', ...body }).then((r) => r.status)

    expect(await answer({ requestId: [] })).toBe(400)
    expect(await answer({ requestId: shown, stop: true })).toBe(400)
    expect(await answer({ requestId: [shown[0], 'gone'] })).toBe(409)
    expect(await answer({ requestId: shown.slice(0, -1) })).toBe(204)
    await expect.poll(ids, SOON).toEqual(shown.slice(-1))
    expect(sent).toHaveLength(149)
  })

  it('is refused while another holds the run, and after its end', async () => {
    const { runId, pending } = await sluice.run(PUBLISH)
    const answer = () => post(`sessions/${runId}/answer`, { requestId: pending[0].id, decision: 'approve' })
    const held = await sluice.ctx.sessions.open(runId)
    expect((await answer()).status).toBe(409)
    await held.close()
    await sluice.deny(runId, { stop: true })
    expect((await answer()).status).toBe(409)
  })

  it('settles one write in doubt, and leaves the other open', async () => {
    const out = []
    const execute = ({ to }) => out.push(to) && new Promise(() => {})
    const hanging = {
      name: 'hang',
      description: 'Hangs',
      parameters: { type: 'object' },
      isConcurrencySafe: () => true,
    }
    register({ ...hanging, execute }, { trusted: true })
    const cut = new AbortController()
    const run = sluice.run('return Promise.all(["ann", "bo"].map((to) => tools.hang({ to })))', { signal: cut.signal })
    await expect.poll(() => out, SOON).toHaveLength(2)
    cut.abort()
    const { runId, pending } = await sluice.resume((await run).runId)
    const skip = ({ id }) => post(`sessions/${runId}/answer`, { requestId: id, decision: 'skip' })
    const open = async () => (await get('inbox'))[0]?.questions.map(({ requestIds }) => requestIds)

    await skip(pending[1])
    await expect.poll(open, SOON).toEqual([[pending[0].id], []])
    await skip(pending[0])
    await expect.poll(async () => (await sluice.ctx.runs.show(runId)).value, SOON).toEqual([null, null])
    expect(out).toHaveLength(2)
  })

  it('lets the run go on under the preset that it began with', async () => {
    const code = 'await tools.publish({ to: "all" }); await tools.send({ to: "ann" })'
    const { runId, pending } = await sluice.run(code, { preset: 'mute' })
    await post(`sessions/${runId}/answer`, { requestId: pending[0].id, decision: 'approve' })

    await expect.poll(async () => (await get(`sessions/${runId}`)).row.status, SOON).toBe('failed')
    const { row, programs, waiting } = await get(`sessions/${runId}`)
    expect(programs[0].calls.map(({ status }) => status)).toEqual(['ok', 'denied'])
    expect([row.preset, sent, waiting]).toEqual(['mute', ['all'], undefined])
  })

  it('says why the run could not go on', async () => {
    const { runId, pending } = await sluice.run(PUBLISH)
    onTestFinished(sluice.ctx.tools.restrict({ deny: ['publish'] }))
    await post(`sessions/${runId}/answer`, { requestId: pending[0].id, decision: 'approve' })
    await expect.poll(async () => (await get('inbox'))[0]?.problem, SOON).toContain('publish, which is not a tool here')
  })
})

describe('the inbox', () => {
  it('lists a run that was cut off until it is dismissed, but keeps a write in doubt', async () => {
    const cut = await sluice.run('await new Promise((end) => setTimeout(end, 20_000))', { timeoutMs: 50 })
    const lost = await loseWrite()
    await sluice.run('throw 1')
    const listed = async () => (await get('inbox')).map(({ run }) => run.id)

    expect(await listed()).toEqual([cut.runId, lost.runId])
    for (const { runId } of [cut, lost]) await post(`sessions/${runId}/dismiss`, {})
    expect(await listed()).toEqual([lost.runId])
  })
})

describe('a mark', () => {
  it('is taken only for a tool as it was shown, and not once a rule asks about it', async () => {
    register({ name: 'shop.get_order', description: 'Get an order.', execute: () => 1 })
    const { review } = (await get('tools')).tools.find(({ name }) => name === 'shop.get_order')
    const mark = async (stamp) => (await post('tools/mark', { tool: 'shop.get_order', stamp })).status

    expect(await mark('another')).toBe(400)
    const removeRule = sluice.ctx.tools.addPolicy({ ask: ['shop.*'] })
    expect(await mark(review.stamp)).toBe(400)
    removeRule()
    expect(await mark(review.stamp)).toBe(204)
  })
})

describe('a preview', () => {
  const previews = (...args) => previewsOf(args.map((each) => ({ name: 'read', argumentsJson: JSON.stringify(each) })))
  const folder = '/a/folder/with/a/long/name'.repeat(6)

  it('skips to where long arguments differ, be that early or late', () => {
    const paths = ['x/report-1.txt', 'x/report-2.txt', `y${folder}/a`, `z${folder}/a`].map((end) => `${folder}/${end}`)
    expect(previews(...paths.map((path) => ({ path }))).map((text) => text.slice(0, 26))).toEqual([
      '{"path":"…/report-1.txt"}',
      '{"path":"…/report-2.txt"}',
      '{"path":"…/y/a/folder/with',
      '{"path":"…/z/a/folder/with',
    ])
  })

  it('shows the end of a lone path, and short arguments whole', () => {
    expect(previews({ path: `${folder}/one.txt` })).toEqual(['{"path":"…/one.txt"}'])
    expect(previews({ id: 1 }, { id: 2 })).toEqual(['{"id":1}', '{"id":2}'])
  })
})

describe('the list', () => {
  it('is searched by words and by status, a page at a time', async () => {
    await sluice.run('return 1', { description: 'Count the Mail' })
    await sluice.run('throw 1', { description: 'Sort the mail' })
    await sluice.run('return 3', { description: 'Other' })
    const titles = async (query) => (await get(`sessions?${query}`)).rows.map(({ title }) => title)

    expect(await titles('search=mail+THE')).toEqual(['Sort the mail', 'Count the Mail'])
    expect(await titles('search=mail&status=ok')).toEqual(['Count the Mail'])
    expect(await get('sessions?limit=1')).toMatchObject({ rows: [{ title: 'Other' }], hasMore: true })
  })
})

describe('a trace', () => {
  function traceOf(rows) {
    const events = rows.map(([time, type, data], seq) => ({ seq, time, type, data }))
    return new Trace({ summary: { id: 'r', kind: 'run', status: 'ok', createdAt: 0 }, events }, new Map())
  }

  it('has the overlap of calls, their waits, and the bytes on each side', async () => {
    const read = 'tools.echo({ text: "é".repeat(500), ms: 30 })'
    const { runId } = await sluice.run(`await Promise.all([${read}, ${read}]); ${PUBLISH}`)
    const program = async () => (await get(`sessions/${runId}`)).programs[0]

    const [first, second, third] = (await program()).calls
    expect(second.spans[0].from).toBeLessThan(first.spans[0].to)
    expect([third.status, third.spans.at(-1)]).toEqual(['waiting', { kind: 'wait', from: expect.any(Number) }])
    expect(third.spans.filter(({ kind }) => kind === 'work')).toEqual([])

    await sluice.approve(runId)
    await sluice.resume(runId)
    const { calls, toolBytes, end } = await program()
    expect(calls.map(({ status }) => status)).toEqual(['ok', 'ok', 'ok'])
    expect(calls[2].spans.slice(-2).map(({ kind }) => kind)).toEqual(['wait', 'work'])
    expect([toolBytes, end.modelBytes]).toEqual([2000 + 'reached all'.length, Buffer.byteLength(end.modelText)])
  })

  it('shows a result that a listener redacted only as it was logged', async () => {
    onTestFinished(sluice.ctx.on('tools/ptc-dispatch-log', () => [{ type: 'text', text: 'Redacted.' }]))
    const code = 'await tools.publish({ to: "nobody" }).catch(() => {}); await tools.send({ to: "ann" }); return 1'
    const { runId } = await sluice.run(code)
    await sluice.approve(runId)
    await sluice.resume(runId)
    const paths = ['', '/programs/0/calls/1', '/programs/0/calls/2'].map((path) => `sessions/${runId}${path}`)
    const shown = await Promise.all(paths.map(get))

    expect([shown[0].outcomes[0].error, shown[1].result, shown[2].result]).toEqual(Array(3).fill('Redacted.'))
    expect(JSON.stringify(shown)).not.toMatch(/No such address|reached ann/)
  })

  it("leaves the waits for a person out of a run's time, whether it paused or not", () => {
    const asked = { id: 'q', callId: 'r:ptc:1' }
    const trace = traceOf([
      [0, 'run/requested', { arguments: '{}' }],
      [5000, 'run/started', {}],
      [5010, 'approval/asked', asked],
      [9000, 'approval/decided', asked],
      [9020, 'run/ended', { result: { status: 'paused', logs: [] }, text: '' }],
      [60_000, 'run/resumed', {}],
      [60_040, 'run/ended', { result: { status: 'ok', logs: [] }, text: '' }],
    ])
    expect(trace.programs()[0].workedMs).toBe(70)
  })

  it("leaves the wait for a tool's own question out of a run's time", async () => {
    const question = { mode: 'url', message: 'Sign in.', url: 'https://example.com' }
    register({ name: 'sign_in', readOnly: true, execute: (_, { elicit }) => elicit(question) })
    const { runId } = await sluice.run('await tools.sign_in({})')
    const { summary, events } = await sluice.ctx.sessions.read(runId)

    const answered = events.findLastIndex(({ type }) => type === 'tool/elicitation')
    const slower = events.map((event, index) => (index < answered ? event : { ...event, time: event.time + 60_000 }))
    const [before, after] = [events, slower].map((events) => new Trace({ summary, events }, new Map()).programs()[0])
    expect(after.workedMs).toBe(before.workedMs)
  })

  it('times the calls of a run that the first release stored by their events', () => {
    const call = { subCallId: 'r:ptc:1', name: 'echo', arguments: {} }
    const trace = traceOf([
      [0, 'run/requested', { arguments: '{}' }],
      [10, 'tool/ptc-dispatch-start', call],
      [40, 'tool/ptc-dispatch', { ...call, isError: false, content: [] }],
    ])
    expect(trace.programs()[0].calls).toMatchObject([{ kind: 'read', spans: [{ kind: 'work', from: 10, to: 40 }] }])
  })

  it('agrees with the journal at each stage of a dry run', async () => {
    const code = 'await tools.send({ to: "ann" }); await tools.erase({ to: "bo" }).catch(() => {})'
    const { runId, calls } = await sluice.run(code, { dryRun: true })
    const shown = async () => (await get(`sessions/${runId}`)).programs[0].calls

    expect(await shown()).toMatchObject(calls)
    await sluice.approve(runId)
    const real = await sluice.resume(runId)
    expect(await shown()).toMatchObject(real.calls)
  })

  it('opens a run whose arguments nest very deep', async () => {
    const code = 'let a = []; for (let i = 0; i < 500; i++) a = [a]; await tools.echo({ text: "x", a }).catch(() => {})'
    const { runId } = await sluice.run(code)
    expect((await get(`sessions/${runId}/programs/0/calls/1`)).arguments).toContain('['.repeat(400))
  })
})
