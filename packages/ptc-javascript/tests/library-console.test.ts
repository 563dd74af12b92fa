import { format, inspect } from 'node:util'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import bufferModule from '../src/guest/library/modules/buffer.ts'
import consoleModule from '../src/guest/library/modules/console.ts'
import urlModule from '../src/guest/library/modules/url.ts'
import { createHelpers } from '../src/helpers/index.ts'

const ONE_LINE = { depth: null, breakLength: Infinity, compact: true, maxArrayLength: null }

function logsOf(use, room = 100_000) {
  const logs = []
  let time = 0
  use(consoleModule({ log: (text) => logs.push(text), logRoom: () => room, now: () => (time += 1.5) }).console)
  return logs
}

const shown = (value, room) => logsOf((console) => console.dir(value), room)[0]

test('shows data as Node does, on one line', () => {
  const key = fc.string({ unit: fc.constantFrom(...'a_1 -\'"') })
  const values = [fc.string({ unit: 'binary-ascii' }), fc.double(), fc.bigInt(), fc.constantFrom(null, undefined, true)]
  const data = fc.anything({ key, values, withMap: true, withSet: true, withDate: true, withSparseArray: true })
  const property = fc.property(data, (value) => {
    expect(shown(value)).toBe(inspect(value, ONE_LINE))
  })
  fc.assert(property, { seed: 7, numRuns: 500 })
})

test.each([
  [
    new (class Point {
      x = 1
    })(),
  ],
  [Object.assign(Object.create(null), { a: 1 })],
  [[class Shape {}, async function load() {}, () => {}, Symbol('s'), /a/g, Object(1), Object('text'), new WeakSet()]],
  [Float32Array.of(1, 2)],
  ['ab'.match(/(?<first>a)/)],
  [{ [Symbol('key')]: '\ud83d😀' }],
  [Object.assign([], { 3: 1, length: 2 ** 31 })],
])('shows special object %# as Node does', (value) => expect(shown(value)).toBe(inspect(value, ONE_LINE)))

test.each([
  ['%s is %d, %i or %f%%', 'it', '1.5', 2.7, '3.5x'],
  ['%j %O %c%s', { a: [1] }, { b: 2 }, 'color: red', 5n, 'extra', { c: 3 }],
  ['%s and %s %x', { toString: () => 'own text' }],
  ['100%%'],
  ['%s', '$& %s', 'last'],
  [1, '%s', 'plain'],
  [],
])('formats %j as Node does', (...args) => {
  expect(logsOf((console) => console.log(...args))).toEqual([format(...args)])
})

test('shows an error with its fields and cause, and no stack', () => {
  class HttpError extends Error {}
  const error = Object.assign(new HttpError('denied', { cause: new TypeError('inner') }), { status: 403 })
  expect(shown(error)).toBe('HttpError: denied { status: 403, cause: [TypeError: inner] }')
  expect(shown(new AggregateError([new Error('one')]))).toBe('AggregateError { errors: [ [Error: one] ] }')
})

test('marks cycles, getters, promises and what it cannot read', () => {
  const { proxy, revoke } = Proxy.revocable({}, {})
  revoke()
  const shared = {}
  const value = { twice: [shared, shared], later: Promise.resolve(1), proxy }
  Object.defineProperty(value, 'lazy', { enumerable: true, get: () => expect.unreachable() })
  value.self = value
  expect(shown(value)).toBe(
    '{ twice: [ {}, {} ], later: Promise { <await it to see its value> }, proxy: [Unreadable], lazy: [Getter], self: [Circular] }',
  )
})

test('shows the content of the other library objects', () => {
  const helpers = createHelpers({ locale: 'en' })
  const environment = { ask: (helper, ...args) => helpers(helper, args) }
  const { Buffer, URL } = { ...bufferModule(environment), ...urlModule(environment) }
  expect(shown(Buffer.alloc(60, 'hi'))).toBe(inspect(globalThis.Buffer.alloc(60, 'hi')))
  expect(shown(new URL('https://a.test/?b=1'))).toContain("URL { href: 'https://a.test/?b=1'")
  expect(shown(new URL('https://a.test/?b=1').searchParams)).toBe("URLSearchParams [ [ 'b', '1' ] ]")
})

test('stops just past the room, however large the value', () => {
  let wide = []
  for (let depth = 0; depth < 1000; depth++) wide = [wide, wide]
  const many = Array.from({ length: 50_000 }, (_, id) => ({ [`key${id}`]: id }))
  const huge = ['x'.repeat(1e6), wide, many, new Set(many), Object.assign({}, ...many), new Error('x'.repeat(1e6))]
  for (const value of huge) {
    const logs = logsOf((console) => {
      console.log(value)
      console.log('%s %o', value, value)
      console.table(value instanceof Error ? [value.message] : value)
    }, 500)
    for (const { length } of logs) expect([length > 500, length < 2000]).toEqual([true, true])
  }
})

test('reads nothing once the logs are full, but still reports each entry', () => {
  let reads = 0
  const value = new Proxy({}, { ownKeys: () => [String(reads++)] })
  expect(logsOf((console) => [console.log(value), console.table(value)], 0)).toEqual(['', ''])
  expect(reads).toBe(0)
})

test('groups, counts, times and asserts', () => {
  const logs = logsOf((console) => {
    console.group('outer')
    console.warn('two\nlines')
    console.groupEnd()
    console.groupEnd()
    console.count()
    console.count()
    console.countReset()
    console.count()
    console.time('t')
    console.timeLog('t', { step: 1 })
    console.timeEnd('t')
    console.timeEnd('t')
    console.assert(true, 'unseen')
    console.assert(false, 'saw %d', 2)
    console.trace('here')
  })
  expect(logs).toEqual([
    'outer',
    '  two\n  lines',
    ...['default: 1', 'default: 2', 'default: 1'],
    ...['t: 1.5ms { step: 1 }', 't: 3ms', "Warning: No such label 't' for console.time()"],
    'Assertion failed: saw 2',
    'Trace: here',
  ])
})

test('draws tables', () => {
  const logs = logsOf((console) => {
    console.table([{ id: 1, name: 'a' }, { id: 2, tags: ['x'] }, 3])
    console.table({ first: { id: 1, name: 'a' } }, ['name'])
    console.table(new Map([['key', 1]]))
  })
  expect(logs).toEqual([
    "(index) | id | name | tags | Values\n0 | 1 | 'a' |  | \n1 | 2 |  | [ 'x' ] | \n2 |  |  |  | 3",
    "(index) | name\nfirst | 'a'",
    '(index) | Values\nkey | 1',
  ])
})
