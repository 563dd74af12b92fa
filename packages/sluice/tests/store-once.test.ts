import { join } from 'node:path'
import { DatabaseSync } from 'node:sqlite'
import { textContent } from '@sluice/core'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { createSluice, defineTool } from '../src/index.ts'
import { world } from './durable-harness.ts'

async function start(valueOf: (args) => unknown) {
  const { home } = world()
  const tool = (name: string) =>
    defineTool({ name, description: name, parameters: { type: 'object' }, readOnly: name === 'read', execute: valueOf })
  const sluice = await createSluice({
    store: 'sqlite',
    tools: ['read', 'write', 'ask'].map(tool),
    policy: { ask: ['ask'] },
  })
  function storedText() {
    using database = new DatabaseSync(join(home, 'sessions.db'))
    return database.prepare('SELECT group_concat(json) AS text FROM chunks').get().text as string
  }
  return Object.assign(sluice, { storedText })
}

const long = (mark: string) => `${mark} "quoted"\n${'é'.repeat(200)}`

test('a result, and the arguments of a call, are stored once', async () => {
  const sluice = await start(({ mark, isText }) => (isText ? long(`RESULT-${mark}`) : { text: long(`RESULT-${mark}`) }))
  const code = `for (const isText of [true, false]) {
      await tools.read({ mark: 'a' + isText, isText })
      await tools.write({ mark: 'b' + isText, isText, body: ['ARGUMENT', isText].join('-').padEnd(200) })
      await Promise.all([tools.read({ mark: 'c' + isText, isText }), tools.write({ mark: 'd' + isText, isText })])
    }`
  expect((await sluice.run(code)).status).toBe('ok')
  await sluice.dispose()
  const found = sluice.storedText().match(/(RESULT-\w|ARGUMENT-)(true|false)/g)
  expect(found).toEqual([...new Set(found)])
  expect(found).toHaveLength(10)
})

test('every event is read back as it was written', async () => {
  let values: unknown[]
  await using sluice = await start(({ index }) => values[index])
  const text = fc
    .array(fc.constantFrom('[0,true,', '[1,true,"', '"', '\\', ']', '\ud800', 'x'.repeat(150)))
    .map((parts) => parts.join(''))
  const call = fc.record({
    name: fc.constantFrom('read', 'write'),
    value: fc.oneof(
      text,
      fc.array(text),
      text.map((each) => JSON.stringify(each)),
    ),
  })
  const holds = fc.asyncProperty(fc.array(call, { maxLength: 5 }), async (calls) => {
    values = calls.map(({ value }) => value)
    const written: unknown[] = []
    const code = `return Promise.all([${calls.map(({ name }, index) => `tools.${name}({ index: ${index}, list: [] })`)}])`
    const { runId, value } = await sluice.run(code, { onEvent: (event) => written.push(event) })
    expect(value).toEqual(values)
    expect((await sluice.ctx.sessions.read(runId)).events).toEqual(written)
  })
  await fc.assert(holds, { seed: 1, numRuns: 40 })
})

test('what a listener redacted stays redacted in the log, and a resumed program still has it', async () => {
  await using sluice = await start(() => long('4111'))
  sluice.ctx.on('tools/ptc-dispatch-log', () => textContent(long('****')))
  const { runId } = await sluice.run(
    'const cards = [await tools.read({}), await tools.write({})]; await tools.ask({}); return cards',
  )
  expect(JSON.stringify((await sluice.ctx.runs.show(runId)).calls)).not.toContain('4111')
  expect((await sluice.resume(runId, { answer: { decision: 'approve' } })).value).toEqual([long('4111'), long('4111')])
})
