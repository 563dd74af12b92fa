import vm from 'node:vm'
import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { run } from './source-guest.ts'

describe('the promise of an async function is watched', () => {
  test.each([
    'const p = f(); async function f() {}',
    'const p = (async function () {})()',
    'const p = (async a => async b => 1)()',
    'const p = (await (async a => async b => ({}))).call()',
    'const p = ({ async f() {} }).f()',
    'const p = ({ f: async function () {} }).f()',
    'const p = new (class { a = 1\nasync ["f"]() {} })().f()',
    'const p = (class { static /* async */ async #f() {} static g() { return this.#f() } }).g()',
    'const p = new (class { f = async () => {} })().f()',
    'const p = new (class { private async f<T>(a?: T): Promise<void> {} })().f()',
    'const p = ((f = async () => {}) => f())()',
    'const p = (async function f /* ( */ (a = (1), /* ) */)\n{})()',
    'const f = async () => {}\n[1].length\nasync () => {}\nconst p = f()',
  ])('%j', async (source) => expect(await run(`${source}\nreturn isWatched(p)`)).toBe(true))
})

test('async generators and repeated parameters are left as they are', async () => {
  expect(await run('async function* f() { yield 1 }\nfor await (const a of f()) return a')).toBe(1)
  expect(await run('async function f(a, a) { return a }\nf(1, 2)')).toBe(2)
})

test('a watched function behaves as the original', async () => {
  const gap = fc.constantFrom(' ', ' /* async ( */ ')
  const parameters = fc.constantFrom('', 'a', 'a, b,', 'a, b = a', '...a', 'a, ...b', '{ a }', '[a], b', 'a = null.x')
  const body = fc.constantFrom(
    'return [typeof a, typeof b]',
    'var a; return a',
    'return [this?.tag, arguments.length]',
    'order.push("in"); await 0; order.push("after")',
    'throw new RangeError()',
    'return (async () => typeof this)()',
    'return super.toString === Object.prototype.toString',
    '"use strict"; return typeof this',
  )
  const form = fc.constantFrom(
    'async_function_f_(P)\n{B}',
    'const f = async_function_(P){B}',
    'const f = async_(P)_=>{B}',
    'const { f } = { async_f_(P){B} }',
    'const { f } = class { static_async_f(P){B} }',
    'const { f } = new class { tag = "field"; f = async_(P)=>{B} }',
  )
  const invocation = fc.constantFrom('f()', 'f([1], 2, 3)', 'f.call({ tag: 1 }, { a: 1 })')
  const property = fc.asyncProperty(form, gap, parameters, body, invocation, async (form, gap, params, body, call) => {
    const source = `const order = []; ${form.replaceAll('_', gap).replace('P', params).replace('B', body)}
      const outcome = ${call}.then((value) => ({ value }), (error) => error.name).finally(() => order.push("settled"))
      for (const turn of [1, 2, 3, 4]) await order.push(turn)
      return [f.name, f.length, await outcome, order]`
    const original = async () => structuredClone(await vm.runInNewContext(`(async function () {${source}})()`))
    const nameOf = (error) => error.name
    expect(await run(source).catch(nameOf)).toEqual(await original().catch(nameOf))
  })
  await fc.assert(property, { seed: 1, numRuns: 300 })
})
