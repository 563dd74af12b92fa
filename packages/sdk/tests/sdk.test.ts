import { spawnSync } from 'node:child_process'
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import fc from 'fast-check'
import { describe, expect, it, vi } from 'vitest'
import { callPath, renderIndex, renderSdk, renderSignature } from '../src/typescript.ts'

const TSC = join(import.meta.dirname, '../../../node_modules/typescript/bin/tsc')
const string = { type: 'string' }
const number = { type: 'number' }
const object = (properties, more = {}) => ({ type: 'object', properties, required: Object.keys(properties), ...more })
const ref = (name) => ({ $ref: `#/$defs/${name}` })
const tool = (name, more = {}) => ({ name, description: '', parameters: object({}), readOnly: true, ...more })
const nest = (depth, wrap, leaf = string) => Array.from({ length: depth }).reduce((inner, _, i) => wrap(inner, i), leaf)
const count = (text, part) => text.split(part).length - 1

/** The real compiler's complaints about a program that uses the SDK. */
function compile(sdk, program = '') {
  const folder = mkdtempSync(join(tmpdir(), 'sluice-sdk-'))
  writeFileSync(join(folder, 'sdk.d.ts'), sdk)
  writeFileSync(join(folder, 'program.ts'), `export {}\n${program}`)
  const args = [TSC, '--strict', '--noEmit', '--target', 'esnext', 'sdk.d.ts', 'program.ts']
  const { stdout, stderr, status } = spawnSync(process.execPath, args, { cwd: folder, encoding: 'utf8' })
  rmSync(folder, { recursive: true })
  return status === 0 ? '' : `${status} ${stdout}${stderr}`
}

it('types the result of a REST operation by whether it asks for headers', () => {
  const parameters = object({ id: number, withHeaders: { type: 'boolean' } }, { required: ['id'], 'x-http': true })
  const program = `
    const name: string = (await tools.get({ id: 1 })).name
    const { status, headers, body } = await tools.get({ id: 1, withHeaders: true })
    const all: [number, string | undefined, string] = [status, headers.link, body.name]
    const loose: string = (await tools.get(JSON.parse(''))).name
    // @ts-expect-error
    ;(await tools.get({ id: 1 })).headers
    // @ts-expect-error
    await tools.get({ id: 1, unknown: 1 })`
  expect(compile(renderSdk([tool('get', { parameters, output: object({ name: string }) })]), program)).toBe('')
})

