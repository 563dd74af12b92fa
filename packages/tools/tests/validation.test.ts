import { createRequire } from 'node:module'
import { describe, expect, it, onTestFinished, vi } from 'vitest'
import { z } from 'zod'
import * as mini from 'zod/mini'
import { z as zod3 } from 'zod/v3'
import { codeOf, mountNative, tool } from './harness.ts'

const DRAFT_07 = 'http://json-schema.org/draft-07/schema#'
const DRAFT_2020 = 'https://json-schema.org/draft/2020-12/schema'
const [string, number] = [{ type: 'string' }, { type: 'number' }]
const holding = (field, rest) => ({ type: 'object', properties: { field }, required: ['field'], ...rest })

describe('arguments', () => {
  it.each([
    ['zod', z.object({ field: z.string() }), 'a', 1],
    ['zod with an async refinement', z.object({ field: z.number().refine(async (n) => n > 0) }), 1, -1],
    ['zod/mini', mini.object({ field: mini.string() }), 'a', 1],
    ['plain JSON Schema', holding(string), 'a', 1],
    ['a required key', holding(string), 'a', undefined],
    ['a draft-07 tuple', holding({ items: [string, number] }, { $schema: DRAFT_07 }), ['a', 1], ['a', 'b']],
    ['a draft-07 tuple that names no dialect', holding({ items: [string, number] }), ['a', 1], ['a', 'b']],
    ['a 2020-12 tuple', holding({ prefixItems: [string], items: false }, { $schema: DRAFT_2020 }), ['a'], ['a', 1]],
    ['2020-12 by default', holding({ prefixItems: [string] }), ['a'], [1]],
    ['a reference', holding({ $ref: '#/definitions/n' }, { definitions: { n: number } }), 1, '1'],
    ['a pattern with a loose escape', holding({ type: 'string', pattern: '^a\\_b$' }), 'a_b', 'ab'],
  ])('are checked against %s', async (_, parameters, good, bad) => {
    const checked = tool('checked', { parameters })
    const { call } = await mountNative({ tools: [checked] })
    const refused = await call('checked', { field: bad })
    expect(codeOf(refused)).toBe('INVALID_ARGS')
    expect(refused.error.message).toContain('field')
    expect(checked.execute).not.toHaveBeenCalled()
    expect((await call('checked', { field: good })).value).toEqual({ field: good })
  })

  it('never pass unchecked because their schema is from zod 3', async () => {
    const old = tool('old', { parameters: zod3.object({ field: zod3.string() }) })
    await mountNative({ tools: [old] }).then(
      ({ call }) => call('old', { field: 1 }),
      () => 'Refusing the tool is as good as refusing the call.',
    )
    expect(old.execute).not.toHaveBeenCalled()
  })

  it.each(['{"a":', '[]', 'null', '"text"', '{"n":1e999}'])('are refused if they read %s', async (text) => {
    const { call } = await mountNative({ tools: [tool('echo', { parameters: {} })] })
    expect(codeOf(await call('echo', text))).toBe('INVALID_ARGS')
  })

  it('may be left blank, and get the defaults of a zod schema', async () => {
    const { call } = await mountNative({ tools: [tool('echo', { parameters: z.object({ n: z.int().default(3) }) })] })
    expect((await call('echo', ' ')).value).toEqual({ n: 3 })
  })

  it('are refused with the allowed values, or the key that is too many', async () => {
    const parameters = holding({ enum: ['on', 'off'] }, { additionalProperties: false })
    const { call } = await mountNative({ tools: [tool('set', { parameters })] })
    expect((await call('set', { field: 'up' })).error.message).toContain('["on","off"]')
    expect((await call('set', { field: 'on', extra: 1 })).error.message).toContain('extra')
  })
})

describe('results', () => {
  it.each([
    ['zod', z.object({ field: z.number() })],
    ['JSON Schema', holding(number)],
  ])('are checked against %s, and a refusal says that the tool ran', async (_, schema) => {
    const { call } = await mountNative({ tools: [tool('echo', { output: { schema } })] })
    expect((await call('echo', { field: 1 })).value).toEqual({ field: 1 })
    const refused = await call('echo', { field: 'one' })
    expect(refused.error.message).toMatch(/echo ran.*field/)
    expect(refused.value).toBeUndefined()
  })

  it('are null if the tool returns nothing, and an error if they are not JSON', async () => {
    const tools = [tool('nothing', { execute: () => {} }), tool('big', { execute: () => 1n })]
    const { call } = await mountNative({ tools })
    expect(await call('nothing')).toMatchObject({ isError: false, value: null })
    expect(codeOf(await call('big'))).toBe('INVALID_OUTPUT')
  })
})

describe('validators', () => {
  it('are compiled once, on first use', async () => {
    const compile = vi.spyOn(createRequire(import.meta.url)('ajv/dist/2020.js').prototype, 'compile')
    onTestFinished(() => compile.mockRestore())
    const used = tool('used', { parameters: holding(string), output: { schema: holding(string) } })
    const { call, declared } = await mountNative({ tools: [used, tool('unused')] })
    await declared()
    expect(compile).not.toHaveBeenCalled()
    for (const field of ['a', 'b', 3]) await call('used', { field })
    expect(compile).toHaveBeenCalledTimes(2)
  })

  it('keep apart two schemas with the same $id', async () => {
    const tools = [string, number].map((field) => tool(field.type, { parameters: holding(field, { $id: 'urn:a:b' }) }))
    const { call } = await mountNative({ tools })
    expect((await call('string', { field: 'a' })).isError).toBe(false)
    expect(codeOf(await call('number', { field: 'a' }))).toBe('INVALID_ARGS')
  })

  it('warn once about a schema that does not compile, and leave its tool usable', async () => {
    const { call, warnings } = await mountNative({ tools: [tool('odd', { parameters: holding({ $ref: '#/no' }) })] })
    for (const field of [1, 2]) expect((await call('odd', { field })).value).toEqual({ field })
    expect(warnings).toEqual([expect.stringContaining('odd')])
  })
})
