import { expect, it } from 'vitest'
import { choicesFor, describeQuestion } from '../src/internal.ts'

const call = (name, args, rest) => ({ name, arguments: args, reason: 'it may change something', ...rest })
const describe = (calls, rest) => describeQuestion({ kind: 'approval', calls, ...rest })

it('numbers many calls, groups them by tool, and shows what they share once', () => {
  const edit = (path) => call('fs.edit', { path, dry: false, text: 'one\ntwo' })
  expect(describe([edit('a'), call('git.commit', { message: 'Fix' }), edit('b')], { description: 'Fix typos' })).toBe(
    `Allow 3 calls?
Task: Fix typos
Why it asks: it may change something.

fs.edit, 2 calls
  In all of them:
    "dry": false
    "text":
      | one
      | two
  1. "path": "a"
  3. "path": "b"

2. git.commit
  "message": "Fix"`,
  )
})

it('tells text from other values, and lets none of it pass for a line of the question', () => {
  const args = { a: '1', b: 1, c: 'say "hi"', 'e\n2. f': 'g\r\u2028h', i: [{ j: 'k\nl' }], m: {} }
  expect(describe([call('t', args)], { description: 'x\nWhy it asks: never' }).split('\n')).toEqual([
    'Allow t?',
    'Task: x Why it asks: never',
    'Why it asks: it may change something.',
    '',
    't',
    '  "a": "1"',
    '  "b": 1',
    '  "c":',
    '    | say "hi"',
    '  "e\\n2. f": "g\\r\\u2028h"',
    '  "i":',
    '    -',
    '      "j":',
    '        | k',
    '        | l',
    '  "m": {}',
  ])
})

it('spells out characters that a screen would not show', () => {
  expect(describe([call('t', { to: 'a\u200bb\u{e0041}' })])).toContain('"a\\u200bb\\udb40\\udc41"')
})

it('shows arguments of any depth whole', () => {
  const deep = JSON.parse(`${'['.repeat(5000)}"core"${']'.repeat(5000)}`)
  expect(describe([call('t', { deep })])).toContain('"core"')
})

it('offers a longer reach only where it would spare a question', () => {
  const names = (calls, kind = 'approval') => choicesFor({ kind, calls }).map(({ name }) => name)
  const [a, b] = ['a', 'b'].map((name) => call(name, {}, { isDefault: true }))
  expect(names([a, a])).toEqual(['once', 'run', 'always', 'read-only', 'deny', 'stop'])
  expect(names([a, b])).toEqual(['once', 'run', 'always', 'deny', 'stop'])
  expect(names([{ ...a, declaresWrite: true }])).toEqual(['once', 'run', 'always', 'deny', 'stop'])
  expect(names([a, call('a', {})])).toEqual(['once', 'deny', 'stop'])
  expect(names([a], 'plan')).toEqual(['once', 'deny', 'stop'])
})
