import { describe, expect, it, vi } from 'vitest'
import { codeOf, logged, mountNative, note, text, tool, toolCall, write } from './harness.ts'

const untilAbort = (_, { signal }) =>
  new Promise((_resolve, reject) => signal.addEventListener('abort', () => reject(signal.reason)))

it('takes a call through pre-execute, execute, its body, post-execute and the observers', async () => {
  const stages = []
  const { ctx, call } = await mountNative({ tools: [tool('read', { execute: () => stages.push('body') })] })
  for (const name of ['tools/post-execute', 'tools/execute', 'tools/pre-execute']) {
    ctx.on(name, (...args) => stages.push(name) && args.at(-1)())
  }
  ctx.on('tools/result', () => JSON.parse('{'))
  ctx.on('tools/result', (exec, result) => stages.push(`${exec.name} gave ${result.value}`))
  expect((await call('read')).isError).toBe(false)
  expect(stages).toEqual(['tools/pre-execute', 'tools/execute', 'body', 'tools/post-execute', 'read gave 3'])
})

it('gives the message, name and code of what a tool throws', async () => {
  const execute = () => Promise.reject(Object.assign(new RangeError('too far'), { code: 'FAR' }))
  const { call } = await mountNative({ tools: [tool('go', { execute })] })
  const error = { message: 'too far', info: { name: 'RangeError', code: 'FAR' } }
  expect(await call('go')).toEqual({ isError: true, content: text('too far'), error })
})

it.each([
  [Object.assign(new Error('duplicate key'), { code: 11000 }), '11000'],
  [new DOMException('too slow', 'TimeoutError'), 'TOOL_FAILED'],
])('gives a numeric code as text, unless it is the legacy code of a DOMException', async (error, code) => {
  const { call } = await mountNative({ tools: [tool('go', { execute: () => Promise.reject(error) })] })
  expect(codeOf(await call('go'))).toBe(code)
})

it('gives a Map or a Set anywhere in a result as plain data, and leaves other results as they are', async () => {
  const plain = { empty: {}, at: new Date(0), hidden: { toJSON: () => null } }
  plain.hidden.parent = plain
  const values = [plain, { a: [{ b: new Set([new Map([['k', 1]])]) }] }, { toJSON: () => [new Set([1])] }]
  const { call } = await mountNative({ tools: [tool('give', { execute: () => values.shift() })] })
  expect((await call('give')).value).toBe(plain)
  expect((await call('give')).value).toEqual({ a: [{ b: [{ k: 1 }] }] })
  expect((await call('give')).value).toEqual([[1]])
})

describe('an execute listener', () => {
  it.each(['own', 'caller'])('may swap the signal, and the %s abort reaches the tool', async (who) => {
    const controllers = { own: new AbortController(), caller: new AbortController() }
    const wait = tool('wait', { execute: untilAbort })
    const { ctx, call } = await mountNative({ tools: [wait] })
    ctx.on('tools/execute', (exec, next) => {
      exec.signal = controllers.own.signal
      return next()
    })
    const result = call('wait', {}, { signal: controllers.caller.signal })
    await vi.waitFor(() => expect(wait.execute).toHaveBeenCalled())
    controllers[who].abort(who)
    expect((await result).isError).toBe(true)
    expect(wait.execute.mock.calls[0][1].signal.reason).toBe(who)
  })

  it('may answer in place of the tool, and its answer meets the output schema too', async () => {
    const count = tool('count', { output: { schema: { type: 'number' } } })
    const { ctx, call } = await mountNative({ tools: [count] })
    ctx.on('tools/execute', (exec) => ({ isError: false, content: text('cached'), value: exec.arguments.cached }))
    expect((await call('count', { cached: 1 })).value).toBe(1)
    expect(codeOf(await call('count', { cached: 'one' }))).toBe('INVALID_OUTPUT')
    expect(count.execute).not.toHaveBeenCalled()
  })
})

