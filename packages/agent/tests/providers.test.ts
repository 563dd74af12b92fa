import { createOpenAICompatible } from '@ai-sdk/openai-compatible'
import fc from 'fast-check'
import { describe, expect, test, vi } from 'vitest'
import { ToolNames } from '../src/model/tool-names.ts'
import { call, expectEveryCallAnswered, KEY, program, setUp, WIRES } from './harness.ts'

const PIXEL = 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=='
const LIMITED = { status: 429, message: 'Slow down', headers: { 'retry-after': '0' } }

// The first backoff is not waited out. A longer wait stays real, since a test cancels one.
vi.mock('node:timers/promises', async (original) => {
  const timers = await original()
  return { ...timers, setTimeout: (ms, ...rest) => timers.setTimeout(ms === 500 ? 0 : ms, ...rest) }
})

describe.each(Object.keys(WIRES))('over the %s wire', (wire) => {
  test('a turn calls tools, streams its answer and counts tokens', async () => {
    const calls = [['fs__read', { path: 'a' }], ['search__web']]
    const { ctx, agent, requests, ran } = await setUp([{ text: 'Looking.', calls }, 'Found it.'], { wire })
    const streamed = []
    ctx.on('agent/text', (_, text) => void streamed.push(text))

    const outcome = await agent.send('Find it')

    expect(outcome).toMatchObject({ status: 'completed', text: 'Found it.', steps: 2 })
    expect(outcome.usage).toEqual({ inputTokens: 20, cachedInputTokens: 0, outputTokens: 10 })
    expect(streamed).toEqual(['Look', 'ing.', 'Foun', 'd it.'])
    expect(ran).toEqual(['fs.read', 'search.web'])
    expect(requests[1]).toMatchObject({ said: ['Find it'], results: ['fs.read ran', 'search.web ran'] })
    expect(JSON.stringify(requests[0].headers)).toContain(KEY)
  })

  test('a program runs through the PTC executor', async () => {
    const script = [program('return [await tools.fs.read({}), await tools.search.web({})].join()'), 'Done.']
    const { agent, requests } = await setUp(script, { wire, ptc: true })
    expect((await agent.send('Go')).status).toBe('completed')
    expect(requests[0].tools).toEqual(['run_code'])
    expect(requests[1].results).toEqual(['fs.read ran,search.web ran'])
  })

  test('a rate limit is retried, and ends the turn if it lasts', async () => {
    const script = [LIMITED, 'At last.', LIMITED, LIMITED]
    const { agent, notices } = await setUp(script, { wire, config: { maxRetries: 1 } })
    expect((await agent.send('One')).text).toBe('At last.')
    expect(notices[0].message).toBe('scripted is rate limited: Slow down. Retry 1 of 1 in 0 s.')
    expect((await agent.send('Two')).error.code).toBe('RATE_LIMITED')
  })

  test.each(['early', 'reset'])('a stream that is cut (%s) runs none of its calls, and is retried', async (end) => {
    const { agent, ran, requests, notices } = await setUp([{ text: 'Hm', ...call('fs__write'), end }, 'Whole.'], {
      wire,
    })
    expect(await agent.send('Go')).toMatchObject({ status: 'completed', text: 'Whole.', steps: 1 })
    expect(ran).toEqual([])
    expect(notices.map(({ kind }) => kind)).toEqual(['retry'])
    expect(requests[1].body).toEqual(requests[0].body)
  })

  test('a refused key is not retried, and is not repeated in the error', async () => {
    const { agent, requests } = await setUp([{ status: 401, message: `Bad key ${KEY}` }], { wire })
    const { error } = await agent.send('Go')
    expect(error.message).toMatch(/Bad key \[key\].*TEST_MODEL_KEY/)
    expect(requests).toHaveLength(1)
    expect(JSON.stringify(agent.session.snapshotEvents())).not.toContain(KEY)
  })

  test('malformed arguments go back to the model as an error, in a conversation that is still valid', async () => {
    const calls = [
      ['fs__write', '{"path": "a'],
      ['fs__write', '[1]'],
      ['no such tool!', {}],
    ]
    const { agent, requests, ran } = await setUp([{ calls }, 'Sorry.'], { wire })
    expect((await agent.send('Go')).status).toBe('completed')
    expect(ran).toEqual([])
    expect(requests[1].results.join('\n')).toMatch(/not JSON.*\n.*one object.*\n.*not a tool/)
    expect(JSON.stringify(requests[1].body)).toContain('"name":"no_such_tool_"')
  })

  test('very deep or odd arguments do not spoil the conversation', async () => {
    const deep = `${'{"a":'.repeat(8000)}1${'}'.repeat(8000)}`
    const { agent, ran } = await setUp([call('fs__read', deep), call('fs__read', '{"__proto__":{}}'), 'Done.'], {
      wire,
    })
    expect((await agent.send('Go')).text).toBe('Done.')
    expect(ran).toHaveLength(2)
  })

  test('a reply with nothing in it is not sent back', async () => {
    const { agent, requests } = await setUp([{}, 'Now.'], { wire })
    expect(await agent.send('One')).toMatchObject({ status: 'completed', text: '' })
    await agent.send('Two')
    expect(requests[1].said).toEqual(['One\nTwo'])
  })

  test('an image in a result reaches the model as an image', async () => {
    const { agent, addTool, requests } = await setUp([call('shot'), 'A pixel.'], { wire })
    addTool('shot', (_, { addContent }) => addContent({ type: 'image', data: PIXEL, mimeType: 'image/png' }))
    await agent.send('Look')
    expect(JSON.stringify(requests[1].body)).toMatch(/"type":"(image|image_url|input_image)"[^}]*iVBOR/)
    expect(requests[1].results.join()).not.toContain(PIXEL)
  })

  test('a context overflow shortens old results and tries again', async () => {
    const overflow = { status: 400, message: 'prompt is too long: 9000 tokens > 8000 maximum' }
    const script = [call('big'), call('fs__read'), overflow, 'Done.']
    const { agent, addTool, requests, notices } = await setUp(script, { wire })
    addTool('big', () => 'x'.repeat(30_000))
    expect((await agent.send('Go')).status).toBe('completed')
    expect(requests[3].results).toEqual([expect.stringMatching(/^x{300}\n.*left out/), 'fs.read ran'])
    expect(notices).toEqual([{ kind: 'context', message: expect.stringContaining('shortened 1 tool result') }])
  })

  test('calls in a reply that reached the output limit do not run', async () => {
    const script = [
      { ...call('fs__write'), finish: 'length' },
      { text: 'And so', finish: 'length' },
    ]
    const { agent, ran, requests } = await setUp(script, { wire })
    expect(await agent.send('Go')).toMatchObject({ status: 'stopped', cause: 'output-limit', text: 'And so' })
    expect(ran).toEqual([])
    expect(requests[1].results[0]).toContain('output limit')
  })

  test('a filtered reply stops the turn', async () => {
    const { agent } = await setUp([{ text: 'I', finish: 'filter' }], { wire })
    expect(await agent.send('Go')).toMatchObject({ status: 'stopped', cause: 'content-filter' })
  })

  test('the final answer after a breaker is asked for without tools', async () => {
    const { agent, requests } = await setUp([call('fs__read'), 'Half done.'], { wire, config: { maxSteps: 1 } })
    expect(await agent.send('Go')).toMatchObject({ status: 'stopped', cause: 'step-budget', text: 'Half done.' })
    expect(requests[1].tools).toEqual([])
  })

  test('cancelling closes the stream', async () => {
    const { ctx, agent, requests } = await setUp([{ text: 'Once upon', end: 'never' }, 'Back.'], { wire })
    const stop = ctx.on('agent/text', () => agent.cancel('user'))
    expect(await agent.send('Go')).toMatchObject({ status: 'cancelled', cause: 'user' })
    await vi.waitFor(() => expect(requests[0].isOpen).toBe(false))
    stop()
    expect((await agent.send('Again')).text).toBe('Back.')
  })
})

