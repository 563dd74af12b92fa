import { stringifyJson } from '@sluice/core/internal'
import { describe, expect, it, vi } from 'vitest'
import { z } from 'zod'
import {
  caught,
  codeOf,
  logged,
  mountPtc,
  nested,
  note,
  program,
  said,
  text,
  tool,
  toolCall,
  write,
} from './harness.ts'

const IMAGE = { type: 'image', data: 'AAAA', mimeType: 'image/png' }
const fails = tool('fails', { execute: () => Promise.reject(Object.assign(new Error('no luck'), { code: 'LUCK' })) })

/** Listens to a waterfall for the calls of a program, and not for `run_code` itself. */
const onSubCall = (ctx, event, listener) =>
  ctx.on(event, (exec, ...rest) => (exec.parent ? listener(exec, ...rest) : rest.at(-1)()))

describe('bindings', () => {
  it('have no prototype and no run_code, so a tool may be named __proto__', async () => {
    const { run, runtime } = await mountPtc({ tools: [tool('__proto__')] })
    expect((await run((tools) => Reflect.get(tools, '__proto__')({ n: 1 }))).value.result).toEqual({ n: 1 })
    const [binding] = runtime.run.mock.calls[0][0].bindings
    expect(binding).toMatchObject({ global: 'tools', errorClass: 'ToolCallError' })
    expect(Object.getPrototypeOf(binding.functions)).toBeNull()
    expect(Object.getOwnPropertyNames(binding.functions)).toEqual(['__proto__'])
  })

  it.each([
    ['fails', 'no luck'],
    ['denied', expect.stringContaining('denied by policy')],
  ])('reject with ToolCallError for the tool %s', async (toolName, message) => {
    const { run } = await mountPtc({ tools: [fails, tool('denied')], policy: { deny: ['denied'] } })
    let error
    await run(async (tools) => void (error = await caught(tools[toolName]({}))))
    expect(error).toMatchObject({ name: 'ToolCallError', toolName, message })
  })

  it('ask for each write, with its arguments, and never for run_code', async () => {
    const { ctx, run } = await mountPtc({ tools: [write('save')], policy: { ask: ['*'] } })
    const asked = []
    ctx.on('approval/request', async (request) => asked.push([request.name, request.arguments]) && 'allowed-once')
    await run((tools) => Promise.all([tools.save({ n: 1 }), tools.save({ n: 2 })]))
    expect(asked).toEqual([1, 2].map((n) => ['save', { n }]))
  })
})

describe('arguments', () => {
  it.each([
    ['undefined', undefined],
    ['an undefined field', { field: undefined }],
    ['a BigInt', { field: 1n }],
    ['a date', { field: new Date(0) }],
    ['a function', { field() {} }],
    ['NaN', { field: Number.NaN }],
    ['a getter that throws', Object.defineProperty({}, 'field', { enumerable: true, get: () => JSON.parse('{') })],
  ])('are refused before anything runs or is logged: %s', async (_, args) => {
    const echo = tool('echo')
    const { ctx, run, agent } = await mountPtc({ tools: [echo] })
    const listener = vi.fn()
    onSubCall(ctx, 'tools/pre-execute', listener)
    expect(said(await run((tools) => tools.echo(args)))).toContain('Invalid arguments for echo')
    expect([...echo.execute.mock.calls, ...listener.mock.calls]).toEqual([])
    expect([...logged(agent, 'tool/ptc-dispatch-start'), ...logged(agent, 'tool/ptc-dispatch')]).toEqual([])
  })

  describe.each([
    ['JSON Schema', { type: 'object' }],
    ['zod', z.object({ field: z.unknown() })],
  ])('of a tool with %s', (_, parameters) => {
    it('may lack a prototype, and nest 5,000 deep', async () => {
      const { run } = await mountPtc({ tools: [tool('echo', { parameters })] })
      const { value } = await run((tools) => tools.echo(Object.assign(Object.create(null), { field: nested(5000) })))
      expect(stringifyJson(value.result)).toBe(`{"field":${'['.repeat(5000)}${']'.repeat(5000)}}`)
    })

    it('are one frozen value for the tool and the log, which the program cannot change', async () => {
      const echo = tool('echo', { parameters })
      const { run, agent } = await mountPtc({ tools: [echo] })
      await run((tools) => {
        const args = { field: [1] }
        const value = tools.echo(args)
        args.field.push(2)
        return value
      })
      const [received] = echo.execute.mock.calls[0]
      expect(received).toEqual({ field: [1] })
      expect([received, received.field].every(Object.isFrozen)).toBe(true)
      expect(logged(agent, 'tool/ptc-dispatch-start')[0].arguments).toBe(received)
      expect(logged(agent, 'tool/ptc-dispatch')[0].arguments).toBe(received)
    })
  })
})