describe('types', () => {
  const cases = [
    [{ type: ['string', 'null'] }, 'string | null'],
    [{ type: 'string', nullable: true }, 'string | null'],
    [{ enum: ['a', 1, null, 'a', -2.5] }, '"a" | 1 | null | -2.5'],
    [{ const: { a: [1] } }, '{"a":[1]}'],
    [{ anyOf: [string, { oneOf: [number, string] }, false] }, 'string | number'],
    [{ anyOf: [string, true] }, 'any'],
    [{ oneOf: [{ const: 1, title: 'Low' }, { const: 2 }] }, '/** Low */ 1 | 2'],
    [{ allOf: [string, { description: 'A name' }] }, '/** A name */ string'],
    [{ 'x-expected': number }, 'number'],
    [{ type: 'array' }, 'any[]'],
    [{ items: { type: ['string', 'number'] } }, '(string | number)[]'],
    [
      { type: 'array', prefixItems: [string, number], minItems: 2, items: false },
      '/** min items 2 */ [string, number]',
    ],
    [{ items: [{ type: ['string', 'null'] }], additionalItems: number }, '[(string | null)?, ...number[]]'],
    [{ type: 'object' }, '{ [key: string]: any }'],
    [{ type: 'object', additionalProperties: false }, '{}'],
    [{ patternProperties: { '^a': string }, additionalProperties: number }, '{ [key: string]: string | number }'],
    [object({ a: string }, { additionalProperties: number }), '{ a: string; [key: string]: number | any }'],
    [{ properties: { 'a-b': true, c: false } }, '{ "a-b"?: any; c?: never }'],
    [
      { allOf: [object({ a: string }), { anyOf: [object({ b: number }), object({ c: number })] }] },
      '{ a: string } & ({ b: number } | { c: number })',
    ],
    [
      { type: 'integer', description: 'Size', maximum: 9, minimum: -Number.MAX_SAFE_INTEGER, default: 3 },
      '/** Size (integer, <= 9, default 3) */ number',
    ],
  ]

  it.each(cases)('prints %j as %s', (output, type) => {
    expect(renderSignature(tool('t', { output }))).toBe(`tools.t(args?: {}): Promise<${type}>`)
  })

  it('accepts right calls and refuses wrong ones', () => {
    const either = { properties: { id: number, url: string }, oneOf: [{ required: ['id'] }, { required: ['url'] }] }
    const sdk = renderSdk([
      tool('fs.read', { parameters: object({ path: string }), output: object({ text: string }) }),
      tool('fs.list', { parameters: { properties: { depth: number } } }),
      tool('open', { parameters: either }),
      tool('siblings', {
        parameters: { ...ref('base'), ...object({ b: number }), $defs: { base: object({ a: string }) } },
      }),
      tool('optional', { parameters: { ...ref('options'), $defs: { options: { properties: { a: string } } } } }),
    ])
    const program = `
      const text: string = (await tools.fs.read({ path: 'a' })).text + (await tools.fs.list()).anything
      await tools['fs.read']({ path: 'a' })
      await tools.open({ id: 1 })
      await tools.siblings({ a: 'a', b: 1 })
      await tools.optional()
      try {} catch (error) { if (error instanceof ToolCallError) error.toolName.trim() }
      ${['fs.read()', 'fs.read({ path: 1 })', 'fs.reed()', 'open({})', 'open({ id: "1" })', 'siblings({ b: 1 })']
        .map((call) => `// @ts-expect-error\ntools.${call}`)
        .join('\n')}`
    expect(compile(sdk, program)).toBe('')
  })

  it('marks an observed result, and prefers a declared one', () => {
    const observed = () => object({ id: number })
    expect(renderSignature(tool('t'), { observed })).toContain('Promise</** observed */ { id: number }>')
    expect(renderSignature(tool('t', { output: string }), { observed })).toContain('Promise<string>')
    expect(renderSignature(tool('t'))).toContain('Promise<any>')
  })

  it('keeps text literal, and inside its comment', () => {
    const text = '{{model}} */ oops /*\n```\n// @ts-expect-error'
    const field = { enum: ['{{model}}', '*/\n"'], description: text, default: '*/' }
    const sdk = renderSdk([tool('t', { description: text, parameters: object({ field }) })])
    expect(count(sdk, '{{model}}')).toBe(3)
    expect(compile(sdk, `tools.t({ field: '*/\\n"' })`)).toBe('')
  })
})

describe('names', () => {
  it('reaches every tool by its call path', () => {
    const plain = [
      'a',
      'a.b',
      'a.name',
      'a.b.c',
      'notion.API-post-page',
      '1',
      'a..b',
      '.',
      'é "x"\n',
      'x.'.repeat(5000),
    ]
    const special = ['__proto__', 'constructor', 'new', 'then', 'get', 'readonly', 'toString']
    const names = [...plain, ...special.flatMap((name) => [name, `s.${name}`, `${name}.x`])]
    const sdk = renderSdk(names.map((name, index) => tool(name, { output: { const: index } })))
    const calls = names.map((name, index) => `const r${index}: ${index} = await ${callPath(name)}()`)
    expect(compile(sdk, calls.join('\n'))).toBe('')
    expect(callPath('notion.API-post-page')).toBe('tools.notion["API-post-page"]')
    expect(callPath('fs.read_file')).toBe('tools.fs.read_file')
  })
})

