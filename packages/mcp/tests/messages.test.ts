import { describe, expect, test } from 'vitest'
import { rawLocal, rawOver } from './fixtures/raw-servers.ts'
import { mount } from './harness.ts'

const ID = '1234567890123456789'
const result = (json) => ({ text: `{"jsonrpc":"2.0","id":ID,"result":${json}}` })
const thrownBy = (ctx, name, args) =>
  ctx.tools
    .get(name)
    .execute(args, { signal: new AbortController().signal })
    .catch((error) => error)

describe.each(['stdio', 'json', 'stream'])('over %s', (framing) => {
  test('a large integer keeps its digits on the way in, and is a number again on the way out', async () => {
    const properties = { id: { type: 'integer', maximum: 2 ** 63 }, label: { type: 'string' } }
    const tools = [{ name: 'open', inputSchema: { properties }, outputSchema: { properties } }]
    const { value, failure, warnings } = await mount({ s: await rawOver(framing, { tools }) })

    expect(await value('s.open', result(`{"content":[],"structuredContent":{"id":${ID}}}`))).toEqual({ id: ID })
    expect(await value('s.say', result(`{"content":[{"type":"text","text":"[${ID}, 7]"}]}`))).toEqual([ID, 7])
    expect(warnings).toEqual([])
    expect(await value('s.open', { id: ID, label: ID })).toContain(`"arguments":{"id":${ID},"label":"${ID}"}`)
    for (const id of ['7', `${ID}0`]) expect(await failure('s.open', { id })).toMatchObject({ code: 'INVALID_ARGS' })
  })

  test('an error keeps its message and its data, however it is framed', async () => {
    const { ctx, state } = await mount({ s: await rawOver(framing) })
    await state()
    const data = { reason: 'QUOTA' }
    for (const [text, expected] of [
      ['{"jsonrpc":"2.0","id":ID,"error":{"code":-32010,"message":"Not now","data":{"reason":"QUOTA"}}}', data],
      ['{"jsonrpc":"2.0","id":ID,"error":"Not now"}', undefined],
      ['{"jsonrpc":"2.0","id":null,"error":{"message":"Not now","reason":"QUOTA"}}', data],
      ['{"id":"ID","result":null,"error":{"code":"E1","message":"Not now"},"trace":1}', { code: 'E1' }],
      [result('{"isError":true,"content":"Not now","structuredContent":{"reason":"QUOTA"}}').text, data],
      [result('{"isError":true,"content":[{"text":"Not now"},{"type":"odd"}]}').text, { _content: [{ type: 'odd' }] }],
    ]) {
      const error = await thrownBy(ctx, 's.say', { text })
      expect([error.code, error.message, error.data]).toEqual([
        'TOOL_ERROR',
        expect.stringContaining('Not now'),
        expected,
      ])
    }
  })

  test('a result over the limit fails its own call, and the server goes on with the others', async () => {
    const { ctx, state, value } = await mount({ s: await rawOver(framing) })
    await state()
    const bystander = thrownBy(ctx, 's.wait', {})
    expect(await thrownBy(ctx, 's.big', { idLast: framing === 'stdio' })).toMatchObject({
      code: 'OUTCOME_UNKNOWN',
      message: expect.stringContaining('over 64 MiB'),
    })
    await value('s.release')
    expect(await bystander).toBe('released')
  })
})

test('a result with a flaw is handed over, and an image that models refuse becomes a note', async () => {
  const { call, value } = await mount({ s: rawLocal().server })
  expect(
    await value('s.say', { text: '{"jsonrpc":"2.0","id":ID,"error":null,"result":{"content":"A17"},"x":1}' }),
  ).toBe('A17')
  expect(await value('s.say', result('{"content":[{"type":"text","text":"A17"}],"structuredContent":null}'))).toBe(
    'A17',
  )

  const image = (mimeType) => ({ type: 'image', data: 'AAAA', mimeType })
  const shown = await call('s.say', result(JSON.stringify({ content: [image('image/svg+xml'), image('image/JPG')] })))
  expect(shown.content.filter(({ type }) => type === 'image')).toEqual([image('image/jpeg')])
  expect(shown.value._content[0].note).toContain('image/svg+xml is left out')
})

test('a server gets a key for the call, and secrets stay out of the data of its errors', async () => {
  const { ctx, value } = await mount({ s: rawLocal({}, { env: { API_KEY: 'hunter2' } }).server })
  expect(await value('s.heard')).toMatch(/"sluice\/idempotencyKey":"[\w-]{36}"/)
  const error = await thrownBy(ctx, 's.say', result('{"isError":true,"structuredContent":{"key":"hunter2"}}'))
  expect([error.message, error.data]).toEqual(['{"key":"[API_KEY]"}', { key: '[API_KEY]' }])
})

test.each([
  [{ 'tools/list ': { tools: [{ name: 'second' }], nextCursor: '' } }, true],
  [{}, false],
])(
  'an empty cursor is followed once, and a server that refuses it has ended its list (%#)',
  async (answers, hasMore) => {
    const { toolNames } = await mount({ s: rawLocal({ nextCursor: '', answers }).server })
    const names = await toolNames()
    expect([names.includes('s.say'), names.includes('s.second')]).toEqual([true, hasMore])
  },
)

test('tools that are only for an app are hidden', async () => {
  const seenBy = (name, visibility) => ({ name, _meta: { ui: { visibility } } })
  const tools = [seenBy('x1', ['app']), seenBy('x2', ['app', 'model']), seenBy('x3'), { name: 'x4', _meta: 1 }]
  const { toolNames } = await mount({ s: rawLocal({ tools }).server })
  expect((await toolNames()).filter((name) => name.startsWith('s.x'))).toEqual(['s.x2', 's.x3', 's.x4'])
})

test('a server that refuses the modes of elicitation is started without them', async () => {
  const { state, warnings } = await mount({ s: rawLocal({ refusesModes: true }).server })
  expect([(await state()).status, warnings]).toEqual(['ready', []])
})
