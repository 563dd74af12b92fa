import { once } from 'node:events'
import { get as httpGet } from 'node:http'
import { defineTool } from 'sluice'
import { describe, expect, it } from 'vitest'
import { startInspector } from '../src/index.ts'
import { inspect } from './harness.ts'

const SOON = { timeout: 20_000 }
const PUBLISH = 'return await tools.publish({ to: "all" })'

describe('the guards', () => {
  it('need the token, in its header, for every read and answer', async () => {
    const { origin, headers, sluice } = await inspect()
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
    const { origin, headers } = await inspect()
    const [response] = await once(httpGet(`${origin}/api/inbox`, { headers: { ...headers, ...named } }), 'response')
    expect(response.resume().statusCode).toBe(status)
  })

  it('serve the page under a strict policy, and no file beside it', async () => {
    const { origin } = await inspect()
    const { headers, status } = await fetch(origin)
    expect([status, headers.get('referrer-policy')]).toEqual([200, 'no-referrer'])
    expect(headers.get('content-security-policy')).toMatch(/^default-src 'none'; .*frame-ancestors 'none'/)
    expect((await fetch(`${origin}/..%2fserver.js`)).status).toBe(404)
  })

  it('say when the port is taken', async () => {
    const { sluice, origin } = await inspect()
    await expect(startInspector(sluice, { port: Number(new URL(origin).port) })).rejects.toThrow('the port is in use')
  })
})

describe('an answer', () => {
  it('counts only for the request that it names', async () => {
    const { sluice, sent, get, post } = await inspect()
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
    const { sluice, sent, get, post } = await inspect()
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
    const { sluice, post } = await inspect()
    const { runId, pending } = await sluice.run(PUBLISH)
    const answer = () => post(`sessions/${runId}/answer`, { requestId: pending[0].id, decision: 'approve' })
    const held = await sluice.ctx.sessions.open(runId)
    expect((await answer()).status).toBe(409)
    await held.close()
    await sluice.deny(runId, { stop: true })
    expect((await answer()).status).toBe(409)
  })

  it('settles one write in doubt, and leaves the other open', async () => {
    const { sluice, get, post } = await inspect()
    const out = []
    const execute = ({ to }) => out.push(to) && new Promise(() => {})
    const hanging = {
      name: 'hang',
      description: 'Hangs',
      parameters: { type: 'object' },
      isConcurrencySafe: () => true,
    }
    sluice.ctx.tools.register(defineTool({ ...hanging, execute }), { trusted: true })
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
    const { sluice, sent, get, post } = await inspect({ presets: { careful: { policy: { deny: ['send'] } } } })
    const code = 'await tools.publish({ to: "all" }); await tools.send({ to: "ann" })'
    const { runId, pending } = await sluice.run(code, { preset: 'careful' })
    await post(`sessions/${runId}/answer`, { requestId: pending[0].id, decision: 'approve' })

    await expect.poll(async () => (await get(`sessions/${runId}`)).row.status, SOON).toBe('failed')
    const { row, programs, waiting } = await get(`sessions/${runId}`)
    expect(programs[0].calls.map(({ status }) => status)).toEqual(['ok', 'denied'])
    expect([row.preset, sent, waiting]).toEqual(['careful', ['all'], undefined])
  })

  it('says why the run could not go on', async () => {
    const { sluice, get, post } = await inspect()
    const { runId, pending } = await sluice.run(PUBLISH)
    sluice.ctx.tools.restrict({ deny: ['publish'] })
    await post(`sessions/${runId}/answer`, { requestId: pending[0].id, decision: 'approve' })
    await expect.poll(async () => (await get('inbox'))[0]?.problem, SOON).toContain('publish, which is not a tool here')
  })
})

describe('the list', () => {
  it('is searched by words and by status, a page at a time', async () => {
    const { sluice, get } = await inspect()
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
  it('has the overlap of calls, their waits, and the bytes on each side', async () => {
    const { sluice, get } = await inspect()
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

  it('agrees with the journal at each stage of a dry run', async () => {
    const { sluice, get } = await inspect()
    const code = 'await tools.send({ to: "ann" }); await tools.erase({ to: "bo" }).catch(() => {})'
    const { runId, calls } = await sluice.run(code, { dryRun: true })
    const shown = async () => (await get(`sessions/${runId}`)).programs[0].calls

    expect(await shown()).toMatchObject(calls)
    await sluice.approve(runId)
    const real = await sluice.resume(runId)
    expect(await shown()).toMatchObject(real.calls)
  })

  it('opens a run whose arguments nest very deep', async () => {
    const { sluice, get } = await inspect()
    const code = 'let a = []; for (let i = 0; i < 500; i++) a = [a]; await tools.echo({ text: "x", a }).catch(() => {})'
    const { runId } = await sluice.run(code)
    expect((await get(`sessions/${runId}/programs/0/calls/1`)).arguments).toContain('['.repeat(400))
  })
})
