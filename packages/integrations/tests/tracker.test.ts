import { expect, it } from 'vitest'
import { agentId } from '../src/agent-id.ts'
import { agent, RunTracker, session, startTracing } from '../src/index.ts'
import { record, setEnv, tree, warnings } from './harness.ts'

function emitted(details, options = {}) {
  const events = []
  const tracker = new RunTracker({ ...options, write: (event) => events.push(event) })
  session('s', () => tracker.emit('tool_result', undefined, details))
  return events[0]
}

it('cuts text at any depth to 8,192 characters, and leaves small values alone', () => {
  const event = emitted({ output: { deep: [{ text: 'x'.repeat(9000) }] } })
  expect([event.output.deep[0].text.length, event.fw_truncated]).toEqual([8192, true])
  const output = JSON.parse('{"a":[1,null,"b",true],"__proto__":{"c":1}}')
  expect(JSON.stringify(emitted({ output }).output)).toBe(JSON.stringify(output))
  expect(emitted({ output })).not.toHaveProperty('fw_truncated')
})

it('turns any value into JSON, or into a short description', () => {
  class Point {
    x = 1
  }
  const cycle = {}
  cycle.self = cycle
  const values = [new Map([['k', new Set([1n])]]), new Point(), new Date(0), Buffer.from('hi'), Point, cycle]
  expect(emitted({ output: [...values, { toJSON: () => cycle.no.such }] }).output).toEqual([
    ...[{ k: ['1'] }, { x: 1 }, '1970-01-01T00:00:00.000Z', 'hi'],
    ...['[function Point]', { self: '[cycle]' }, '[a value that cannot be read]'],
  ])
})

it.each([8192, 100])('holds an event to 16 limits of %i, leaving out the largest fields', (fieldLimit) => {
  let huge = ['x'.repeat(fieldLimit)]
  for (let depth = 0; depth < 25; depth++) huge = [huge, huge, huge]
  const event = emitted({ output: huge, extras: { small: 1 } }, { fieldLimit })
  expect(JSON.stringify(event).length).toBeLessThanOrEqual(16 * fieldLimit)
  expect([event.output, event.fw_small, event.fw_truncated]).toEqual([undefined, 1, true])
})

it('describes a value that has no JSON shape, briefly', () => {
  class Account {
    #key = 'secret'
    static read = (account) => account.#key
  }
  const values = [/a+/g, new Headers({ authorization: 'secret' }), new Account(), Promise.resolve(), new WeakMap()]
  const more = [new URLSearchParams('a=1'), Object(5), new Float64Array([1.5]), {}, Object.create(null)]
  expect(emitted({ output: [...values, ...more] }).output).toEqual([
    ...['/a+/g', '[Headers: authorization]', '[Account]', '[Promise]', '[WeakMap]'],
    ...['[URLSearchParams: a=1]', 5, [1.5], {}, {}],
  ])
  expect(emitted({ output: new RegExp('a'.repeat(9000)) }).output).toHaveLength(200)
})

it('prefixes extras, drops empty ones, and keeps under a prefix one that collides, also when strict', () => {
  setEnv('SLUICE_STRICT')
  const extras = { node: 'a', none: null, request_id: 'r', duration_ms: 1.6, tool_name: 'x', session_id: 'y' }
  const event = emitted({ tool_name: 'add', extras }, { framework: 'f', frameworkVersion: '1' })
  expect(event).toMatchObject({ v: 1, request_id: 'r', duration_ms: 2, tool_name: 'add', session_id: 's' })
  expect(event).toMatchObject({ framework: 'f', framework_version: '1', sluice_version: expect.any(String) })
  const prefixed = (fields) => Object.fromEntries(Object.entries(fields).filter(([key]) => key.startsWith('fw_')))
  expect(prefixed(event)).toEqual({ fw_node: 'a', fw_tool_name: 'x', fw_session_id: 'y' })

  const twice = emitted({ duration_ms: -1.5, extras: { duration_ms: 7, a: 1, fw_a: 2, truncated: 3 } })
  expect([twice.duration_ms, prefixed(twice)]).toEqual([
    0,
    { fw_duration_ms: 7, fw_a: 1, fw_fw_a: 2, fw_fw_truncated: 3 },
  ])
})

