import { mkdtempSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import fc from 'fast-check'
import { afterEach, beforeEach, describe, expect, it, vi } from 'vitest'
import { z } from 'zod'
import { ShapeStore } from '../src/shapes/store.ts'
import { renderSignature } from '../src/typescript.ts'

const tool = { name: 't', description: 'A tool', parameters: { type: 'object' }, readOnly: true }
const keyed = (keys, value) => Object.fromEntries(keys.map((key) => [key, value]))
/** Distinct keys that each look like the name of a field. */
const words = (length) => Array.from({ length }, (_, i) => `key_${[...String(i)].map((d) => 'ghijklmnop'[d]).join('')}`)
const typeIn = (store) => renderSignature(tool, { observed: () => store.get(tool) }).match(/observed \*\/ (.*)>$/)?.[1]

function learn(...values) {
  const store = new ShapeStore({ warn: vi.fn() })
  for (const value of values) store.observe(tool, value)
  return store
}

describe('learning', () => {
  it('merges results into optional keys and unions', () => {
    const store = learn({ id: 1, tags: [], owner: null }, { id: 'x', tags: ['a'], owner: { name: 'n' }, more: true })
    expect(typeIn(store)).toBe(
      '{ id: string | number; tags: string[]; owner: { name: string } | null; more?: boolean }',
    )
  })

  it('notices a key that goes missing', () => {
    expect(typeIn(learn({ a: 1, b: 1 }, { a: 1 }))).toBe('{ a: number; b?: number }')
  })

  it.each([
    'ada@example.com',
    '/home/ada',
    'notes.txt',
    '2031-04-05',
    '12345',
    'user_42',
    'PROJ-7',
    'U024BE7LH',
    'cus_NffrFeUfNV2Hib',
    'recXkQpLmZnBvT',
    'fade3bc',
    'f47ac10b-58cc-4372-a567-0e02b2c3d479',
    'Ada Lovelace',
    '__proto__',
  ])('takes the key %s for data', (key) => {
    expect(typeIn(learn(keyed([key], 1)))).toBe('{ [key: string]: number }')
  })

  it('keeps the names of fields', () => {
    const keys = [
      'html_url',
      'isOnByDefault',
      'Content-Type',
      '@type',
      '_id',
      'sha256',
      'ipv4Address',
      'line1',
      '名前',
      'constructor',
    ]
    expect(Object.keys(learn(keyed(keys, 1)).get(tool).properties)).toEqual(keys)
  })

  it.each([
    ['mostly data', [keyed(['a.ts', 'b.ts', 'LICENSE'], 1)]],
    ['numbered', [keyed(['u1', 'u2'], 1)]],
    ['very many', [keyed(words(5000), 1)]],
    ['very many over time', words(200).map((key) => keyed([key], 1))],
    ['data once', [{ ada: 1 }, { 'b.c': 1 }, { eve: 1 }]],
  ])('folds keys that are %s into a record', (_, values) => {
    expect(typeIn(learn(...values))).toBe('{ [key: string]: number }')
  })

  it('folds objects that are all alike, and goes on learning about them', () => {
    const store = learn(keyed(['ada', 'bob', 'cy', 'di', 'eve'], { age: 1 }), { fay: { age: 1, admin: true } })
    expect(typeIn(store)).toBe('{ [key: string]: { age: number; admin?: boolean } }')
  })

  it('keeps fields beside a few keys that are data', () => {
    expect(typeIn(learn({ total: 1, next: 2, 'a@b.c': 3 }))).toBe(
      '{ total: number; next: number; [key: string]: number }',
    )
  })

  it('describes every value that it saw in full', () => {
    const { json } = fc.letrec((tie) => ({
      json: fc.oneof(
        { maxDepth: 3 },
        fc.constantFrom(1, 'a', true, null),
        fc.array(tie('json'), { maxLength: 3 }),
        fc.dictionary(fc.constantFrom('a', 'b', 'c', 'u1', 'u2', 'x.y'), tie('json'), {
          maxKeys: 4,
          noNullPrototype: true,
        }),
      ),
    }))
    const property = fc.property(fc.array(json, { minLength: 1, maxLength: 5 }), (values) => {
      const validator = z.fromJSONSchema(learn(...values).get(tool))
      for (const value of values) expect(validator.safeParse(value).error).toBeUndefined()
    })
    fc.assert(property, { seed: 1, numRuns: 300 })
  })

  it('reads only a sample of a long array, its end included', () => {
    let reads = 0
    const row = {
      get id() {
        return ++reads
      },
    }
    expect(typeIn(learn([...Array(100_000).fill(row), null]))).toBe('({ id: number } | null)[]')
    expect(reads).toBeLessThan(10)
  })

  it('does not list the keys of a wide record twice', () => {
    const ownKeys = vi.fn(Reflect.ownKeys)
    const wide = new Proxy(keyed(words(1000), 1), { ownKeys })
    learn(wide, wide, wide)
    expect(ownKeys).toHaveBeenCalledTimes(1)
  })

  it('bounds the shape of deep, bushy and ever-changing values', () => {
    const deep = Array.from({ length: 5000 }).reduce((inner) => [inner], 1)
    const bushy = Array.from({ length: 30 }).reduce((inner) => keyed(['a', 'b', 'c', 'd'], inner), 1)
    const changing = words(120).map((key, i) => ({ [key]: keyed(words(150).slice(i, i + 30), 1) }))
    for (const values of [[deep], [bushy], changing]) expect(typeIn(learn(...values)).length).toBeLessThan(50_000)
  })

  it('returns the same shape until it learns more', () => {
    const store = learn({ a: 1 })
    const shape = store.get(tool)
    store.observe({ ...tool }, { a: 2 })
    expect(store.get({ ...tool })).toBe(shape)
  })

  it('starts afresh when the tool changes, and leaves declared results alone', () => {
    const store = learn(1)
    const declared = { ...tool, name: 'declared', output: { type: 'number' } }
    store.observe(declared, 1)
    const others = [declared, { ...tool, description: 'New' }, { ...tool, parameters: {} }]
    expect(others.map((other) => store.get(other))).toEqual([undefined, undefined, undefined])
  })
})

describe('keeping', () => {
  let root, folder, warn
  const open = () => new ShapeStore({ folder, warn })
  const onlyFile = () => join(folder, ...readdirSync(folder))

  async function save(value) {
    const store = open()
    store.observe(tool, value)
    await store.flush()
    return store
  }

  beforeEach(() => {
    root = mkdtempSync(join(tmpdir(), 'sluice-shapes-'))
    folder = join(root, 'shapes')
    warn = vi.fn()
  })
  afterEach(() => rmSync(root, { recursive: true }))

  it('lasts across restarts, in a private file that holds no values', async () => {
    await save({ token: 'secret', users: { 'secret@example.com': 7654321 } })
    expect(typeIn(open())).toBe('{ token: string; users: { [key: string]: number } }')
    expect(readFileSync(onlyFile(), 'utf8')).not.toMatch(/secret|7654321/)
    expect([folder, onlyFile()].map((path) => statSync(path).mode & 0o777)).toEqual([0o700, 0o600])
    expect(warn).not.toHaveBeenCalled()
  })

  it('saves by itself, later, without keeping the process alive', async () => {
    const timers = () => process.getActiveResourcesInfo().filter((kind) => kind === 'Timeout').length
    const before = timers()
    open().observe(tool, 1)
    expect([timers(), readdirSync(root)]).toEqual([before, []])
    await expect.poll(() => typeIn(open()), { timeout: 20_000 }).toBe('number')
  })

  it('adds to what another store saved meanwhile', async () => {
    const early = await save({ a: 1 })
    await save({ a: 1, b: 1 })
    early.observe(tool, { a: 1, c: 1 })
    await early.flush()
    expect(typeIn(open())).toBe('{ a: number; c?: number; b?: number }')
  })

  it('leaves one whole file when many save at once', async () => {
    await Promise.all(words(20).map((key) => save({ id: 1, [key]: 1 })))
    expect(readdirSync(folder)).toHaveLength(1)
    expect(typeIn(open())).toContain('id: number')
    expect(warn).not.toHaveBeenCalled()
  })

  it.each(['{"vers', 'null', '{"version":1,"shape":{"type":7}}'])(
    'warns once about %s and replaces it',
    async (text) => {
      await save(1)
      writeFileSync(onlyFile(), text)
      const store = open()
      expect(store.get(tool)).toBeUndefined()
      store.observe(tool, 'a')
      await store.flush()
      expect(typeIn(open())).toBe('string')
      expect(warn.mock.calls).toEqual([[expect.stringContaining('damaged')]])
    },
  )

  it('warns once about a newer file and leaves it alone', async () => {
    await save(1)
    writeFileSync(onlyFile(), '{"version":2}')
    expect(typeIn(await save('a'))).toBe('string')
    expect(readFileSync(onlyFile(), 'utf8')).toBe('{"version":2}')
    expect(warn.mock.calls).toEqual([[expect.stringContaining('newer')]])
  })

  it('goes on in memory when the folder cannot be written', async () => {
    writeFileSync(folder, '')
    expect(typeIn(await save(1))).toBe('number')
    expect(warn.mock.calls).toEqual([[expect.stringContaining('writable')]])
  })
})

describe('where the declared type says nothing', () => {
  const dict = { type: 'object', additionalProperties: true }
  const resultOf = (output, ...values) => {
    const [schema, store] = [{ ...tool, output }, new ShapeStore({ warn: vi.fn() })]
    for (const value of values) store.observe(schema, value)
    return renderSignature(schema, { observed: () => store.get(schema) }).match(/Promise<(.*)>$/s)[1]
  }

  it.each([
    [dict, { id: 1 }, '/** observed */ { id: number }'],
    [{ type: 'array', items: dict }, [{ id: 1 }], '/** observed */ { id: number }[]'],
    [{ anyOf: [dict, { type: 'null' }] }, { id: 1 }, '/** observed */ { id: number } | null'],
    [{ anyOf: [dict, { type: 'null' }] }, null, '{ [key: string]: any } | null'],
    [{ properties: { rows: { items: dict } } }, { rows: [{ a: '' }] }, '{ rows?: /** observed */ { a: string }[] }'],
    [{ type: 'string' }, 'a,b\n1,2', '/** text, CSV, observed */ string'],
  ])('fills in %j', (output, value, type) => {
    expect(resultOf(output, value)).toBe(type)
  })

  it.each([
    ['id,note\r\n1,"a, b\nc"\r\n2,\r\n', 'text, CSV'],
    ['id\tname\n1\tAda', 'text, TSV'],
    ["[{'id': 1, 'name': None}]", 'text, a Python repr'],
    ["[(1, 'Ada')]", 'text, a Python repr'],
    ['{"id":1}\n{"id":2}\n', 'text, JSON lines'],
    ['[\n  { "id": 1 }\n]', 'text, JSON'],
    ['| a | b |\n| --- | --- |\n| 1 | 2 |', 'text, a Markdown table'],
    ['<?xml version="1.0"?><a/>', 'text, XML'],
    ['Well, hello.\nGoodbye, then.', 'plain text'],
    ['[FILE] a.txt\n[DIR] b', 'plain text'],
  ])('tells the format of %j', (text, format) => {
    expect(resultOf(undefined, text)).toBe(`/** ${format}, observed */ string`)
  })

  it('says so if text has a format only at times', () => {
    expect(resultOf(undefined, 'a,b\n1,2', 'No rows')).toBe('/** text, at times CSV, observed */ string')
  })
})
