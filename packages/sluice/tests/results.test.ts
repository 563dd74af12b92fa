import { createHash } from 'node:crypto'
import { textContent, textOf } from '@sluice/core'
import { describe, expect, it } from 'vitest'
import { defineTool } from '../src/index.ts'
import { JAVASCRIPT_ENGINES, read, shared, start, TOOLS } from './engines.ts'

const write = (name) => defineTool({ name, description: name, parameters: { type: 'object' }, execute: () => 'done' })

describe.each(JAVASCRIPT_ENGINES)('on %s', (runtime) => {
  const run = shared(runtime, { tools: [...TOOLS, read('csv', () => 'id,name\n1,Ada\n')] })

  it.each([
    ['a missing field', 'r.items.length'],
    ['a missing method', 'r.items()'],
    ['a loop over nothing', '[...r.items]'],
    ['destructuring', '(({ a }) => a)(r.items)'],
    ['parsing what is parsed', 'JSON.parse(r)'],
  ])('shows the shape of the result after %s, the one that the line uses first', async (_, use) => {
    const { error } = await run(`const r = await tools.rows({ count: 2 })\nawait tools.csv()\nreturn ${use}`)
    expect(error.message.split('\n').slice(1)).toEqual([
      'rows returned { id: number; even: boolean }[]',
      'csv returned string (text, CSV)',
    ])
  })

  it('adds no shape to an error with another cause', async () => {
    const { error } = await run('await tools.csv(); throw new TypeError("mine")')
    expect(error.message).toBe('mine')
  })

  it('has crypto.subtle.digest', async () => {
    const { value } = await run(`
      const hex = async (name) => Buffer.from(await crypto.subtle.digest(name, new TextEncoder().encode('é'))).toString('hex')
      return [hex('SHA-256'), hex({ name: 'sha-1' }), hex('MD5').catch((error) => error.name)]`)
    const digests = ['sha256', 'sha1'].map((name) => createHash(name).update('é').digest('hex'))
    expect(value).toEqual([...digests, 'NotSupportedError'])
  })

  it('has abort signals', async () => {
    const { value } = await run(`
      const controller = new AbortController()
      const either = AbortSignal.any([controller.signal, AbortSignal.timeout(1)])
      await new Promise((resolve) => either.addEventListener('abort', resolve))
      const before = controller.signal.aborted
      controller.abort('enough')
      try { controller.signal.throwIfAborted() } catch (reason) { return [either.reason.name, before, reason] }`)
    expect(value).toEqual(['TimeoutError', false, 'enough'])
  })
})

it('shows the shape of a result from before a pause', async () => {
  const sluice = await start('quickjs', { tools: [...TOOLS, write('send')], policy: { ask: ['send'] } })
  const { runId } = await sluice.run('const r = await tools.rows({ count: 1 })\nawait tools.send()\nreturn r.a.b')
  await sluice.approve(runId)
  expect((await sluice.resume(runId)).error.message).toContain('\nrows returned { id: number; even: boolean }[]')
})

it('declares learned types in each new asTool, and gives its model compact JSON', async () => {
  const sluice = await start('quickjs')
  const first = await sluice.asTool()
  expect(await first.execute({ code: 'tools.rows({ count: 1 })', description: 'x' })).toBe('[{"id":0,"even":true}]')
  expect(first.description).not.toContain('observed')
  expect((await sluice.asTool()).description).toContain('Promise</** observed */ { id: number; even: boolean }[]>')
})

