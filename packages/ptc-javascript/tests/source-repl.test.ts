import { describe, expect, test } from 'vitest'
import { createGuest } from './source-guest.ts'

async function lastOf(...sources: string[]) {
  const guest = createGuest('repl')
  let result: unknown
  for (const source of sources) result = await guest.run(source)
  return result
}

describe('a top-level declaration lasts to the next run', () => {
  test.each([
    'const a = 1',
    'let b, a = await tools.echo(1);',
    'const { b: [a = 1], ...c } = { b: [] }',
    'export const a: number = 1',
    '"use strict"; var a = 1',
    'if (true) var a = 1\nelse var b',
    'try { for (var a = 0; a < 1; a++); } finally {}',
    'for (var { a } of [{ a: 1 }]);',
    'const b = () => {}\n[0].length\nlet c\n(0)\nconst a = 1',
    'const a = f(); function f() { return 1 }',
    'class A { static b = 1 }\n(0)\nconst a = A.b',
    'const a = 1; return 2',
  ])('%j', async (source) => expect(await lastOf(source, 'a')).toBe(1))

  test('functions, classes, enums and namespaces keep their names', async () => {
    const first =
      'async function f(a) {}\nconst g = async () => {}\nclass C {}\nenum E { A }\nnamespace N { export const n = 1 }'
    expect(await lastOf(first, '[f.name, f.length, g.name, C.name, E[0], N.n]')).toEqual(['f', 1, 'g', 'C', 'A', 1])
  })
})

test('what is local to a block, a loop or a function stays local', async () => {
  const first = '{ let a = 1 } for (const b of [1]); (() => { var c })(); class D { static { var d } }'
  expect(await lastOf(first, '["a", "b", "c", "d"].filter((name) => name in globalThis)')).toEqual([])
})

test('a name may be declared again, as anything', async () => {
  expect(await lastOf('const a = 1', 'const a = a + 1', 'a')).toBe(2)
  expect(await lastOf('const a = 1', 'class a {}', 'function a() { return 3 }', 'a()')).toBe(3)
  expect(await lastOf('let a = 1', 'let a', 'a')).toBeUndefined()
  expect(await lastOf('var a = 1', 'var a', 'a')).toBe(1)
  expect(await lastOf('enum E { A = "a" }', 'enum E { B = "b" }', 'E')).toEqual({ B: 'b' })
})

test('a closure and later runs share one binding', async () => {
  expect(await lastOf('let n = 0; const up = () => ++n', 'n = 10; up()', 'n')).toBe(11)
  expect(
    await lastOf('function f() { return 1 }\nfunction g() { return f() }', 'function f() { return 2 }', 'g()'),
  ).toBe(2)
})

test('declarations made before a throw survive, and a failed one keeps the old value', async () => {
  const guest = createGuest('repl')
  await guest.run('const b = 2')
  await expect(guest.run('const a = 1; const b = null.x; function f() { return 3 }')).rejects.toThrow('null')
  expect(await guest.run('[a, b, f()]')).toEqual([1, 2, 3])
})

test('a read-only global is shadowed for one run', async () => {
  expect(await lastOf('const undefined = 1, globalThis = 2; undefined + globalThis')).toBe(3)
  expect(await lastOf('const undefined = 1', 'typeof undefined')).toBe('undefined')
})

test('defining a named function does not run it', async () => {
  const guest = createGuest('repl')
  await guest.run('async function main() { return tools.echo(1) }')
  await guest.run('const run = () => tools.echo(2)')
  expect(guest.calls).toEqual([])
  expect(await guest.run('main()')).toBe(1)
})

test.each(['async () => 1', 'function () { return 1 }', 'export default async function main() { return 1 }'])(
  '%j has no other purpose than to run',
  async (source) => expect(await lastOf(source)).toBe(1),
)
