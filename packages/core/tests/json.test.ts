import fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import { formatJson, isJsonObject, shareJson, snapshotJson, stringifyJson } from '../src/internal.ts'

const SEEDED = { seed: 20, numRuns: 200 }
const json = fc.jsonValue().map((value) => JSON.parse(JSON.stringify(value)))
const nested = (depth) => JSON.parse('['.repeat(depth) + ']'.repeat(depth))

describe('snapshotJson', () => {
  it('refers to a shared part, which is frozen and detached', () => {
    const original = { list: [1] }
    const part = shareJson(original)
    original.list.push(2)
    expect(snapshotJson({ part }).part).toBe(part)
    expect([part, Object.isFrozen(part.list)]).toEqual([{ list: [1] }, true])
  })

  it('copies any JSON value exactly', () => {
    fc.assert(
      fc.property(json, (value) => void expect(JSON.stringify(snapshotJson(value))).toBe(JSON.stringify(value))),
      SEEDED,
    )
  })

  it('is frozen at every level, and detached from the original', () => {
    const original = { list: [{ n: 1 }] }
    const copy = snapshotJson(original)
    original.list[0].n = 2
    expect(copy).toEqual({ list: [{ n: 1 }] })
    expect([copy, copy.list, copy.list[0]].map(Object.isFrozen)).toEqual([true, true, true])
  })

  it.each([
    ['undefined', undefined],
    ['a bigint', 1n],
    ['a function', () => {}],
    ['a symbol', Symbol()],
    ['NaN', Number.NaN],
    ['Infinity', Infinity],
    ['an instance of Date', new Date(0)],
    ['an instance of Map', new Map()],
  ])('refuses %s, and says where it is', (what, value) => {
    expect(() => snapshotJson({ a: [0, { b: value }] })).toThrow(`a.1.b is ${what}`)
  })

  it('refuses a hole in an array', () => {
    expect(() => snapshotJson(Array(2))).toThrow('0 is undefined')
  })

  it('refuses a cycle, and accepts a value that merely occurs twice', () => {
    const cycle = {}
    cycle.self = cycle
    expect(() => snapshotJson(cycle)).toThrow('circular')
    const shared = { n: 1 }
    expect(snapshotJson([shared, shared])).toEqual([{ n: 1 }, { n: 1 }])
  })

  it('keeps a key named __proto__ as data', () => {
    const copy = snapshotJson(JSON.parse('{"__proto__":{"admin":true}}'))
    expect(copy.admin).toBeUndefined()
    expect(JSON.stringify(copy)).toBe('{"__proto__":{"admin":true}}')
  })

  it('reads a getter once', () => {
    let reads = 0
    const copy = snapshotJson(Object.defineProperty({}, 'n', { enumerable: true, get: () => ++reads }))
    expect([copy.n, copy.n, reads]).toEqual([1, 1, 1])
  })
})

describe('JSON text', () => {
  it('matches JSON.stringify, indented or compact', () => {
    fc.assert(
      fc.property(json, (value) => {
        expect(formatJson(value, Infinity)).toBe(JSON.stringify(value, null, 2))
        expect(formatJson(value, 0)).toBe(JSON.stringify(value))
      }),
      SEEDED,
    )
  })

  it('indents only the first levels', () => {
    expect(formatJson({ a: { b: [1] } }, 1)).toBe('{\n  "a": {"b":[1]}\n}')
  })

  it('serialises data nested 50,000 deep', () => {
    expect(stringifyJson(nested(50_000))).toBe('['.repeat(50_000) + ']'.repeat(50_000))
  })

  it('gives null for undefined, and throws for what cannot be serialised', () => {
    expect(stringifyJson(undefined)).toBe('null')
    expect(() => stringifyJson(1n)).toThrow('BigInt')
  })
})

it('tells an object from the other JSON values', () => {
  expect([{}, [], null, 'text'].map(isJsonObject)).toEqual([true, false, false, false])
})
