import { expect, test } from 'vitest'
import { createHelpers } from '../src/helpers/index.ts'

const helpers = createHelpers({ locale: 'en-US' })
const ask = (helper, ...args) => helpers(helper, args)

test.each(['constructor', '__proto__', 'toString', 'searchParams'])('finds nothing under the name %s', (name) => {
  expect(() => ask(name)).toThrow(`Unknown helper: ${name}`)
  expect(() => ask('url.set', 'https://a.test/', name, 'x')).toThrow('Unknown part of a URL')
  expect(() => ask('intl.call', name, [], {}, 'format')).toThrow('Unknown Intl service')
  expect(() => ask('intl.call', 'NumberFormat', [], {}, name)).toThrow('Unknown method')
  expect(() => ask('intl.date', name, 0, [], {})).toThrow('Unknown date method')
  expect(() => ask('intl.localeField', 'en', name)).toThrow('Unknown locale field')
})

test('refuses arguments of the wrong type', () => {
  expect(() => ask('bytes.encode', { length: 1e9 }, 'utf8')).toThrow('Expected a string, but got object')
  expect(() => ask('query.format', 'a=b')).toThrow('Expected an array')
  expect(() => ask('intl.call', 'NumberFormat', [], { style: {} }, 'check')).toThrow('Expected a string')
})

test('never reads the real clock', () => {
  expect(() => ask('intl.call', 'DateTimeFormat', [], {}, 'format')).toThrow(TypeError)
  expect(() => ask('intl.call', 'DateTimeFormat', [], {}, 'formatToParts')).toThrow(TypeError)
  expect(() => ask('intl.date', 'toLocaleString')).toThrow(TypeError)
})

test('names the limit that an input is over', () => {
  expect(() => ask('btoa', 'x'.repeat(2 ** 25 + 1))).toThrow('limit of 33554432')
  expect(() => ask('intl.canonicalLocales', Array(65).fill('en'))).toThrow('limit of 64')
  expect(() => ask('intl.call', 'NumberFormat', [], {}, 'format', { bigint: '9'.repeat(10_001) })).toThrow('limit of')
})

test('allocates for the text, not for the room that the guest claims', () => {
  expect(ask('bytes.encodeUpTo', 'ab', 'utf8', 2 ** 50)).toBe('ab')
})

test('keeps no state between questions', () => {
  expect(ask('text.decode', '\xe2\x82', 'utf-8', false, true)).toEqual(['', '\xe2\x82'])
  expect(ask('text.decode', '\xac', 'utf-8', false, false)).toEqual(['\ufffd', ''])
  for (let round = 0; round < 300; round++) {
    const options = { minimumIntegerDigits: 1 + (round % 3), unused: round % 150 }
    expect(ask('intl.call', 'NumberFormat', [], options, 'format', 7)).toBe('7'.padStart(1 + (round % 3), '0'))
  }
})