describe('references', () => {
  const using = (name, entry, $defs) => tool(name, { parameters: { ...object({ value: ref(entry) }), $defs } })

  it('declares a shared definition once, and an unused one never', () => {
    const $defs = { page: object({ title: string }), unused: number }
    const sdk = renderSdk([using('a', 'page', $defs), using('b', 'page', { page: object({ title: string }) })])
    expect(count(sdk, 'title')).toBe(1)
    expect(sdk).not.toContain('Unused')
  })

  it('shares mutually recursive definitions, whichever a tool starts from', () => {
    const $defs = { folder: object({ files: { items: ref('file') } }), file: { properties: { parent: ref('folder') } } }
    expect(count(renderSdk([using('a', 'folder', $defs), using('b', 'file', $defs)]), '\ntype ')).toBe(2)
  })

  it('keeps apart definitions of one name, even if only what they refer to differs', () => {
    const defs = (id) => ({ Error: object({ id: ref('id') }), id })
    const sdk = renderSdk([using('a', 'Error', defs(string)), using('b', 'Error', defs(number))])
    expect(compile(sdk, `tools.a({ value: { id: 'x' } }); tools.b({ value: { id: 1 } })`)).toBe('')
  })

  it.each([
    ['#/definitions/a~1b%20c', { definitions: { 'a/b c': number } }],
    ['#here', { $defs: { x: { $anchor: 'here', ...number } } }],
    ['#old', { definitions: { x: { $id: '#old', ...number } } }],
    ['urn:x', { $defs: { x: { $id: 'urn:x', ...ref('y'), $defs: { y: number } }, y: string } }],
  ])('resolves %s', ($ref, more) => {
    expect(renderSignature(tool('t', { output: { $ref, ...more } }))).toMatch(/^type \$\w+ = number$/m)
  })

  it('gives a signature the types that it needs, a recursive root included', () => {
    expect(renderSignature(tool('t.tree', { parameters: object({ children: { items: { $ref: '#' } } }) }))).toBe(
      'tools.t.tree(args: $Args): Promise<any>\ntype $Args = { children: $Args[] }',
    )
  })
})

describe('bad and huge schemas', () => {
  const circular = { type: 'array' }
  circular.items = circular

  it.each([
    ['a missing target', ref('missing'), 'points to no schema'],
    ['an inherited target', { $ref: '#/__proto__' }, 'points to no schema'],
    ['another document', { $ref: 'other.json' }, 'other.json'],
    ['an unknown type', { type: 'constructor' }, 'not a JSON Schema type'],
    ['a malformed keyword', { anyOf: 3 }, 'anyOf is not an array'],
    ['a loop of references', { ...ref('a'), $defs: { a: ref('b'), b: { anyOf: [ref('a'), string] } } }, 'as itself'],
    ['a circular object', circular, 'holds over'],
  ])('loosens only the tool with %s, with one warning', (_, parameters, reason) => {
    const warn = vi.fn()
    const sdk = renderSdk([tool('bad', { parameters }), tool('good', { parameters: object({ a: string }) })], { warn })
    expect(warn.mock.calls).toEqual([[expect.stringMatching(new RegExp(`"bad".*${reason}`))]])
    expect(sdk).toContain('good(args: { a: string })')
    expect(sdk).toContain('bad(args?: ')
  })

  it.each([
    ['objects', (inner) => object({ a: inner }, { description: 'Level' })],
    ['arrays', (items) => ({ type: 'array', items })],
    ['tuples', (inner) => ({ prefixItems: [inner] })],
    ['intersections', (inner, i) => ({ allOf: [inner, object({ [`a${i}`]: number })] })],
    ['unions', (inner, i) => ({ anyOf: [inner, { const: i }] })],
  ])('renders %s nested 5,000 deep in full, in linear space', (_, wrap) => {
    const signature = renderSignature(tool('t', { parameters: nest(5000, wrap, { const: 'leaf' }) }))
    expect(signature).toContain('"leaf"')
    expect(signature.length).toBeLessThan(5000 * 100)
  })

  it('prints the members of a union nested 5,000 deep once', () => {
    const output = nest(5000, (inner) => ({ oneOf: [inner, { type: 'null' }] }))
    expect(renderSignature(tool('t', { output }))).toContain('Promise<string | null>')
  })

  it('does not expand references that double at each of 5,000 levels', () => {
    const levels = Array.from({ length: 5000 }, (_, i) => [`d${i}`, { allOf: [ref(`d${i + 1}`), ref(`d${i + 1}`)] }])
    const parameters = { ...ref('d0'), $defs: { ...Object.fromEntries(levels), d5000: object({}) } }
    const signature = renderSignature(tool('t', { parameters }))
    expect(signature).toContain('args?: $D0')
    expect(count(signature, '\ntype ')).toBe(5001)
  })
})

