import { ToolSearch } from '@sluice/tool-search'
import { Context } from 'cordis'
import { expect, it } from 'vitest'
import { Discovery } from '../src/index.ts'

const string = { type: 'string' }
const object = (properties) => ({ type: 'object', properties })
const fields = (name, schema) => Object.fromEntries(Array.from({ length: 30 }, (_, n) => [`${name}_${n}`, schema]))
const operation = (name, description, more) => ({ name, description, parameters: { 'x-http': true }, ...more })

async function searchOf(...schemas) {
  const ctx = new Context()
  await ctx.plugin(ToolSearch)
  await ctx.plugin(Discovery)
  const catalog = { schemas, entries: new Map(schemas.map((schema) => [schema.name, { schema, tool: {} }])) }
  return (query, limit) => ctx.discovery.find(catalog, query, { limit })
}

it('a search shortens a large REST operation, unless it asks for one match, and no other tool', async () => {
  const parameters = object(fields('argument', { ...string, description: 'Many words. '.repeat(20) }))
  const outer = { $ref: '#/$defs/Outer' }
  const $defs = { Outer: object(fields('outer', object({ ...fields('inner', string), outer }))) }
  const output = { 'x-expected': outer, $defs }
  const find = await searchOf(
    operation('rest', '', { parameters: { ...parameters, 'x-http': true }, output }),
    operation('other', '', { parameters, output }),
  )
  const [brief] = await find('rest')
  expect(brief).toMatchObject({
    abridged: true,
    signature: expect.stringMatching(/argument_29\?: string.*outer_29\?: any/s),
  })
  expect(brief.signature.length).toBeLessThan(1700)
  for (const [whole] of [await find('rest', 1), await find('other')]) {
    expect([whole.abridged, whole.signature]).toEqual([undefined, expect.stringMatching(/Many words.*inner_29/s)])
  }
})

it('a search ranks REST operations by their titles, and then by the rest', async () => {
  const find = await searchOf(
    operation('x', `Create an issue\n${'Mind the rate limits. '.repeat(30)}`),
    operation('z', 'Create an issue label'),
  )
  const names = async (query) => (await find(query)).map(({ name }) => name)
  expect([await names('create an issue'), await names('rate limits')]).toEqual([['x', 'z'], ['x']])
})
