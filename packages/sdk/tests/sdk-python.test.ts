import { execFileSync } from 'node:child_process'
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import fc from 'fast-check'
import { afterAll, describe, expect, it } from 'vitest'
import { check, lacksCheckers, lacksPython } from '../../ptc-runtime-python/tests/python.ts'
import { requireLanguage } from '../src/languages.ts'

const { renderSdk, renderSignature } = requireLanguage('python')
const string = { type: 'string' }
const number = { type: 'number' }
const object = (properties, more = {}) => ({ type: 'object', properties, required: Object.keys(properties), ...more })
const ref = (name) => ({ $ref: `#/$defs/${name}` })
const tool = (name, more = {}) => ({ name, description: '', parameters: object({}), readOnly: true, ...more })
const nest = (depth, wrap) => Array.from({ length: depth }).reduce((inner) => wrap(inner), string)

const folder = mkdtempSync(join(tmpdir(), 'sluice-sdk-'))
afterAll(() => rmSync(folder, { recursive: true }))

/** mypy's complaints about the SDK and a program that uses it. */
function typeCheck(sdk, program = ['pass']) {
  writeFileSync(join(folder, 'sdk.py'), sdk)
  const lines = ['from sdk import *', 'async def main() -> None:', ...program.map((line) => `    ${line}`)]
  writeFileSync(join(folder, 'program.py'), lines.join('\n'))
  return check('mypy', ['--strict', '--python-version', '3.11', 'sdk.py', 'program.py'], folder)
}

/** What a script prints, given `input` as `text`. */
function python(script, input) {
  const args = ['-X', 'utf8', '-c', `import ast, json, sys\ntext = sys.stdin.buffer.read().decode()\n${script}`]
  return execFileSync('python3', args, { input, encoding: 'utf8' })
}

describe('the Python SDK', () => {
  it.each([
    [{ type: ['string', 'null'] }, 'str | None'],
    [{ type: ['integer', 'null'] }, 'int | None'],
    [{ enum: ['a', 1, true, null, 'a', 2.5] }, 'Literal["a", 1, True] | None | float'],
    [{ anyOf: [string, { oneOf: [number, string] }] }, 'str | float'],
    [{ type: 'array', items: { type: 'integer' } }, 'list[int]'],
    [{ type: 'array', prefixItems: [string, number], items: false }, 'list[str | float]'],
    [{ type: 'object', additionalProperties: { type: 'boolean' } }, 'dict[str, bool]'],
    [{ allOf: [string, { enum: ['a', 'b'] }] }, 'Literal["a", "b"]'],
    [true, 'Any'],
  ])('prints %j as %s', (output, type) => {
    const [call] = renderSignature(tool('t', { output }), {}).split('\n')
    expect(call).toBe(`tools.t(args: dict[str, Any] = ...) -> Awaitable[${type}]`)
  })

  it('gives a signature its call path and its classes', () => {
    const parameters = { properties: { from: { ...string, description: 'Who' }, n: number }, required: ['from'] }
    expect(renderSignature(tool('mail.send-now', { parameters }), {}).split('\n')).toEqual([
      'tools.mail["send-now"](args: SendNowArgs) -> Awaitable[Any]',
      'SendNowArgs = TypedDict("SendNowArgs", {',
      '    #: Who',
      '    "from": str,',
      '    "n": NotRequired[float],',
      '})',
    ])
  })

  it('has the same bytes for the same tools in any order', () => {
    const tools = ['b.x', 'a.x', 'x'].map((name) =>
      tool(name, { parameters: object({ [name]: object({ a: string }) }) }),
    )
    expect(renderSdk(tools.toReversed(), {})).toBe(renderSdk(tools, {}))
  })

  it.skipIf(lacksPython).each([
    ['objects', (inner) => object({ a: inner })],
    ['arrays', (items) => ({ type: 'array', items })],
    ['unions', (inner) => ({ anyOf: [{ type: 'array', items: inner }, number] })],
    ['intersections', (inner) => ({ allOf: [object({ a: inner }), object({ b: string })] })],
  ])('compiles for %s nested 5,000 deep', (_, wrap) => {
    const sdk = renderSdk([tool('t', { output: nest(5000, wrap) })], {})
    expect(sdk.length).toBeLessThan(600_000)
    expect(python('compile(text, "sdk", "exec"); print("ok")', sdk)).toBe('ok\n')
  })

  it.skipIf(lacksPython)('keeps tool text as text', () => {
    const piece = fc.constantFrom(
      '"',
      '"""',
      '\\',
      "'",
      '\n',
      '\0',
      '\f',
      '\ud800',
      '#',
      'x',
      '\\N{',
      '{{model}}',
      '\u2028',
    )
    const texts = fc
      .sample(fc.string({ unit: piece, maxLength: 8 }), { seed: 1, numRuns: 300 })
      .map((text) => `a${text}`.trim())
    const tools = texts.map((text, index) => {
      const parameters = object({ [text]: { enum: [text], description: `${text}\rimport os` } })
      return tool(`t${String(index).padStart(3, '0')}`, { description: text, parameters })
    })
    const script = `
tree = ast.parse(text)
docs = [ast.get_docstring(node, False) for node in ast.walk(tree) if isinstance(node, ast.AsyncFunctionDef)]
print(json.dumps([docs, sum(isinstance(node, ast.Import) for node in ast.walk(tree))]))`
    const [docs, imports] = JSON.parse(python(script, renderSdk(tools, {})))
    expect(docs.map((doc) => doc.replaceAll('\n        ', '\n'))).toEqual(texts)
    expect(imports).toBe(0)
  })
})

