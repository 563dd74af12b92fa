import { NativeToolExecutor, ToolRegistry } from '@sluice/tools'
import fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import { PtcExecutor } from '../src/index.ts'
import { caught, logged, mountPtc, note, settle, tool, toolCall, write } from './harness.ts'

/** Each submits `[name, args]` pairs at once, and gives their contexts and the log's entry for each ended call. */
const EXECUTORS = {
  async native({ agent, execute }, calls, signal) {
    agent.ctx.tools.setExecutor(new NativeToolExecutor())
    const requests = calls.map(([name, args], index) => toolCall(name, args, `call-${index}`))
    const results = await execute(requests, { agent, signal })
    const contexts = results.flatMap((result) => result.additionalContexts ?? [])
    return { values: results.map(({ value }) => value), contexts, entries: logged(agent, 'tool/result') }
  },
  async ptc({ agent, run }, calls, signal) {
    let values = calls.map(() => undefined)
    const submit = (tools) => Promise.all(calls.map(([name, args]) => tools[name](args).catch(() => {})))
    const result = await run(async (tools) => void (values = await submit(tools)), { signal })
    return { values, contexts: result.additionalContexts ?? [], entries: logged(agent, 'tool/ptc-dispatch') }
  },
}

const toolsWith = (execute) => [
  tool('read', { execute }),
  write('write', { execute }),
  write('maybe', { execute, isConcurrencySafe: ({ safe }) => safe }),
  write('unsure', { execute, isConcurrencySafe: () => JSON.parse('{') }),
]

describe.each(Object.keys(EXECUTORS))('the %s executor', (executor) => {
  /** Calls whose bodies end only when the test says so. */
  async function startHeld(calls, { listen, ...options } = {}) {
    const bodies = new Map()
    const execute = ({ id }, context) => context.addContext(note(`${id}`)) ?? new Promise((end) => bodies.set(id, end))
    const mounted = await mountPtc({ tools: toolsWith(execute), ...options })
    listen?.(mounted.ctx)
    const numbered = calls.map(([name, args], id) => [name, { id, ...args }])
    const done = EXECUTORS[executor](mounted, numbered, new AbortController().signal)
    async function end(...ids) {
      for (const id of ids) {
        bodies.get(id)(id)
        bodies.delete(id)
        await settle()
      }
      return [...bodies.keys()]
    }
    await settle()
    return { done, end, running: () => [...bodies.keys()] }
  }

  it('overlaps safe calls up to the limit, and starts the next as soon as any ends', async () => {
    const calls = [['read'], ['maybe', { safe: true }], ['read'], ['read']]
    const { running, end } = await startHeld(calls, { maxParallelSubCalls: 2 })
    expect([running(), await end(1), await end(2), await end(0, 3)]).toEqual([[0, 1], [0, 2], [0, 3], []])
  })

  it.each([['write'], ['maybe', { safe: false }], ['unsure']])('runs %s alone, between the others', async (...call) => {
    const { running, end } = await startHeld([['read'], ['read'], call, ['read']])
    expect([running(), await end(1), await end(0), await end(2), await end(3)]).toEqual([[0, 1], [0], [2], [3], []])
  })

  it("holds later calls back until an exclusive call's post-execute is done", async () => {
    const review = Promise.withResolvers()
    const listen = (ctx) => ctx.on('tools/post-execute', (_exec, _result, next) => review.promise.then(next))
    const { running, end } = await startHeld([['write'], ['read']], { listen })
    expect(await end(0)).toEqual([])
    review.resolve()
    await settle()
    expect([running(), await end(1)]).toEqual([[1], []])
  })

  it('commits in call order, whichever body ends first', async () => {
    const { end, done } = await startHeld([['read'], ['read'], ['read']])
    await end(2, 1, 0)
    expect(await done).toMatchObject({ values: [0, 1, 2], contexts: ['0', '1', '2'].map(note) })
  })

  it('keeps its promises over random mixes of reads, writes, delays, failures and aborts', async () => {
    const turns = fc.nat(3)
    const plan = fc.record({
      name: fc.constantFrom('read', 'read', 'read', 'write', 'maybe'),
      safe: fc.boolean(),
      delays: fc.record({ pre: turns, body: fc.nat(12), post: turns, log: turns }),
      fault: fc.constantFrom(...Array(5).fill('none'), 'deny', 'pre', 'body', 'block', 'post'),
    })
    const plans = fc.array(plan, { minLength: 1, maxLength: 14, size: 'max' })
    const abortAt = fc.option(fc.nat(50), { freq: 2 })
    await fc.assert(
      fc.asyncProperty(plans, fc.integer({ min: 1, max: 4 }), abortAt, async (plans, limit, abortAt) => {
        const observed = await play(EXECUTORS[executor], plans, limit, abortAt)
        expect(violations(plans, limit, observed)).toEqual([])
      }),
      { seed: 20, numRuns: 150 },
    )
  })
})

