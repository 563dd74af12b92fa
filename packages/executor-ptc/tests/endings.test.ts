import { describe, expect, it, vi } from 'vitest'
import { CodeRunFailedError } from '../src/index.ts'
import { caught, codeOf, logged, mountPtc, said, settle, tool, untilAbort, write } from './harness.ts'

describe('a run that fails', () => {
  it.each(['exception', 'timeout', 'abort', 'memory-limit', 'output-limit', 'worker-exit'])(
    'gives the kind %s, its message and the logs so far',
    async (kind) => {
      const { runScript } = await mountPtc()
      const result = await runScript(() => ({ logs: ['so far'], error: { kind, message: 'the cause' } }))
      expect(result.isError).toBe(true)
      expect(result.error.info).toEqual({ name: new CodeRunFailedError('').name, code: 'CODE_RUN_FAILED' })
      expect(said(result)).toMatch(new RegExp(`${kind}.*the cause[^]*so far`))
    },
  )

  it('names the writes that already ran, even if it is the runtime that threw', async () => {
    const { runScript } = await mountPtc({ tools: [write('pay')] })
    const result = await runScript((tools) => tools.pay({ cents: 5 }).then(() => Promise.reject(new Error('broken'))))
    expect(said(result)).toMatch(/broken[^]*pay \{"cents":5\}/)
  })
})

describe.each([
  ['returns', () => ({ value: 1 })],
  ['fails', () => ({ error: { kind: 'timeout', message: 'too slow' } })],
  ['throws', () => Promise.reject(new Error('broken'))],
])('when the runtime %s', (how, end) => {
  it('aborts and drains the calls in flight, logs them as aborted, and abandons the rest unlogged', async () => {
    let isDrained = false
    const slow = tool('slow', {
      execute: (_, { signal }) =>
        untilAbort(signal)
          .then(settle)
          .then(() => (isDrained = true)),
    })
    const queued = write('queued')
    const { ctx, runScript, agent } = await mountPtc({ tools: [slow, tool('quick'), queued] })
    ctx.on('tools/ptc-dispatch-log', (_entry, next) => settle().then(next))
    let calls
    const result = await runScript(async (tools) => {
      calls = [tools.slow({}), tools.quick({}), tools.queued({})].map(caught)
      await settle()
      return end()
    })
    expect([result.isError, isDrained]).toEqual([how !== 'returns', true])
    expect(logged(agent, 'tool/ptc-dispatch-start').map(({ name }) => name)).toEqual(['slow', 'quick'])
    expect(logged(agent, 'tool/ptc-dispatch').map(({ error }) => error.code)).toEqual(['ABORTED', 'ABORTED'])
    expect((await calls[2]).message).toContain('abandoned')
    expect(queued.execute).not.toHaveBeenCalled()
  })
})

describe('after its run', () => {
  it('a binding is refused', async () => {
    const read = tool('read')
    const { run, runtime } = await mountPtc({ tools: [read] })
    await run(() => 1)
    await expect(runtime.run.mock.calls[0][0].bindings[0].functions.read({})).rejects.toThrow('abandoned')
    expect(read.execute).not.toHaveBeenCalled()
  })

  it('an open question is cancelled, and a late yes runs nothing', async () => {
    const save = write('save')
    const { ctx, run, agent } = await mountPtc({ tools: [save], policy: {} })
    const answer = Promise.withResolvers()
    ctx.on('approval/request', () => answer.promise)
    await run((tools) => caught(tools.save({})) && settle())
    answer.resolve('allowed-once')
    await settle()
    expect(logged(agent, 'approval/decided')).toMatchObject([{ outcome: 'cancelled' }])
    expect(save.execute).not.toHaveBeenCalled()
  })

  it('a write that ignores its abort is logged once, and the model is told to check it', async () => {
    const late = Promise.withResolvers()
    const { run, agent } = await mountPtc({ tools: [write('pay', { execute: () => late.promise })] })
    const result = await run((tools) => caught(tools.pay({ cents: 5 })) && settle())
    late.resolve('paid')
    await settle()
    expect(said(result)).toMatch(/pay \{"cents":5\}.*may have happened/)
    expect(logged(agent, 'tool/ptc-dispatch')).toMatchObject([{ error: { code: 'ABORTED' } }])
  })
})

describe('an abort', () => {
  it('never reaches the runtime if it came first', async () => {
    const { run, runtime } = await mountPtc()
    expect(codeOf(await run(() => 1, { signal: AbortSignal.abort() }))).toBe('ABORTED_BEFORE_DISPATCH')
    expect(runtime.run).not.toHaveBeenCalled()
  })

  it('reaches the runtime and the call in flight with its reason, and refuses later calls', async () => {
    const controller = new AbortController()
    const [wait, later] = [tool('wait', { execute: (_, { signal }) => untilAbort(signal) }), tool('later')]
    const { runScript, runtime, agent } = await mountPtc({ tools: [wait, later] })
    const script = async (tools) => {
      await caught(tools.wait({}))
      await caught(tools.later({}))
      return { error: { kind: 'abort', message: 'stopped' } }
    }
    const result = runScript(script, { signal: controller.signal })
    await vi.waitFor(() => expect(wait.execute).toHaveBeenCalled())
    controller.abort('enough')
    expect(codeOf(await result)).toBe('ABORTED')
    expect(runtime.run.mock.calls[0][0].signal.reason).toBe('enough')
    expect(wait.execute.mock.calls[0][1].signal.reason).toBe('enough')
    expect(logged(agent, 'tool/ptc-dispatch')).toMatchObject([{ name: 'wait', error: { code: 'ABORTED' } }])
    expect(later.execute).not.toHaveBeenCalled()
  })

  it.each([
    ['ABORTED', 'returns a value', () => ({ value: 1 })],
    ['ABORTED', "reports a refused call's exception", () => ({ error: { kind: 'exception', message: 'abandoned' } })],
    ['ABORTED', 'throws its reason', (signal) => signal.throwIfAborted()],
    ['CODE_RUN_FAILED', 'reports a timeout', () => ({ error: { kind: 'timeout', message: 'too slow' } })],
    ['CODE_RUN_FAILED', 'reports a dead worker', () => ({ error: { kind: 'worker-exit', message: 'gone' } })],
  ])('gives %s if the runtime then %s', async (code, _, end) => {
    const controller = new AbortController()
    const { runScript } = await mountPtc()
    const result = await runScript((_tools, { signal }) => controller.abort() ?? end(signal), {
      signal: controller.signal,
    })
    expect(codeOf(result)).toBe(code)
  })
})
