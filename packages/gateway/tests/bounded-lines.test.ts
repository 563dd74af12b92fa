import { Readable } from 'node:stream'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { BoundedLines } from '../src/stdio/bounded-lines.ts'

const LIMIT = 700

const message = fc
  .record({
    id: fc.oneof(fc.nat(), fc.stringMatching(/^[\w-]{1,20}$/)),
    size: fc.nat(LIMIT),
    order: fc.shuffledSubarray(['jsonrpc', 'id', 'method', 'params'], { minLength: 4 }),
  })
  .map(({ id, size, order }) => {
    const fields = { jsonrpc: '2.0', id, method: 'tools/call', params: { code: 'é'.repeat(size), id: 'inner' } }
    return { id, line: `${JSON.stringify(Object.fromEntries(order.map((key) => [key, fields[key]])))}\n` }
  })

test('however input is cut, short lines pass whole and a long one is reported by its id', async () => {
  const property = fc.asyncProperty(fc.array(message), fc.integer({ min: 20, max: 3000 }), async (messages, step) => {
    const bytes = Buffer.from(messages.map(({ line }) => line).join(''))
    const chunks = Array.from({ length: Math.ceil(bytes.length / step) }, (_, i) =>
      bytes.subarray(i * step, (i + 1) * step),
    )
    const dropped = []
    const passed = await Readable.from(chunks)
      .pipe(new BoundedLines(LIMIT, (id) => dropped.push(id)))
      .toArray()

    const { long = [], short = [] } = Object.groupBy(messages, ({ line }) =>
      Buffer.byteLength(line) > LIMIT ? 'long' : 'short',
    )
    expect(passed.map(String)).toEqual(short.map(({ line }) => line))
    expect(dropped).toEqual(long.map(({ id }) => id))
  })
  await fc.assert(property, { seed: 1, numRuns: 100 })
})
