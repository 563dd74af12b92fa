import vm from 'node:vm'
import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { prepareSource } from '../src/source/prepare.ts'
import { SourceError } from '../src/source/source-error.ts'
import { createGuest, refusalOf, run } from './source-guest.ts'

describe('a syntax error has its true position and a plain message', () => {
  test.each([
    ['const a = 1\nconst b = ;', 2, 11, "Unexpected token ';'."],
    ['```ts\r\nconst a: 1 = 1\r\nconst b = a a\r\n```', 3, 13, "Unexpected token 'a'."],
    ['const f = (a: number) => {\n  return [a a]\n}', 2, 13, `Unexpected token 'a', expected ",".`],
    ['const a: number = 1\nconst b: 2 = 2, a: 1 = 1', 2, 17, "Identifier 'a' has already been declared."],
    ['const a: string = "one\nreturn a', 1, 19, 'Unterminated string constant.'],
    ['if (a) {\n  b()\n\n', 2, 6, 'Unexpected end of the program. Something is unfinished or not closed.'],
    ['\nreturn /(/', 2, 9, 'Invalid regular expression: /(/: Unterminated group.'],
    ['class A {\n  f(a: 1) { b c }\n}', 2, 15, "Unexpected token 'c'."],
    ['--> a', 1, 3, "Unexpected token '>'."],
    ['a <!-- b', 1, 3, 'HTML comments are not supported. Use //.'],
    ['{ a: 1, b: 2 c }', 1, 14, "Unexpected token 'c'."],
    ['})(); (function () {', 1, 1, "Unexpected token '}'."],
    ['\n@sealed class A {}', 2, 1, 'Decorators are not supported. Call the decorating function directly.'],
  ])('%j', (source, line, column, message) => {
    expect(refusalOf(source)).toMatchObject({ name: 'SyntaxError', line, column, message })
  })

  test.each([
    'rows = await tools.rows(count=3)\nfor r in rows:\n    print(r["id"])',
    '```python\nasync def main():\n    return 1\n```',
    'import json\nx = 1',
    'ids = [r.id for r in rows]',
  ])('%j is recognised as Python', (source) => expect(refusalOf(source).message).toMatch(/Python.*TypeScript/))
})

describe('a position in the code leads back to the text as sent', () => {
  test.each([
    ['null.x', { line: 1, column: 6 }],
    ['```ts\r\n#!/bin/node\r\n  null.x\r\n```', { line: 3, column: 8 }],
    ['1\r2\rnull.x', { line: 3, column: 6 }],
    ['type A = `\n`\nconst f = async (a: any): Promise<A> => a.x\nawait f(null)', { line: 3, column: 43 }],
    ['enum A {\n  B,\n}\nexport default async function (a?: A) { a.x }', { line: 4, column: 43 }],
    ['"é"; null.x', { line: 1 }],
  ])('%j', async (source, position) => {
    expect(await createGuest().failsAt(source)).toEqual(position)
    expect(await createGuest('repl').failsAt(source)).toEqual(position)
  })

  test('the wrapper has no position', () => {
    const { locate } = prepareSource('a()\nb()', 'function')
    expect([locate(1, 2), locate(0), locate(3, 1), locate(99)]).toEqual([undefined, undefined, undefined, undefined])
    expect(locate(2)).toEqual({ line: 2 })
  })
})

describe('nesting has a limit', () => {
  const nest = (open: string, inner: string, close: string, depth: number) =>
    open.repeat(depth) + inner + close.repeat(depth)

  test.each([
    ['brackets', nest('[', '', ']', 10_000)],
    ['typed brackets', `let a: 1 = ${nest('(', '1', ')', 50_000)}`],
    ['types', `let a: ${nest('A<', 'B', '>', 50_000)}`],
    ['arrows', nest('a => ', '1', '', 10_000)],
    ['operators', nest('!', '1', '', 100_000)],
    ['arrow parameters', `let a: 1 = ${nest('(a = ', '1', ') => 1', 40)}`],
    ['casts', nest('<T>(', '1', ')', 40)],
    ['comparisons', `let a: 1 = [${'a < b, '.repeat(20_000)}]`],
    ['class fields', `let a: 1 = ${nest('class { a = ', '1', '}', 40)}`],
  ])('%s', (_, source) => expect(refusalOf(source).message).toContain('too deeply'))

  test('that real programs stay under', async () => {
    expect(await run(`const a: unknown[] = ${nest('[', '1', ']', 200)}; a.flat(200)`)).toEqual([1])
    expect(await run(`const a: number = 1; ${'if (a < 0) return 0; else '.repeat(500)}return a`)).toBe(1)
    expect(await run(`async () => "a"${'.trim()'.repeat(1000)}`)).toBe('a')
    expect(await run(`await ${nest('(async <T,>(a?: T): Promise<T> => ', '1', ')()', 30)}`)).toBe(1)
  })
})

test('enums may not expand without limit', () => {
  expect(refusalOf('enum A { B }'.repeat(20_000)).message).toContain('over 1 MB')
})