describe('a post-execute listener', () => {
  it('may replace the content and add contexts, and leaves the value', async () => {
    const execute = (_, context) => context.addContext(note('from the tool')) ?? 'whole'
    const { ctx, call } = await mountNative({ tools: [tool('read', { execute })] })
    ctx.on('tools/post-execute', () => ({ kind: 'accept', content: text('part'), additionalContexts: [note('more')] }))
    const additionalContexts = [note('from the tool'), note('more')]
    expect(await call('read')).toEqual({ isError: false, value: 'whole', content: text('part'), additionalContexts })
  })

  it.each([
    ['blocks', () => ({ kind: 'block', feedback: 'withheld' })],
    ['blocks with content', () => ({ kind: 'block', feedback: text('withheld') })],
    ['throws', () => Promise.reject(new Error('withheld'))],
  ])('keeps the result from everyone if it %s', async (_, listener) => {
    const { ctx, call, createAgent } = await mountNative({ tools: [tool('read', { execute: () => 'secret' })] })
    ctx.on('tools/post-execute', listener)
    const agent = createAgent()
    const result = await call('read', {}, { agent })
    expect(result).toMatchObject({ isError: true, content: text('withheld') })
    expect(JSON.stringify([result, agent.session.snapshotEvents()])).not.toContain('secret')
  })

  const masked = (content, word) => text(content[0].text.replace(word, '*'))
  const STYLES = {
    'without next': (word) => (_, result) => ({ kind: 'accept', content: masked(result.content, word) }),
    'from the result':
      (word) =>
      async (_, { content }, next) => ({ ...(await next()), content: masked(content, word) }),
    'from the decision': (word) => async (_, result, next) => {
      const decision = await next()
      return { ...decision, content: masked(decision.content ?? result.content, word) }
    },
  }
  const PAIRS = Object.keys(STYLES).flatMap((first) => Object.keys(STYLES).map((second) => [first, second]))

  it.each(PAIRS)('that masks %s keeps the mask of one that masks %s', async (first, second) => {
    const { ctx, call } = await mountNative({ tools: [tool('read', { execute: () => 'card and mail' })] })
    ctx.on('tools/post-execute', STYLES[first]('card'))
    ctx.on('tools/post-execute', STYLES[second]('mail'))
    expect((await call('read')).content).toEqual(text('* and *'))
  })

  const without = (value, word) => (value.includes(word) ? value.replace(word, '*') : undefined)
  const VALUE_STYLES = {
    'the value without next': (word) => (_, result, next) => {
      const value = without(result.value, word)
      return value ? { kind: 'accept', value } : next()
    },
    'the value from the result':
      (word) =>
      async (_, { value }, next) => ({ ...(await next()), value: value.replace(word, '*') }),
    'the value from the decision': (word) => async (_, result, next) => {
      const decision = await next()
      return { ...decision, value: (decision.value ?? result.value).replace(word, '*') }
    },
  }
  const ALL = { ...STYLES, ...VALUE_STYLES }

  it('keeps the masks of all others, whichever way each is written', async () => {
    const { ctx, call } = await mountNative({ tools: [tool('read', { execute: () => 'card mail pin' })] })
    const names = Object.keys(ALL)
    for (const styles of names.flatMap((a) => names.flatMap((b) => names.map((c) => [a, b, c])))) {
      const words = ['card', 'mail', 'pin']
      const stops = styles.map((style, index) => ctx.on('tools/post-execute', ALL[style](words[index])))
      const value = words.map((word, index) => (styles[index] in VALUE_STYLES ? '*' : word)).join(' ')
      expect({ styles, ...(await call('read')) }).toEqual({ styles, isError: false, value, content: text('* * *') })
      for (const stop of stops) stop()
    }
  })

  const MASKS = {
    'in place, before next': (_, { value }, next) => ((value.card = '*'), next()),
    'in place, after next': (_, { value }, next) => next().finally(() => (value.card = '*')),
    'in place, and returned': (_, { value }) => ({ kind: 'accept', value: Object.assign(value, { card: '*' }) }),
    'over the result': (_, result) => ({ ...result, kind: 'accept', value: { ...result.value, card: '*' } }),
    'over the decision': async (_, { value }, next) => ({ ...(await next()), value: { ...value, card: '*' } }),
  }
  const quote = ({ value }) => note(`Has ${value.card}`)
  const OTHERS = {
    'a value': [(_, { value }) => ({ kind: 'accept', value: { ...value, mail: '*' } }), { mail: '*' }],
    'a message': [(_, result) => ({ kind: 'accept', additionalContexts: [quote(result)] })],
    'a message after next': [async (_, result, next) => ({ ...(await next()), additionalContexts: [quote(result)] })],
  }

  it.each(Object.keys(MASKS))("that masks %s hides the old value, and leaves the app's object alone", async (mask) => {
    const row = { card: '4242', mail: 'a@b' }
    const { ctx, call } = await mountNative({ tools: [tool('read', { execute: () => row })] })
    for (const [other, changes] of Object.values(OTHERS)) {
      for (const order of [
        [MASKS[mask], other],
        [other, MASKS[mask]],
      ]) {
        const stops = order.map((listener) => ctx.on('tools/post-execute', listener))
        const value = { card: '*', mail: 'a@b', ...changes }
        const messages = !changes && { additionalContexts: [note('Has *')] }
        expect(await call('read')).toEqual({ isError: false, value, content: text(JSON.stringify(value)), ...messages })
        for (const stop of stops) stop()
      }
    }
    expect(row.card).toBe('4242')
  })

  it('that replaces the value leaves nothing that was made from the old one', async () => {
    const read = tool('read', {
      output: { render: (_, { card }) => `Card ${card.trim()}`, presentationMeta: (_, value) => value },
      execute(_, context) {
        context.addContent(text('4242')[0])
        context.addContext(note('4242'))
        return { card: '4242' }
      },
    })
    const { ctx, call } = await mountNative({ tools: [read] })
    ctx.on('tools/post-execute', ({ arguments: { value } }) => ({ kind: 'accept', value }))
    const value = { card: '*' }
    expect(await call('read', { value })).toEqual({ isError: false, value, content: text('Card *'), meta: value })
    // Its `render` fails on these.
    expect(await call('read', { value: {} })).toEqual({ isError: false, value: {}, content: text('{}') })
    expect(await call('read', { value: null })).toEqual({ isError: false, value: null, content: text('null') })
  })

  it('that gives a value for a failure replaces its message and data, and keeps its code', async () => {
    const execute = () => Promise.reject(Object.assign(new Error('4242'), { code: 'DECLINED', data: '4242' }))
    const { ctx, call } = await mountNative({ tools: [tool('pay', { execute })] })
    ctx.on('tools/post-execute', () => ({ kind: 'accept', value: 'No.' }))
    const error = { message: 'No.', data: 'No.', info: { name: 'Error', code: 'DECLINED' } }
    expect(await call('pay')).toEqual({ isError: true, content: text('No.'), error })
  })

  it('cannot lift the block of another', async () => {
    const { ctx, call, createAgent } = await mountNative({ tools: [tool('read', { execute: () => 'secret' })] })
    const agent = createAgent()
    agent.ctx.on('tools/post-execute', () => ({ kind: 'accept', additionalContexts: [note('a hint')] }))
    ctx.on('tools/post-execute', () => ({ kind: 'block', feedback: 'withheld' }))
    expect((await call('read', {}, { agent })).value).toBeUndefined()
  })
})

describe('an abort', () => {
  it('cuts the call in flight, keeps back the rest, and logs a result for each in order', async () => {
    const wait = write('wait', { execute: untilAbort })
    const { execute, createAgent } = await mountNative({ tools: [wait], policy: { allow: ['*'] } })
    const [agent, controller] = [createAgent(), new AbortController()]
    const calls = [toolCall('wait', {}, 'one'), toolCall('wait', {}, 'two')]
    const pending = execute(calls, { agent, signal: controller.signal })
    await vi.waitFor(() => expect(wait.execute).toHaveBeenCalled())
    controller.abort()
    const results = await pending
    expect(results.map(codeOf)).toEqual(['ABORTED', 'ABORTED_BEFORE_DISPATCH'])
    expect(results[0].error.message).toContain('may have taken effect')
    expect(logged(agent, 'tool/result').map(({ callId }) => callId)).toEqual(['one', 'two'])
  })

  it('does not wait for good on a tool that ignores it', async () => {
    const controller = new AbortController()
    const { call } = await mountNative({
      tools: [tool('deaf', { execute: () => new Promise(() => controller.abort()) })],
    })
    expect(codeOf(await call('deaf', {}, { signal: controller.signal }))).toBe('ABORTED')
  })
})
