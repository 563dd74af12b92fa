import fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import { caught, mountPtc, nested, said, text, tool, write } from './harness.ts'

const range = (length, make) => Array.from({ length }, (_, index) => make(index))
const cutOff = write('cut_off', {
  execute: () => Promise.reject(Object.assign(new Error('The server went away.'), { code: 'OUTCOME_UNKNOWN' })),
})

async function shown(outcome, outputBytes = 1000) {
  const { runScript } = await mountPtc({ ptc: { outputBytes } })
  return said(await runScript(() => outcome))
}

describe('a result that fits', () => {
  it('has its logs and its result as its value', async () => {
    const { runScript } = await mountPtc()
    expect((await runScript(() => ({ logs: ['a'], value: null }))).value).toEqual({ logs: ['a'], result: null })
    expect((await runScript(() => ({}))).value).toStrictEqual({ logs: [] })
  })

  it.each([
    [{ logs: ['one', 'two'], value: 'say "hi"' }, 'one\ntwo\nsay "hi"'],
    [{ value: { a: [1] } }, '{"a":[1]}'],
    [{ value: null }, 'null'],
    [{ value: 0 }, '0'],
    [{ logs: ['alone'] }, 'alone'],
    [{}, expect.stringContaining('no result')],
  ])('reads, for %j, as its logs and then its result', async (outcome, expected) => {
    expect(await shown(outcome)).toEqual(expected)
  })

  it('stays whole and under 11,000 characters at 5,000 levels', async () => {
    const json = await shown({ value: nested(5000) }, 32_000)
    expect(json.length).toBeLessThan(11_000)
    expect(json.replace(/\s/g, '')).toBe('['.repeat(5000) + ']'.repeat(5000))
  })

  it('loses its indentation before it loses data', async () => {
    const value = range(200, (index) => index)
    expect(await shown({ value })).toBe(JSON.stringify(value))
  })

  it('can be replaced with a preview by post-execute', async () => {
    const { ctx, run } = await mountPtc()
    ctx.on('tools/post-execute', () => ({ kind: 'accept', content: text('preview') }))
    expect(await run(() => 'whole')).toMatchObject({ content: text('preview'), value: { result: 'whole' } })
  })
})

describe('a result that is too large', () => {
  it('stays valid JSON, keeps its keys, and counts the items that were left out', async () => {
    const { rows, total } = JSON.parse(await shown({ value: { rows: range(500, (id) => ({ id })), total: 500 } }))
    const kept = rows.slice(0, -1)
    expect(total).toBe(500)
    expect(kept.length).toBeGreaterThan(10)
    expect(kept).toEqual(range(kept.length, (id) => ({ id })))
    expect(rows.at(-1)).toContain(`${500 - kept.length} more items`)
  })

  it('counts the keys that were left out', async () => {
    const entries = Object.entries(
      JSON.parse(await shown({ value: Object.fromEntries(range(500, (n) => [`k${n}`, n])) })),
    )
    expect(entries.at(-1)[1]).toContain(`${501 - entries.length} more keys`)
  })

  it('is cut between characters, with a count of the bytes that were left out', async () => {
    const [, kept, missing] = (await shown({ value: '😀'.repeat(1000) })).match(/^((?:😀)+)… \[(\d+) more bytes/)
    expect(Buffer.byteLength(kept) + Number(missing)).toBe(4000)
  })

  it('is not crowded out by logs, whose last line stays too', async () => {
    const output = await shown({ logs: range(1000, (index) => `line ${index}`), value: 'the answer' })
    expect(output).toMatch(/^line 0\n[^]*left out[^]*\nline 999\nthe answer$/)
  })

  it('is still whole in the value', async () => {
    const { run } = await mountPtc({ ptc: { outputBytes: 256 } })
    expect((await run(() => 'x'.repeat(5000))).value.result).toHaveLength(5000)
  })
})

describe('a failure', () => {
  it('lists the writes that ran, with their arguments, before the reads and the logs', async () => {
    const tools = [tool('read'), write('save'), write('denied'), cutOff]
    const { runScript } = await mountPtc({ tools, policy: { allow: ['*'], deny: ['denied'] } })
    const result = await runScript(async (tools) => {
      for (const name of ['read', 'read', 'save', 'denied', 'cut_off']) await caught(tools[name]({ id: 7 }))
      return { logs: ['a log'], error: { kind: 'exception', name: 'TypeError', message: 'oops', line: 3 } }
    })
    expect(said(result)).toMatch(/line 3.*TypeError: oops[^]*save \{"id":7\}\n.*cut_off.*may have[^]*read ×2[^]*a log/)
    expect(said(result)).not.toContain('denied')
  })

  it.each([32_000, 2000])('counts a flood of writes, and names the last, within %i bytes', async (outputBytes) => {
    const { run } = await mountPtc({ tools: [write('save')], ptc: { outputBytes } })
    const result = await run(async (tools) => {
      for (let id = 1; id <= 300; id++) await tools.save({ id })
      throw new Error('oops')
    })
    expect(said(result)).toMatch(/save ×300[^]*\{"id":300\}/)
  })
})

describe('the text for the model', () => {
  const piece = fc.string({ unit: 'binary', maxLength: 8 })
  const long = fc.tuple(piece, fc.nat(300)).map(([unit, times]) => unit.repeat(times))
  const { tree } = fc.letrec((tie) => ({
    tree: fc.oneof(
      { maxDepth: 3 },
      fc.oneof(long, fc.jsonValue()),
      fc.tuple(tie('tree'), fc.nat(20)).map(([item, length]) => range(length, () => item)),
      fc.dictionary(fc.oneof(piece, long), tie('tree'), { maxKeys: 5 }),
    ),
  }))
  const budget = fc.integer({ min: 256, max: 4000 })
  const SEEDED = { seed: 20, numRuns: 100, endOnFailure: true }

  it('is valid JSON, and says so if it is not all there', async () => {
    await fc.assert(
      fc.asyncProperty(tree, budget, async (item, outputBytes) => {
        const output = await shown({ value: [item] }, outputBytes)
        const isWhole = JSON.stringify(JSON.parse(output)) === JSON.stringify([item])
        expect(isWhole).toBe(!output.includes('left out'))
      }),
      SEEDED,
    )
  })

  it.each([
    ['ordinary calls', ['read', 'save']],
    ['writes in doubt', ['read', 'save', 'cut_off']],
  ])('always fits outputBytes, after %s', async (_, names) => {
    const error = fc.record({ kind: fc.constant('exception'), message: long })
    const outcome = fc.record({ logs: fc.array(long), value: tree, error }, { requiredKeys: ['logs'] })
    const calls = fc.array(fc.tuple(fc.constantFrom(...names), long))
    await fc.assert(
      fc.asyncProperty(outcome, calls, budget, async (outcome, calls, outputBytes) => {
        const { runScript } = await mountPtc({ tools: [tool('read'), write('save'), cutOff], ptc: { outputBytes } })
        const result = await runScript(async (tools) => {
          for (const [name, field] of calls) await caught(tools[name]({ field }))
          return outcome
        })
        expect(Buffer.byteLength(said(result))).toBeLessThanOrEqual(outputBytes)
      }),
      SEEDED,
    )
  })
})
