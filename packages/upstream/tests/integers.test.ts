import { expect, test } from 'vitest'
import { parseJson, withIntegers } from '../src/internal.ts'

const ID = '1234567890123456789'

test('only an integer that a double would change becomes a string', () => {
  const text = `[${ID},-${ID},9007199254740993,1234567890123456768,9007199254740992,0.12345678901234567,1e30,"a ${ID}"]`
  expect(parseJson(text)).toEqual([
    ID,
    `-${ID}`,
    '9007199254740993',
    '1234567890123456768',
    2 ** 53,
    0.12345678901234566,
    1e30,
    `a ${ID}`,
  ])
  expect(parseJson(ID)).toBe(ID)
  expect(parseJson(`{"a":{"id":\n${'9'.repeat(400)}}}`)).toEqual({ a: { id: '9'.repeat(400) } })
})

test.each([
  [{ type: 'integer' }, ID, ID],
  [{ type: ['number', 'null'] }, `-${ID}`, `-${ID}`],
  [{ anyOf: [{ $ref: '#/$defs/Id' }, { type: 'null' }] }, ID, ID],
  [{ type: 'array', items: { $ref: '#/$defs/Id' } }, [1, ID], `[1,${ID}]`],
  [{ prefixItems: [{ type: 'string' }], items: { type: 'integer' } }, [ID, ID], `["${ID}",${ID}]`],
  [{ additionalProperties: { type: 'integer' } }, { a: ID }, `{"a":${ID}}`],
  [{ $ref: '#' }, { v: { v: ID } }, `{"v":{"v":"${ID}"}}`],
  [{ type: 'string', format: 'int64' }, ID, `"${ID}"`],
  [{ type: ['integer', 'string'] }, ID, `"${ID}"`],
  [{}, ID, `"${ID}"`],
  [{ type: 'integer' }, '7', '"7"'],
])('under %j, %j goes out as %s', (schema, v, text) => {
  const root = { type: 'object', properties: { v: schema }, $defs: { Id: { type: 'integer' } } }
  expect(JSON.stringify(withIntegers({ v }, root))).toBe(`{"v":${text}}`)
})