test.each(['Anthropic', 'OpenAI Responses'])(
  '%s gets its signed reasoning back, and no other model does',
  async (wire) => {
    const script = [{ reasoning: 'pondering', ...call('fs__read') }, 'Done.', 'Again.', 'Other.']
    const { ctx, agent, requests, modelConfig } = await setUp(script, { wire })
    await agent.send('Go')
    await agent.dispose()
    const reopened = await ctx.agents.create({ scope: ctx, sessionId: agent.id })
    await reopened.send('More')
    ctx.agents.setModel({ ...modelConfig, name: 'other' })
    await reopened.send('More')
    const sent = requests.map(({ body }) => JSON.stringify(body).includes('signed pondering'))
    expect(sent).toEqual([false, true, true, false])
  },
)

test('a missing key fails the turn before any request, and names the variable', async () => {
  const { agent, requests } = await setUp([], { wire: 'Anthropic', model: { apiKeyEnv: undefined } })
  vi.stubEnv('ANTHROPIC_API_KEY', '')
  expect((await agent.send('Go')).error).toEqual({
    code: 'BAD_CONFIG',
    message: expect.stringContaining('ANTHROPIC_API_KEY'),
  })
  expect(requests).toEqual([])
})

test.each([
  [{ 'retry-after': '3600' }, /try again in 3600 s/],
  [{ 'retry-after-ms': '90000', 'retry-after': '1' }, /try again in 90 s/],
  [{ 'retry-after': 'Fri, 01 Jan 2100 00:00:00 GMT' }, /try again in \d{6,}/],
])('a long wait that the provider asks for (%o) is reported instead of waited out', async (headers, message) => {
  const { agent } = await setUp([{ ...LIMITED, headers }])
  expect((await agent.send('Go')).error.message).toMatch(message)
})