describe('the log', () => {
  it('has a start and an end for each call, numbered under its parent, and no schema', async () => {
    const long = 'x'.repeat(100_000)
    const output = { presentationMeta: () => ({ lines: 1 }) }
    const { run, agent } = await mountPtc({ tools: [tool('read', { execute: () => long, output }), fails] })
    await run(async (tools) => tools.fails({ after: (await tools.read({})).length }))
    const parents = { rootCallId: 'call', parentCallId: 'call' }
    const first = { ...parents, subCallId: 'call:ptc:1', name: 'read', arguments: {} }
    const second = { ...parents, subCallId: 'call:ptc:2', name: 'fails', arguments: { after: long.length } }
    const error = { name: 'Error', code: 'LUCK' }
    const events = agent.session.snapshotEvents().filter(({ type }) => type.startsWith('tool/ptc-dispatch'))
    expect(events).toMatchObject([
      { type: 'tool/ptc-dispatch-start', data: first },
      { type: 'tool/ptc-dispatch', data: { ...first, isError: false, content: text(long), meta: { lines: 1 } } },
      { type: 'tool/ptc-dispatch-start', data: second },
      { type: 'tool/ptc-dispatch', data: { ...second, isError: true, content: text('no luck'), error } },
    ])
    expect(events[1].data).not.toHaveProperty('error')
    expect(JSON.stringify(events)).not.toMatch(/schema|parameters|Does read/)
  })

  it.each(['the tool', 'an execute listener'])('keeps a detached, frozen copy of the meta from %s', async (source) => {
    const meta = { lines: [1] }
    const output = source === 'the tool' ? { presentationMeta: () => meta } : undefined
    const { ctx, run, agent } = await mountPtc({ tools: [tool('read', { output })] })
    if (!output) onSubCall(ctx, 'tools/execute', async (_exec, next) => ({ ...(await next()), meta }))
    await run((tools) => tools.read({}))
    meta.lines.push(2)
    const [entry] = logged(agent, 'tool/ptc-dispatch')
    expect(entry.meta).toEqual({ lines: [1] })
    expect([entry.meta, entry.meta.lines].every(Object.isFrozen)).toBe(true)
  })

  it('gives the model no message for the calls of a program', async () => {
    const { execute, agent } = await mountPtc({ tools: [tool('read', { execute: () => 'inner' })] })
    const args = program(async (tools) => (await tools.read({})).length)
    const calls = [toolCall('run_code', args)]
    agent.session.append('assistant/message', { role: 'assistant', content: calls })
    await execute(calls, { agent })
    expect(agent.session.deriveMessages()).toMatchObject([{ role: 'assistant' }, { role: 'tool', content: text('5') }])
  })

  it('is not written without an agent, and calls still work', async () => {
    const { ctx, run } = await mountPtc({ tools: [tool('echo')] })
    const listener = vi.fn()
    ctx.on('session/event', listener)
    expect((await run((tools) => tools.echo({ n: 1 }), { agent: undefined })).value.result).toEqual({ n: 1 })
    expect(listener).not.toHaveBeenCalled()
  })

  it.each([
    ['replaces it', () => text('[redacted]'), '[redacted]'],
    ['spoils it and throws', (entry) => JSON.parse((entry.content[0].text = '{')), 'secret'],
  ])("leaves the program's value alone when a listener %s", async (_, listener, expected) => {
    const { ctx, run, agent } = await mountPtc({ tools: [tool('read', { execute: () => 'secret' })] })
    ctx.on('tools/ptc-dispatch-log', listener)
    expect((await run((tools) => tools.read({}))).value.result).toBe('secret')
    expect(logged(agent, 'tool/ptc-dispatch')).toMatchObject([{ content: text(expected) }])
  })
})

