import fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import { ENGINES, eventsOf, lostServer, storeRun, tool, world } from './durable-harness.ts'

// A program folds every result into `sum`, so one wrong read changes each later write. What differs from run to run
// (time, chance, races) goes into `luck`, which the writes carry and the program returns, so replay must keep it too.
const PRELUDE = `
  let sum = 0, count = 0, luck = ''
  const lucks = []
  const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms, 'timer'))
  const fold = (values) => values.forEach((value) => (sum = (sum * 31 + (+value || 0)) % 1_000_003))
  const read = (ms) => tools.read({ ms })
  const write = async (name, isAlone) => {
    const id = ++count
    lucks.push(luck)
    return (await tools[name]({ id, sum, luck, isAlone })) ?? id
  }`

const call = fc.oneof(
  fc.nat(2).map((ms) => `read(${ms})`),
  fc.constantFrom("write('send')", "write('post')"),
)
const statement = fc.oneof(
  call.map((one) => `fold([await ${one}])`),
  fc.constantFrom('send', 'post').map((name) => `fold([await write('${name}', true)])`),
  fc.array(call, { minLength: 2, maxLength: 5 }).map((calls) => `fold(await Promise.all([${calls}]))`),
  fc.nat(2).map((ms) => `luck += await Promise.race([read(1), sleep(${ms})])`),
  fc.constantFrom(
    'luck += Math.random() + Date.now()',
    'await sleep(1)',
    'console.log(sum)',
    'if (sum % 2) fold([await write("send")])',
    'fold([await tools.broken({}).catch((error) => error.message.length)])',
  ),
)
const program = fc
  .array(statement, { minLength: 3, maxLength: 10 })
  .map((statements) => `${PRELUDE}\n${statements.join('\n')}\nreturn { sum, lucks }`)
const mishap = fc.record({
  kind: fc.constantFrom('none', 'abort', 'crash', 'crash', 'lost server'),
  at: fc.nat(40),
  lands: fc.boolean(),
})

describe.each(ENGINES)('random programs on %s', (runtime) => {
  it('give the same result and the same writes however they are paused and interrupted', async () => {
    let writes = []
    let eventCount = 0
    let trouble
    const write = (args) => {
      // Calls that are queued behind a lost one still run, so its retry would come after them.
      const isLost = trouble?.kind === 'lost server' && args.isAlone
      if (!isLost || trouble.lands) writes.push({ ...args, at: eventCount })
      if (!isLost) return args.id
      trouble = undefined
      return lostServer()
    }
    const read = ({ ms }) => new Promise((resolve) => setTimeout(resolve, ms, writes.length))
    const broken = () => Promise.reject(new Error('x'.repeat(writes.length + 1)))
    const tools = [
      tool('send', write),
      tool('post', write),
      tool('read', read, { readOnly: true }),
      tool('broken', broken, { readOnly: true }),
    ]
    const { open } = world({ runtime, store: 'memory' })
    const [smooth, rough] = [await open({ tools, policy: {} }), await open({ tools })]
    const met = new Set()

    /** One attempt, with its mishap. A crash takes the run and the writes back to an earlier event. */
    async function attempt(go, mishap) {
      const controller = new AbortController()
      let first
      const onEvent = ({ seq }) => {
        first ??= seq
        eventCount = seq + 1
        if (mishap?.kind === 'abort' && seq === first + mishap.at) controller.abort()
      }
      trouble = mishap
      const result = await go({ signal: controller.signal, onEvent })
      if (mishap?.kind !== 'crash' || first === undefined) return result
      const kept = first + 1 + (mishap.at % (eventCount - first))
      writes = writes.filter(({ at }) => at < kept || (at === kept && mishap.lands))
      return { status: 'crashed', runId: await storeRun(rough, (await eventsOf(rough, result.runId)).slice(0, kept)) }
    }

    /** A person who approves everything, and who looks whether a write in doubt has happened. */
    async function answer({ runId, pending = [] }) {
      for (const { id: requestId, kind, arguments: args } of pending) {
        const choice = writes.some(({ id }) => id === args.id) ? 'skip' : 'retry'
        met.add(kind === 'in-doubt' ? choice : kind)
        await rough.ctx.runs.answer(runId, kind === 'in-doubt' ? choice : 'approve', { requestId })
      }
    }

    const property = fc.asyncProperty(
      program,
      fc.array(mishap, { minLength: 2, maxLength: 8 }),
      fc.boolean(),
      async (code, mishaps, dryRun) => {
        writes = []
        const expected = await attempt((options) => smooth.run(code, options))
        const expectedWrites = writes.map(({ id, sum }) => ({ id, sum }))

        writes = []
        let result = await attempt((options) => rough.run(code, { ...options, dryRun }), mishaps[0])
        for (let turn = 1; result.status !== 'ok'; turn++) {
          if (turn > 80) throw new Error(`The run does not end: ${JSON.stringify(result)}`)
          await answer(result)
          const { runId } = result
          result = await attempt((options) => rough.resume(runId, options), mishaps[turn])
        }
        expect(writes.map(({ id, sum }) => ({ id, sum }))).toEqual(expectedWrites)
        expect(result.value).toEqual({ sum: expected.value.sum, lucks: writes.map(({ luck }) => luck) })
        expect(result.logs).toEqual(expected.logs)
        expect(result.calls.map(({ name }) => name)).toEqual(expected.calls.map(({ name }) => name))
      },
    )
    await fc.assert(property, { seed: 5, numRuns: 60, endOnFailure: true })
    expect(met).toEqual(new Set(['approval', 'plan', 'retry', 'skip']))
  })
})