test('options that the provider refuses are a fault of the config, and are not retried', async () => {
  const { agent, notices } = await setUp([], { wire: 'Anthropic', model: { options: { thinking: 3 } } })
  expect((await agent.send('Go')).error.code).toBe('BAD_CONFIG')
  expect(notices).toEqual([])
})

test('cancelling ends the wait for a retry', async () => {
  const { ctx, agent } = await setUp([{ ...LIMITED, headers: { 'retry-after': '60' } }])
  ctx.on('agent/notice', () => agent.cancel())
  expect((await agent.send('Go')).status).toBe('cancelled')
})

test('a stream that stalls counts as cut', async () => {
  const { agent } = await setUp([{ text: 'Hm', end: 'never' }], { config: { idleMs: 200, maxRetries: 0 } })
  expect((await agent.send('Go')).error).toEqual({ code: 'STREAM_CUT', message: expect.stringContaining('idleMs') })
})

test('a server that is not running is named', async () => {
  const { agent, server } = await setUp([], { config: { maxRetries: 0 } })
  server.close()
  const { error } = await agent.send('Go')
  expect(error).toEqual({ code: 'MODEL_UNREACHABLE', message: expect.stringContaining(new URL(server.baseURL).origin) })
})

test('an overflow with nothing left to shorten fails the turn', async () => {
  const { agent, requests } = await setUp([{ status: 400, message: 'the request exceeds the available context size' }])
  expect((await agent.send('Go')).error.code).toBe('CONTEXT_OVERFLOW')
  expect(requests).toHaveLength(1)
})

test('a server that reuses call ids still gets each result', async () => {
  const again = (path) => ({ calls: [['fs__read', { path }, 'call_0']] })
  const { agent } = await setUp([again('a'), again('b'), 'Done.'])
  await agent.send('Go')
  expectEveryCallAnswered(agent)
  expect(new Set(agent.session.deriveMessages().flatMap(({ callId }) => callId ?? [])).size).toBe(2)
})

test('a model without sight gets a note in place of an image', async () => {
  const { agent, addTool, requests } = await setUp([call('shot'), 'Hm.'], { model: { images: false } })
  addTool('shot', (_, { addContent }) => addContent({ type: 'image', data: PIXEL, mimeType: 'image/png' }))
  await agent.send('Look')
  expect(requests[1].said[1]).toContain('cannot be shown')
  expect(JSON.stringify(requests[1].body)).not.toContain(PIXEL)
})

test('an AI SDK model object is accepted, and a config that is not valid says what is wrong', async () => {
  const { ctx, agent, server, requests } = await setUp(['Hello.'])
  ctx.agents.setModel(createOpenAICompatible({ name: 'mine', baseURL: server.baseURL })('by-hand'))
  expect((await agent.send('Hi')).text).toBe('Hello.')
  expect(requests[0].body.model).toBe('by-hand')
  expect(() => ctx.agents.setModel({ provider: 'openai-compatible', name: 'm' })).toThrow(/baseURL/)
})

test('tools whose names would collide each get their own calls', async () => {
  const callAll = ({ tools }) => ({ calls: tools.filter((name) => name.startsWith('a_')).map((name) => [name]) })
  const { agent, addTool, ran } = await setUp([callAll, 'Done.'])
  const names = ['a.b', 'a__b', 'a/b', 'a b', `a.${'x'.repeat(80)}1`, `a.${'x'.repeat(80)}2`]
  for (const name of names) addTool(name)
  await agent.send('Go')
  expect(ran.toSorted()).toEqual(names.toSorted())
})

test('any names map to distinct valid ones and back, in whatever order they come', () => {
  const name = fc.string({ unit: fc.constantFrom('a', '_', '.', '/', 'é', 'x'.repeat(31)), minLength: 1, maxLength: 5 })
  const property = fc.property(fc.uniqueArray(name, { maxLength: 30 }), (all) => {
    const [names, reversed] = [new ToolNames(all), new ToolNames(all.toReversed())]
    for (const each of all) {
      expect(names.toWire(each)).toMatch(/^[\w-]{1,64}$/)
      expect(names.toWire(each)).toBe(reversed.toWire(each))
      expect(names.fromWire(names.toWire(each))).toBe(each)
    }
  })
  fc.assert(property, { seed: 1 })
})