describe('get_result', () => {
  const getting = (runId) => `const value = await tools.get_result({ runId: '${runId}' });`
  const namedIn = (text) => /get_result\(\{ runId: '([\w-]+)' \}\)/.exec(text)?.[1]
  const policy = { deny: [{ tool: 'send', when: 'seen("rows")' }] }

  it('gives the whole of a cut result, which names its run and is still JSON', async () => {
    const sluice = await start('quickjs', { limits: { outputBytes: 500 } })
    const { execute } = await sluice.asTool()
    const ask = (code) => execute({ code, description: 'x' })
    const [list, text] = [await ask('tools.rows({ count: 900 })'), await ask('"x".repeat(900)')]
    expect(JSON.parse(list)[0]).toEqual({ id: 0, even: true })
    for (const cut of [list, text]) {
      expect(Buffer.byteLength(cut)).toBeLessThanOrEqual(500)
      expect(await ask(`${getting(namedIn(cut))} value.length`)).toBe('900')
    }
  })

  it('knows no run of another owner, and has no value for one that failed', async () => {
    const { ctx, run } = await start('quickjs')
    const as = async (owner, code) =>
      (await ctx.runs.start({ caller: ctx, owner, arguments: { code, description: 'x' } })).result
    const { runId } = await as('ada', '42')
    expect((await as('ada', `${getting(runId)} value`)).value).toBe(42)
    for (const owner of ['bob', undefined]) expect((await as(owner, getting(runId))).error.message).toMatch(/no run/)
    expect((await run(getting((await run('throw 1')).runId))).error.message).toMatch(/no result, because it failed/)
  })

  it('counts as the calls of that run, also at second hand and after a pause', async () => {
    const tools = [...TOOLS, write('send'), write('wait')]
    const sluice = await start('quickjs', { tools, policy: { ...policy, ask: ['wait'] } })
    const first = await sluice.run('tools.rows({ count: 1 })')
    const second = await sluice.run(`${getting(first.runId)} value`)
    expect((await sluice.run('tools.send()')).value).toBe('done')
    expect((await sluice.run(`${getting(second.runId)} tools.send()`)).error.message).toMatch(/denied by policy/)
    const { runId } = await sluice.run(`${getting(first.runId)} await tools.wait(); tools.send()`)
    await sluice.approve(runId)
    expect((await sluice.resume(runId)).error.message).toMatch(/denied by policy/)
  })

  const ask = async (agent, code) => {
    const call = { type: 'tool-call', id: 'c', name: 'run_code', arguments: JSON.stringify({ code, description: 'x' }) }
    const { results } = await agent.ctx.tools.execute({ calls: [call], agent, signal: new AbortController().signal })
    return textOf(results[0].result.content)
  }

  const masked = { logs: [], result: 'masked '.repeat(200) }
  it.each([
    ['replaces it', () => ({ kind: 'accept', value: masked }), [masked.result]],
    [
      'replaces it and edits its text',
      ({ content }) => ({
        kind: 'accept',
        value: 'short',
        content: textContent(textOf(content).replace(/secret/g, '')),
      }),
      ['short'],
    ],
    ['blocks it', () => ({ kind: 'block', feedback: 'No.' }), []],
  ])("does not keep the original of an agent's cut result if a listener %s", async (_, decide, kept) => {
    const { ctx } = await start('quickjs', { limits: { outputBytes: 500 } })
    const agent = { id: 'one', ctx, session: ctx.sessions.create('one') }
    ctx.on('tools/post-execute', (_, result) => decide(result))
    const text = await ask(agent, '"secret".repeat(900)')
    const events = agent.session.snapshotEvents().filter(({ type }) => type === 'run/kept')
    expect(events.map(({ data }) => [data.runId, data.value])).toEqual(kept.map((value) => [namedIn(text), value]))
  })

  it("keeps the cut result of an agent's program for that conversation alone", async () => {
    const { ctx } = await start('quickjs', { limits: { outputBytes: 500 } })
    const [one, other] = ['one', 'other'].map((id) => ({ id, ctx, session: ctx.sessions.create(id) }))
    const program = `${getting(namedIn(await ask(one, 'tools.rows({ count: 900 })')))} value.length`
    expect(await ask(one, program)).toBe('900')
    expect(await ask(other, program)).toMatch(/There is no run/)
  })
})
