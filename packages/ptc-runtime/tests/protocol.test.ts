import { Context } from 'cordis'
import fc from 'fast-check'
import { describe, expect, it, onTestFinished, vi } from 'vitest'
import { SupervisedRuntime } from '../src/index.ts'
import { encodeStepInput, parseStepOutput } from '../src/protocol.ts'

const SEEDED = { seed: 20_261_225, numRuns: 300 }
const KINDS = ['exception', 'stalled', 'output-limit', 'call-limit', 'worker-exit', 'timeout']
const END = '{"calls":[],"end":{"droppedLogs":0,"value":"end"}}'

const json = fc.jsonValue({ maxDepth: 3 })
const small = fc.integer({ min: -1, max: 3 })
const orJunk = (arbitrary) => fc.oneof({ arbitrary, weight: 8 }, { arbitrary: json, weight: 1 })
const call = fc.tuple(
  orJunk(small),
  orJunk(fc.constant(0)),
  orJunk(fc.constantFrom('echo', 'nope', '__proto__', 'toString')),
  json,
)
const error = fc.record({
  kind: fc.constantFrom(...KINDS, 'abort'),
  name: orJunk(fc.string()),
  message: fc.string(),
  stack: fc.string(),
})
const end = fc.record(
  { droppedLogs: orJunk(small), value: json, error: orJunk(error) },
  { requiredKeys: ['droppedLogs'] },
)
const output = fc.record(
  {
    calls: orJunk(fc.array(orJunk(call), { maxLength: 2 })),
    isPartial: orJunk(fc.constant(true)),
    wakeAt: orJunk(small),
    end: orJunk(end),
  },
  { requiredKeys: ['calls'] },
)
const message = fc.oneof(
  { arbitrary: output.map((value) => JSON.stringify(value)), weight: 10 },
  { arbitrary: fc.string(), weight: 1 },
)

/** A runtime whose guest says whatever `say` gives for each step. */
async function mount(say, limits) {
  const engines = []
  class ForgedRuntime extends SupervisedRuntime {
    language = 'none'
    isolation = 'none'
    prepare() {
      return { code: '', explain: ({ message }) => ({ kind: 'exception', message }) }
    }
    startEngine(events) {
      const [step, poll] = [vi.fn(), () => say(events, step.mock.lastCall[0])]
      const engine = { isWorn: false, reset: vi.fn(), kill: vi.fn(async () => {}), step, poll }
      engines.push(engine)
      setImmediate(events.ready)
      return engine
    }
  }
  const ctx = new Context()
  await ctx.plugin(ForgedRuntime, { limits })
  onTestFinished(() => ctx.fiber.dispose())
  const echo = vi.fn(async (args) => args)
  const bindings = [{ global: 'tools', errorClass: 'Failure', functions: { echo } }]
  return {
    engines,
    echo,
    run: () => ctx.ptcRuntime.run({ program: '', bindings, signal: new AbortController().signal }),
  }
}

describe('the step protocol', () => {
  it('carries any value into a guest unchanged', () => {
    fc.assert(
      fc.property(fc.array(json), (values) => {
        const settled = values.map((value, id) => JSON.stringify([id, true, value]))
        expect(JSON.parse(encodeStepInput(1, 0, undefined, settled)).settled).toEqual(
          settled.map((text) => JSON.parse(text)),
        )
      }),
      SEEDED,
    )
  })

  it('reads anything that a guest sends as a well-formed output, or as nothing', () => {
    const parsed = fc.sample(message, SEEDED).map(parseStepOutput)
    const accepted = parsed.filter(Boolean)
    expect(accepted.length).toBeGreaterThan(30)
    expect(parsed.length - accepted.length).toBeGreaterThan(30)
    for (const [id, binding, name] of accepted.flatMap(({ calls }) => calls)) {
      expect([Number.isInteger(id) && id >= 0, Number.isInteger(binding), typeof name]).toEqual([true, true, 'string'])
    }
  })
})

describe('the supervisor', () => {
  it('ends every run in a known way, whatever its guest sends', async () => {
    let script
    const { run } = await mount((events) =>
      setImmediate(() => {
        while (parseStepOutput(script[0])?.isPartial) events.output(script.shift())
        events.output(script.shift() ?? END)
      }),
    )
    await fc.assert(
      fc.asyncProperty(fc.array(message, { maxLength: 4 }), async (messages) => {
        script = [...messages]
        const { error } = await run()
        expect([undefined, ...KINDS]).toContain(error?.kind)
        script = []
        expect(await run()).toEqual({ logs: [], value: 'end' })
      }),
      SEEDED,
    )
  })

  it.each([
    ['repeats an id', '{"calls":[[0,0,"echo",1],[0,0,"echo",2]]}', 1],
    ['names a binding that is not there', '{"calls":[[0,1,"echo",1]]}', 0],
    [
      'sends more calls than it may have open',
      `{"calls":[${Array.from({ length: 9000 }, (_, id) => `[${id},0,"echo",1]`)}]}`,
      2048,
    ],
    [
      'sends more calls ahead than it may have open',
      `{"calls":[${Array.from({ length: 9000 }, (_, id) => `[${id},0,"echo",1]`)}],"isPartial":true}`,
      0,
    ],
    [
      'claims a failure that only the host can find',
      '{"calls":[],"end":{"droppedLogs":0,"error":{"kind":"timeout","name":"","message":"","stack":""}}}',
      0,
    ],
  ])('kills an engine whose guest %s', async (_, text, calls) => {
    const { run, engines, echo } = await mount((events) => events.output(text))
    expect((await run()).error.kind).toBe('worker-exit')
    expect(engines[0].kill).toHaveBeenCalled()
    expect(echo).toHaveBeenCalledTimes(calls)
  })

  it('counts calls and logs itself, and does not rely on the guest', async () => {
    let id = 0
    const { run, echo } = await mount(
      (events) => {
        events.log('x'.repeat(200))
        events.output(`{"calls":[[${id++},0,"echo",1]]}`)
      },
      { maxCalls: 10, outputBytes: 500 },
    )
    const { error, logs } = await run()
    expect(error.kind).toBe('call-limit')
    expect(echo).toHaveBeenCalledTimes(10)
    expect(logs.join('').length).toBeLessThan(600)
  })

  it('gives the calls that settle together one step', async () => {
    const inputs = []
    const { run } = await mount((events, input) => {
      events.output(
        inputs.push(JSON.parse(input)) === 1 ? '{"calls":[[0,0,"echo",1],[1,0,"echo",2],[2,0,"valueOf",3]]}' : END,
      )
    })
    await run()
    expect(inputs[1].settled.toSorted()).toEqual([
      [0, true, 1],
      [1, true, 2],
      [2, false, expect.stringContaining('valueOf')],
    ])
  })
})