/** Runs the plans, and traces each stage as `+stage` and `-stage`. Time is turns of the event loop, so it repeats. */
async function play(submit, plans, limit, abortAt) {
  const controller = new AbortController()
  const trace = []
  const mark = (what, id) => {
    if (trace.push({ what, id }) - 1 !== abortAt) return
    trace.push({ what: 'abort' })
    controller.abort()
  }
  async function stage(name, id) {
    mark(`+${name}`, id)
    for (let turn = 0; turn < plans[id].delays[name]; turn++) await settle()
    mark(`-${name}`, id)
    if (plans[id].fault === name) throw new Error(`${name} failed`)
  }
  const execute = ({ id }) => stage('body', id).then(() => id)
  const mounted = await mountPtc({ tools: toolsWith(execute), maxParallelSubCalls: limit })
  const { ctx } = mounted
  ctx.on('tools/pre-execute', async ({ arguments: { id } }, next) => {
    if (id !== undefined) await stage('pre', id)
    return plans[id]?.fault === 'deny' ? { kind: 'deny', reason: 'denied' } : next()
  })
  ctx.on('tools/post-execute', async ({ arguments: { id } }, _result, next) => {
    if (id === undefined) return next()
    await stage('post', id)
    if (plans[id].fault === 'block') return { kind: 'block', feedback: 'blocked' }
    return { kind: 'accept', additionalContexts: [note(`${id}`)] }
  })
  ctx.on('tools/ptc-dispatch-log', (entry, next) => stage('log', entry.arguments.id).then(next))
  ctx.on('tools/result', ({ arguments: { id } }) => id === undefined || mark('result', id))
  const calls = plans.map(({ name, safe }, id) => [name, { id, safe }])
  const outcome = await submit(mounted, calls, controller.signal)
  const length = trace.length
  await settle()
  return { ...outcome, trace, isQuiet: trace.length === length }
}

function violations(plans, limit, { trace, isQuiet, values, contexts, entries }) {
  const found = []
  const must = (holds, rule) => holds || found.push(rule)
  const isExclusive = (id) => plans[id].name === 'write' || (plans[id].name === 'maybe' && !plans[id].safe)
  const open = { pre: new Set(), body: new Set(), post: new Set(), log: new Set() }
  const begun = { pre: [], body: [], post: [], log: [] }
  const ended = []
  let endedBeforeAbort

  for (const { what, id } of trace) {
    const stage = what.slice(1)
    if (what === 'abort') endedBeforeAbort = ended.length
    if (what === 'result') must(ended.push(id) === id + 1, `${id} ends in order, once`)
    if (what.startsWith('-')) open[stage].delete(id)
    if (!what.startsWith('+')) continue
    must(id > (begun[stage].at(-1) ?? -1), `${stage} of ${id} begins in order, once`)
    must(open[stage].size < { pre: 1, body: limit, post: 1, log: Infinity }[stage], `${stage} of ${id} has room`)
    if (stage === 'body') must(endedBeforeAbort === undefined, `${id} does not run after the abort`)
    if (stage === 'pre') {
      const unended = [...plans.keys()].slice(ended.length, id)
      must(isExclusive(id) ? !unended.length : !unended.some(isExclusive), `${id} keeps clear of exclusive calls`)
    }
    open[stage].add(id)
    begun[stage].push(id)
  }

  must(isQuiet && Object.values(open).every(({ size }) => !size), 'everything is drained')
  must(entries.length >= begun.pre.length, 'every call that began is logged')
  const committed = plans.slice(0, endedBeforeAbort)
  plans.forEach(({ fault }, id) => {
    const isStopped = fault === 'deny' || fault === 'pre'
    const [ran, entry] = [begun.body.includes(id), entries[id]]
    must(values[id] === (fault === 'none' && id < committed.length ? id : undefined), `${id} has its own value`)
    if (entry) must(entry.isError === (values[id] === undefined), `the log agrees about ${id}`)
    if (isStopped) must(!ran && !begun.post.includes(id), `${id} skips its body and post-execute`)
    else if (id < committed.length) must(ran && begun.post.includes(id), `${id} runs and is reviewed`)
    else if (entry) must(entry.error?.code === (ran ? 'ABORTED' : 'ABORTED_BEFORE_DISPATCH'), `${id} says if it ran`)
  })
  const accepted = committed.flatMap(({ fault }, id) => (fault === 'none' || fault === 'body' ? [note(`${id}`)] : []))
  must(JSON.stringify(contexts) === JSON.stringify(accepted), 'contexts come in call order')
  return found
}

describe('the limit on overlapping calls', () => {
  it.each([0, -1, 1.5])('cannot be %d', async (maxParallelSubCalls) => {
    const { ctx } = await mountPtc()
    expect(() => new PtcExecutor(ctx, { maxParallelSubCalls })).toThrow('maxParallelSubCalls')
    expect(() => ToolRegistry.Config.parse({ maxParallelSubCalls })).toThrow('maxParallelSubCalls')
  })

  it('also bounds unwritten log entries, for which a program does not wait', async () => {
    const read = tool('read')
    const { ctx, run, agent } = await mountPtc({ tools: [read], ptc: { maxParallelSubCalls: 1 } })
    const log = Promise.withResolvers()
    ctx.on('tools/ptc-dispatch-log', (_entry, next) => log.promise.then(next))
    const { value } = await run(async (tools) => {
      const values = [await tools.read({ n: 1 }), await tools.read({ n: 2 })]
      const third = caught(tools.read({ n: 3 }))
      await settle()
      const held = { started: read.execute.mock.calls.length, written: logged(agent, 'tool/ptc-dispatch').length }
      log.resolve()
      return { held, values: [...values, await third] }
    })
    expect(value.result).toEqual({ held: { started: 2, written: 0 }, values: [{ n: 1 }, { n: 2 }, { n: 3 }] })
    expect(logged(agent, 'tool/ptc-dispatch').map((entry) => entry.arguments.n)).toEqual([1, 2, 3])
  })

  it('bounds them for calls that were made together too', async () => {
    const read = tool('read')
    const { ctx, run } = await mountPtc({ tools: [read], ptc: { maxParallelSubCalls: 1 } })
    const log = Promise.withResolvers()
    ctx.on('tools/ptc-dispatch-log', (_entry, next) => log.promise.then(next))
    const result = run((tools) => Promise.all([1, 2, 3, 4].map((n) => tools.read({ n }))))
    await settle()
    const started = read.execute.mock.calls.length
    log.resolve()
    expect([started, (await result).value.result.length]).toEqual([2, 4])
  })
})
