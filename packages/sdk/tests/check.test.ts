import { describe, expect, it } from 'vitest'
import programs from '../../sluice/tests/fixtures/programs.json'
import { findMistakes } from '../src/check/mistakes.ts'
import { DESK, LOOSE, MISTAKEN } from './fixtures/checked-programs.ts'

describe('the type check', () => {
  it.each(MISTAKEN)('finds the mistake in %s', (code, text) => {
    const found = findMistakes(`await tools.desk.close({ id: 1 })\n${code}`, DESK)
    expect(found.map(({ line, tool, message }) => [line, tool ?? message])).toEqual([
      [2, expect.stringContaining(text)],
    ])
  })

  it.each(LOOSE)('lets pass %s', (code) => {
    expect(findMistakes(code, DESK)).toEqual([])
  })

  it('gives positions in the text as sent, and finds a syntax error', () => {
    expect(findMistakes('```ts\r\nconst a: {\r\n} = 1; tools.desk.close()\r\n```', DESK)).toMatchObject([
      { line: 3, column: 8 },
    ])
    expect(findMistakes('\nreturn (', DESK)).toMatchObject([
      { line: 2, message: expect.stringContaining('Unexpected end') },
    ])
  })

  it('lets pass every program that should succeed', () => {
    const object = (properties) => ({
      type: 'object',
      properties,
      required: Object.keys(properties),
      additionalProperties: false,
    })
    const [string, number, boolean] = ['string', 'number', 'boolean'].map((type) => ({ type }))
    const tools = [
      ['echo', { value: string }, string],
      ['rows', { count: number }, { type: 'array', items: object({ id: number, even: boolean }) }],
      ['fail', { message: string }, undefined],
      ['sleep', { ms: number }, number],
      ['get-user.v2', { id: number }, object({ id: number, name: string })],
    ].map(([name, fields, output]) => ({ name, parameters: object(fields), output }))
    const right = programs.filter((program) => 'value' in program.expect || 'logsInclude' in program.expect)
    expect(right.length).toBeGreaterThan(50)
    expect(right.flatMap(({ id, code }) => findMistakes(code, tools).map((found) => [id, found]))).toEqual([])
  })
})