describe('a call that pre-execute stops', () => {
  const info = { name: 'QuotaError', code: 'QUOTA' }

  it.each([
    ['by throwing', () => Promise.reject(Object.assign(new Error('broken'), info)), info],
    ['with a denial', () => ({ kind: 'deny', reason: 'over quota', info }), info],
    ['with cancel', () => ({ kind: 'cancel' }), { name: 'AbortError', code: 'ABORTED_BEFORE_DISPATCH' }],
  ])('%s is logged, skips its body and post-execute, and fails the program', async (_, listener, error) => {
    const read = tool('read')
    const { ctx, run, agent } = await mountPtc({ tools: [read] })
    const review = vi.fn()
    onSubCall(ctx, 'tools/pre-execute', listener)
    onSubCall(ctx, 'tools/post-execute', review)
    expect(codeOf(await run((tools) => tools.read({})))).toBe('CODE_RUN_FAILED')
    expect(logged(agent, 'tool/ptc-dispatch').map((entry) => entry.error)).toEqual([error])
    expect([...read.execute.mock.calls, ...review.mock.calls]).toEqual([])
  })
})

it('gives observers of a call an opaque token for its parent', async () => {
  const { ctx, run } = await mountPtc({ tools: [tool('read')] })
  const seen = []
  ctx.on('tools/result', (exec) => seen.push(exec))
  await run((tools) => tools.read({}))
  const [inner, outer] = seen
  expect(inner.parent).toBeTypeOf('symbol')
  expect(inner.parent).toBe(outer.token)
  expect(outer.parent).toBeUndefined()
})

describe('what calls add to the outer result', () => {
  const shoot = tool('shoot', { execute: (_, context) => context.addContent(IMAGE) })
  const finish = tool('finish', { execute: ({ fail }, context) => context.concludeTurn() ?? (fail && JSON.parse('{')) })

  it('is their contexts and images, in order, even if the program then fails', async () => {
    const hint = tool('hint', { execute: ({ word }, context) => context.addContext(note(word)) })
    const { run } = await mountPtc({ tools: [hint, shoot, fails] })
    const result = await run(async (tools) => {
      await Promise.all([tools.hint({ word: 'one' }), tools.shoot({}), tools.hint({ word: 'two' })])
      await tools.fails({})
    })
    const image = { role: 'user', source: 'ptc-mode', content: expect.arrayContaining([IMAGE]) }
    expect(result).toMatchObject({ isError: true, additionalContexts: [note('one'), image, note('two')] })
  })

  it('is no image that post-execute removed', async () => {
    const { ctx, run } = await mountPtc({ tools: [shoot] })
    onSubCall(ctx, 'tools/post-execute', () => ({ kind: 'accept', content: text('no pictures') }))
    expect((await run((tools) => tools.shoot({}))).additionalContexts).toBeUndefined()
  })

  it('is the end of the turn, only if the call and the program both succeed', async () => {
    const { ctx, run } = await mountPtc({ tools: [finish, fails] })
    expect((await run((tools) => tools.finish({}))).concludesTurn).toBe(true)
    expect((await run((tools) => tools.finish({}).then(() => tools.fails({})))).concludesTurn).toBeUndefined()
    const survived = [await run((tools) => tools.finish({ fail: true }).catch(() => 1))]
    onSubCall(ctx, 'tools/post-execute', () => ({ kind: 'block', feedback: 'not yet' }))
    survived.push(await run((tools) => tools.finish({}).catch(() => 1)))
    for (const { value, concludesTurn } of survived) expect([value.result, concludesTurn]).toEqual([1, undefined])
  })
})