it.each([NaN, Infinity, 1e20, 'soon', null, 1n, Symbol(), {}])(
  'takes the present for bad time %#, unless strict',
  (time) => {
    const [events, told, before] = [[], [], new Date().toISOString()]
    const tracker = new RunTracker({ write: (event) => events.push(event), warn: (message) => told.push(message) })
    tracker.startAgent('a', 'boss', { time })
    tracker.emit('error', 'a', { time })
    tracker.endAgent('a', { time })
    expect([events.map(({ timestamp }) => timestamp >= before), told.length]).toEqual([[true, true, true], 1])
    setEnv('SLUICE_STRICT')
    expect(() => emitted({ time })).toThrow('time is not valid')
  },
)

it('with capture off, keeps counts and flags, and no text that could quote an argument', () => {
  const details = { output: 'secret', error: 'secret', extras: { tries: 2, note: 'secret', output: ['secret'] } }
  const event = emitted({ ...details, tool_name: 'add' }, { captureContent: false })
  expect(event).toMatchObject({ tool_name: 'add', error: '[not captured]', fw_tries: 2 })
  expect(JSON.stringify(event)).not.toContain('secret')
})

it("lets a sink's AbortError through", async () => {
  await using _ = await startTracing({ sink: { write: () => AbortSignal.abort().throwIfAborted() } })
  expect(() => agent('boss', () => 1)).toThrow('aborted')
})

it('only warns of a failed emit, unless strict', () => {
  const told = warnings()
  const tracker = new RunTracker({ write: () => JSON.parse('{') })
  const emit = () => session('s', () => tracker.emit('error', undefined))
  emit()
  expect(told).toHaveLength(1)
  setEnv('SLUICE_STRICT')
  expect(emit).toThrow('could not be traced')
})

it.each([
  ...['writer-v3', 'stage-7', 'cafebabe'].map((name) => [name, name]),
  ['  a \n b ', 'a b'],
  ['worker-123e4567-e89b-12d3-a456-426614174000', 'worker'],
  ['job_0123456789abcdef0123_retry', 'job_retry'],
  ['123e4567-e89b-12d3-a456-426614174000', 'main'],
  ['z'.repeat(99), 'z'.repeat(64)],
])('labels the agent %j as %j', (name, label) => expect(agentId(name)).toBe(label))

it('finds an owner by key, by parents, then by scope, and else drops the event with one warning', async () => {
  const [events, told, tracker] = [await record(), warnings(), new RunTracker()]
  tracker.startAgent('1', 'boss')
  tracker.link('2', '1')
  tracker.link('3', '2')
  tracker.startAgent('4', 'child', { parent: '3' })
  tracker.emit('error', '4')
  tracker.emit('error', 'unknown', { parent: '3' })
  agent('user', () => tracker.emit('error', 'unknown'))
  tracker.endAgent('1')
  for (const freed of ['2', '3']) tracker.emit('error', freed)
  session('mine', () => tracker.startAgent('5', 'solo'))
  tracker.closeOpenAgents()

  expect(events[1]).toMatchObject({ agent_id: 'child', parent_id: 'boss', session_id: events[0].session_id })
  expect(events.filter(({ type }) => type === 'error').map((event) => event.agent_id)).toEqual([
    'child',
    'boss',
    'user',
  ])
  expect(events.find((event) => event.session_id === 'mine')).not.toHaveProperty('parent_id')
  expect(told).toHaveLength(1)
})

it('never sets the async context, and keeps at most 10,000 runs open', async () => {
  const [events, , tracker] = [await record(), warnings(), new RunTracker()]
  for (let key = 0; key <= 10_000; key++) tracker.startAgent(`${key}`, `a${key}`)
  expect(events.some((event) => event.parent_id)).toBe(false)
  expect(tree(events)).toEqual(['agent a0 (cancelled)'])
  tracker.closeOpenAgents()
})