describe.skipIf(lacksCheckers())('mypy, given the Python SDK', { timeout: 300_000 }, () => {
  it('accepts right calls and refuses wrong ones', () => {
    const either = { properties: { id: number, url: string }, oneOf: [{ required: ['id'] }, { required: ['url'] }] }
    const $defs = {
      Node: object({ 'child-nodes': { type: 'array', items: { allOf: [ref('Node'), object({ at: number })] } } }),
    }
    const sdk = renderSdk(
      [
        tool('fs.read', { parameters: object({ path: string }), output: object({ text: string }) }),
        tool('fs.import', { parameters: object({ class: { enum: ['a'] } }), output: { ...ref('Node'), $defs } }),
        tool('fs', { output: number }),
        tool('open', { parameters: either }),
      ],
      {},
    )
    const right = [
      'text: str = (await tools.fs.read({"path": "a"}))["text"]',
      'at: float = (await tools.fs["import"]({"class": "a"}))["child-nodes"][0]["child-nodes"][0]["at"]',
      'n: float = await tools.fs()',
      'await tools.open({"id": 1})',
      'await tools["fs.read"]({"path": "a"})',
      'name: str = ToolCallError().tool_name',
    ]
    const wrong = [
      'await tools.fs.read({"path": 1})',
      'await tools.fs.read()',
      'await tools.fs.reed()',
      'await tools.fs["import"]({"class": "b"})',
    ]
    const lines = typeCheck(sdk, [...right, ...wrong]).matchAll(/(\w+\.py:\d+): error/g)
    expect([...new Set(Array.from(lines, ([, place]) => place))]).toEqual([9, 10, 11, 12].map((n) => `program.py:${n}`))
  })

  it('accepts any name for a tool, a field or a definition', () => {
    const names =
      `list dict str int float bool Any Literal None Protocol TypedDict NotRequired Tools tools overload self
      class async match type __init__ __private _a 2fa a-b é ﬁ Page PageArgs Page_2 ListArgs keys items mro`.split(
        /\s+/,
      )
    const note = { description: 'type: ignore\n# mypy: nonsense' }
    const fields = (keys) =>
      object(Object.fromEntries(keys.map((key) => [key, { type: 'array', items: ref(key), ...note }])))
    const $defs = Object.fromEntries(names.map((name) => [name, fields([name])]))
    const schemas = {
      ...note,
      parameters: { ...fields(names), $defs },
      output: { type: 'array', items: { type: ['string', 'object', 'integer'] } },
    }
    const tools = names.flatMap((name) => [
      tool(name, schemas),
      tool(`${name}.${name}`, schemas),
      tool(`a.${name}`, schemas),
    ])
    expect(typeCheck(renderSdk(tools, {}))).toBe('')
  })

  it('accepts an SDK with no tools', () => {
    expect(typeCheck(renderSdk([], {}))).toBe('')
  })
})