test('a regular expression that is costly to check is left to the engine', async () => {
  expect(await run(String.raw`/[/]\/\p{L}/u.test("//é")`)).toBe(true)
  expect(prepareSource(`/${'(?<a>)|'.repeat(100_000)}/`, 'function').code).toContain('(?<a>)|/')
})

describe('for any program', () => {
  const format = fc.constantFrom('function', 'repl')
  const piece = fc.constantFrom(
    ...'a main async await function class const let var export default import enum namespace type return'.split(' '),
    ...'( ) { } [ ] < > => = , ; : . ? ! * / ` ${ " ``` // /* */ 1 \n \r\n static for of if as void'.split(' '),
    ...['() {}', 'a = 1', 'async () => {}', 'function main() {}', 'namespace N {', 'class A {', 'a: T', 'main()'],
  )
  const soup = fc.array(piece, { maxLength: 10 }).map((pieces) => pieces.join(' '))

  test('the outcome is a SourceError, or the same valid code with the same lines', () => {
    const outcome = (source, format) => {
      try {
        return prepareSource(source, format).code
      } catch (error) {
        if (error instanceof SourceError) return error
        throw error
      }
    }
    const property = fc.property(fc.oneof(soup, soup, fc.string({ unit: 'binary' })), format, (source, format) => {
      const code = outcome(source, format)
      const lines = source.split(/\r\n?|\n/).length
      expect(outcome(source, format)).toEqual(code)
      if (code instanceof SourceError) return code.line >= 1 && code.line <= lines && code.column >= 1
      return code.split('\n').length === lines + 1 && typeof vm.runInThisContext(code) === 'function'
    })
    fc.assert(property, { seed: 1, numRuns: 1000 })
  })

  test('watching branches for a dry run changes no result', () => {
    const leaf = fc.constantFrom('a', 'b', '0', '"s"', '[1]', 'typeof nope', '(b, a)', 'tools.f()', '`${a}`', 'await a')
    const { expression } = fc.letrec((tie) => {
      const inner = tie('expression')
      const operator = fc.constantFrom('+', '||', '&&', '===', '<', '?a:', ',')
      return {
        expression: fc.oneof(
          { maxDepth: 4 },
          leaf,
          fc.tuple(inner, operator, inner).map((parts) => parts.join('')),
          fc
            .tuple(fc.constantFrom('!', 'typeof', 'b+=', 'a??', 'async()=>'), inner)
            .map(([sign, x]) => `(${sign}(${x}))`),
        ),
      }
    })
    const same = (value) => value
    const support = { watch: same, callee: same, tested: same, summed: same }
    const outcome = (source, isDryRun) =>
      vm.runInNewContext(prepareSource(source, 'function', isDryRun).code, { tools: { f: () => 2 } })(support)
    const property = fc.asyncProperty(expression, async (text) => {
      const source = `let a = 1, b = 0\nFunction.prototype.toString = () => "f"\nif(${text})b++\nreturn[String((${text})),b]||0`
      expect([...(await outcome(source, true))]).toEqual([...(await outcome(source, false))])
    })
    return fc.assert(property, { seed: 1, numRuns: 200 })
  })

  test('strings and comments are never changed', async () => {
    const property = fc.asyncProperty(soup, format, fc.boolean(), async (text, format, typed) => {
      const comment = `/* ${text.replaceAll('*/', '')} */`
      const template = `\`${text.replace(/[`$\r]/g, (sign) => (sign === '\r' ? '\\r' : `\\${sign}`))}\``
      const source = `const a${typed ? ': string' : ''} = ${JSON.stringify(text)}\nasync () => ${comment} [a, ${template}]`
      expect(prepareSource(source, format).code).toContain(comment)
      expect(await createGuest(format).run(source)).toEqual([text, text])
    })
    await fc.assert(property, { seed: 1, numRuns: 150 })
  })

  test('an error is reported on the line that threw it', async () => {
    const filler = fc.constantFrom(
      '',
      'interface I_ {\n  a: `\n`\n}',
      'enum E_ {\n  A,\n}',
      'namespace N_ {\n  export let a = 1\n}',
      'export async function\nf_(\n  a: 1,\n)\n{}',
      'export {\n}',
      'import type {\n  T_\n} from "t"',
      'class C_ {\n  constructor(\n    private a: 1\n  ) {}\n}',
      'const g_ = async <\n  T\n>(): Promise<\n  T\n> => 1',
    )
    const property = fc.asyncProperty(
      fc.array(filler),
      fc.constantFrom('\n', '\r\n'),
      format,
      async (parts, eol, format) => {
        const lines = [...parts.map((part, index) => part.replace('_', `${index}`)), 'null.x'].join('\n').split('\n')
        expect(await createGuest(format).failsAt(lines.join(eol))).toEqual({ line: lines.length, column: 6 })
      },
    )
    await fc.assert(property, { seed: 1, numRuns: 100 })
  })
})
