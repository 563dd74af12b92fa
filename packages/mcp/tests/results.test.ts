import { expect, test } from 'vitest'
import { mount, scripted } from './harness.ts'

const texts = (...values) => values.map((text) => ({ type: 'text', text }))
const tool = (name, outputSchema) => ({ name, inputSchema: { type: 'object' }, outputSchema })
const CLOSED = { type: 'object', properties: { n: { type: 'number' } }, additionalProperties: false }
const wrapped = (result, rest) => ({ type: 'object', properties: { result }, 'x-fastmcp-wrap-result': true, ...rest })
const start = (...tools) => mount({ s: scripted({ tools }).server })

test('only text that is a JSON object or array is parsed', async () => {
  const { value } = await start()
  const of = (...values) => value('s.reply', { content: texts(...values) })
  for (const text of ['42', 'true', 'null', '"quoted"', '{broken', '[1] and more', ''])
    expect(await of(text)).toBe(text)
  expect(await of(' {"a":[1]}\n')).toEqual({ a: [1] })
  expect(await of('{"a":1}', '{"a":2}')).toEqual([{ a: 1 }, { a: 2 }])
  expect(await of('Found:', '[1]')).toBe('Found:\n[1]')
  expect(await of()).toBe(null)
})

test('text that repeats the structured value is dropped', async () => {
  const { value } = await start()
  for (const [structuredContent, content] of [
    [{ a: 1, b: 2 }, texts('{\n "b": 2, "a": 1 }')],
    [{ result: 'plain' }, texts('plain')],
    [{ result: 4 }, texts('4')],
    [{ result: ['a', { b: 1 }] }, texts('a', '{"b": 1}')],
  ]) {
    expect(await value('s.reply', { structuredContent, content })).toEqual(structuredContent)
  }
})

test('text that adds to the structured value stays reachable, even under a closed schema', async () => {
  const { value, warnings } = await start(tool('closed', CLOSED))
  const content = texts('{"n":1}', 'Only the first page.')
  expect(await value('s.closed', { structuredContent: { n: 1 }, content })).toEqual({
    n: 1,
    _content: texts('Only the first page.'),
  })
  expect(warnings).toEqual([])
})

test('a result that breaks its own schema is handed over, with one warning', async () => {
  const { value, warnings } = await start(tool('closed', CLOSED))
  for (const other of [1, 2]) expect(await value('s.closed', { structuredContent: { other } })).toEqual({ other })
  expect(warnings).toEqual([expect.stringMatching(/s.closed differs from its own schema.*other/)])
})

test("a server's own _content key is not overwritten", async () => {
  const { value } = await start()
  expect(await value('s.reply', { structuredContent: { _content: 1 }, content: texts('note') })).toEqual({
    value: { _content: 1 },
    _content: texts('note'),
  })
})

test("FastMCP's wrapper is removed from the value and the schema", async () => {
  const $defs = { Row: { type: 'number' } }
  const rows = { type: 'array', items: { $ref: '#/$defs/Row' } }
  const { ctx, call, value } = await start(
    tool('rows', wrapped(rows, { $defs })),
    tool('none', wrapped({ type: 'null' })),
  )

  expect(await value('s.rows', { structuredContent: { result: [1] }, content: texts('[1]') })).toEqual([1])
  expect(await value('s.none', { structuredContent: { result: null } })).toBe(null)
  expect(ctx.tools.get('s.rows').output.schema).toEqual({ ...rows, $defs })
  expect(await call('s.rows', { structuredContent: { result: [1] }, content: texts('stale') })).toMatchObject({
    value: [1],
    content: texts('[1]', 'stale'),
  })
})

test('audio, resources and links reach the program whole', async () => {
  const blocks = [
    { type: 'audio', data: 'AAAA', mimeType: 'audio/wav' },
    { type: 'resource', resource: { uri: 'file:///a', blob: 'AAAA' } },
    { type: 'resource_link', uri: 'file:///b', name: 'b' },
  ]
  const { value } = await start()
  expect(await value('s.reply', { content: [...texts('Here.'), ...blocks] })).toEqual({
    value: 'Here.',
    _content: blocks,
  })
})

test("an error result and a JSON-RPC error both throw with the server's words", async () => {
  const { failure } = await start()
  expect(await failure('s.reply', { isError: true, content: texts('no', 'way') })).toEqual({
    code: 'TOOL_ERROR',
    message: 'no\nway',
  })
  expect(await failure('s.reject')).toEqual({ code: 'TOOL_ERROR', message: expect.stringContaining('no such row') })
})
