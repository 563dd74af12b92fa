import fc from 'fast-check'
import { expect, it } from 'vitest'
import { messageOf, nearestName, printable, truncateBytes } from '../src/internal.ts'

it('truncates to the longest start that fits, never inside a character', () => {
  fc.assert(
    fc.property(fc.string({ unit: 'binary' }), fc.nat(30), (text, maxBytes) => {
      const characters = [...text]
      while (Buffer.byteLength(characters.join('')) > maxBytes) characters.pop()
      expect(truncateBytes(text, maxBytes)).toBe(characters.join(''))
    }),
    { seed: 20 },
  )
})

it('spells out what a terminal would obey, and keeps lines and tabs', () => {
  expect(printable('a\u001b[2J\r\u202e\tb\r\n')).toBe('a\\u001b[2J\\u000d\\u202e\tb\n')
})

it.each([
  ['fs.read_fiel', 'fs.read_file'],
  ['readFile', 'fs.read_file'],
  ['launch_rocket', undefined],
])('suggests for %s the name %s', (wanted, suggestion) => {
  expect(nearestName(wanted, ['fs.write_file', 'fs.read_file'])).toBe(suggestion)
})

it('gives a message for anything thrown', () => {
  const thrown = [new Error('plain'), 'text', null, { code: 1 }, { big: 1n }]
  expect(thrown.map(messageOf)).toEqual(['plain', 'text', 'null', '{"code":1}', 'an error that cannot be shown'])
})