describe('any catalog', () => {
  const key = fc.constantFrom('a', 'b', 'new', 'extends', 'a b', '0', '__proto__')
  const { schema } = fc.letrec((tie) => {
    const child = tie('schema')
    const list = fc.array(child, { maxLength: 2 })
    const map = fc.dictionary(key, child, { maxKeys: 2 })
    const keywords = {
      type: fc.subarray(['object', 'array', 'string', 'integer', 'null'], { maxLength: 2 }),
      description: fc.constantFrom('*/', 'a\nb', '/', '*'),
      required: fc.array(key, { maxLength: 2 }),
      enum: fc.array(fc.jsonValue({ maxDepth: 1 }), { maxLength: 2 }),
      $ref: fc.constantFrom('#', '#/$defs/a', '#/$defs/b', '#/properties/a'),
      minItems: fc.nat(2),
      ...{ properties: map, additionalProperties: child, items: child, prefixItems: list, anyOf: list, allOf: list },
    }
    const keyword = fc.oneof(...Object.entries(keywords).map(([name, value]) => fc.tuple(fc.constant(name), value)))
    const compound = fc.array(keyword, { minLength: 1, maxLength: 3 }).map(Object.fromEntries)
    return {
      schema: fc.oneof({ maxDepth: 3 }, fc.constantFrom(string, number, true, false), {
        arbitrary: compound,
        weight: 6,
      }),
    }
  })
  const documents = fc
    .tuple(schema, schema, schema)
    .map(([root, a, b]) => ({ ...object({ a: root }), $defs: { a, b } }))
  const tools = fc
    .sample(documents, { seed: 1, numRuns: 600 })
    .map((parameters, i) => tool(`s${i % 7}.t${i}`, { parameters }))

  it('compiles', () => {
    expect(compile(renderSdk(tools))).toBe('')
  })

  it('gives the same bytes in any order', () => {
    expect(renderSdk(tools.toReversed())).toBe(renderSdk(tools))
    expect(renderIndex(tools.toReversed(), 500)).toBe(renderIndex(tools, 500))
  })
})

describe('the index', () => {
  const catalog = (servers, each) =>
    Array.from({ length: servers * each }, (_, i) => tool(`server${i % servers}.tool_${Math.floor(i / servers)}`))

  it('lists everything when there is room', () => {
    const tools = ['fs.write', 'echo', 'fs.read', 'fs.a,\nb'].map((name) => tool(name))
    expect(renderIndex(tools, 1000)).toBe('(top level) (1): echo\nfs (3): "a,\\nb", read, write')
  })

  it('shares the room fairly, and fills it', () => {
    const index = renderIndex([...catalog(3, 3000), tool('small.only')], 2400)
    const shown = index.split('\n').map((line) => count(line, 'tool_'))
    expect(index).toContain('small (1): only')
    expect(shown[0] - shown[2]).toBeLessThanOrEqual(1)
    expect(index.length).toBeGreaterThan(2380)
  })

  it('keeps the largest servers and counts the rest', () => {
    const index = renderIndex([...catalog(1000, 1), tool('zoo.a'), tool('zoo.b')], 2400)
    const others = 1001 - count(index, '\n')
    expect(index).toContain('zoo (2)')
    expect(index).toContain(`… and ${others} tools in ${others} more servers`)
  })

  it('always fits, and is empty only when there is no room for a summary', () => {
    const names = fc.uniqueArray(fc.string({ unit: fc.constantFrom('a', 'b', '.', ' ', 'long') }), {
      minLength: 1,
      maxLength: 60,
    })
    const property = fc.property(names, fc.nat(400), (list, maxChars) => {
      const { length } = renderIndex(
        list.map((name) => tool(name)),
        maxChars,
      )
      expect(length).toBeLessThanOrEqual(maxChars)
      expect(length > 0 || maxChars < 40).toBe(true)
    })
    fc.assert(property, { seed: 1, numRuns: 300 })
  })
})
