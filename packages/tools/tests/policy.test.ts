import { describe, expect, it, vi } from 'vitest'
import { z } from 'zod'
import { codeOf, logged, mountNative, tool, write } from './harness.ts'

/** `ruling` says what the gate does with a call, while an approver says yes to everything. */
async function setup(options) {
  const mounted = await mountNative({ tools: [tool('fs.read'), write('fs.write')], ...options })
  const { ctx, call } = mounted
  ctx.tools.register(write('own'), { trusted: true })
  const approver = vi.fn(async () => 'allowed-once')
  ctx.on('approval/request', approver)
  async function ruling(name, agent) {
    approver.mockClear()
    const result = await call(name, {}, { agent })
    if (result.isError) return codeOf(result) === 'DENIED' && !approver.mock.calls.length ? 'deny' : codeOf(result)
    return approver.mock.calls.length ? 'ask' : 'allow'
  }
  const rulings = async (agent) =>
    [await ruling('fs.read', agent), await ruling('fs.write', agent), await ruling('own', agent)].join(' ')
  return { ...mounted, approver, ruling, rulings }
}

describe('rules for a read, a write and a trusted write', () => {
  it.each([
    [{}, 'allow ask allow'],
    [{ allow: ['fs.write'] }, 'allow allow allow'],
    [{ allow: ['fs', 'write', 'fs.writ.'] }, 'allow ask allow'],
    [{ allow: ['*'], ask: ['*'] }, 'ask ask ask'],
    [{ allow: ['*'], ask: ['*'], deny: ['*'] }, 'deny deny deny'],
    [{ allow: ['fs.write'], deny: ['*.w*e'] }, 'allow deny allow'],
  ])('%j give: %s', async (policy, expected) => {
    expect(await (await setup({ policy })).rulings()).toBe(expected)
  })

  it('can be stricter in a scope, for its descendants alone', async () => {
    const { createAgent, rulings } = await setup({ policy: { allow: ['*'] } })
    const preset = createAgent()
    preset.ctx.tools.addPolicy({ ask: ['fs.read'], deny: ['own'] })
    expect(await rulings(createAgent(preset))).toBe('ask allow deny')
    expect(await rulings(createAgent())).toBe('allow allow allow')
  })

  it('cannot be looser in a scope', async () => {
    const { createAgent, rulings } = await setup({ policy: { ask: ['fs.read'], deny: ['own'] } })
    const agent = createAgent()
    agent.ctx.tools.addPolicy({ allow: ['*'] })
    expect(await rulings(agent)).toBe('ask ask deny')
  })

  it('keep a denied tool out of the prompt', async () => {
    const { declared } = await setup({ policy: { deny: ['fs.write'] } })
    expect(await declared()).toEqual(['fs.read', 'own'])
  })

  it('cannot be skipped by a listener that allows', async () => {
    const { ctx, rulings } = await setup({ policy: { deny: ['own'] } })
    ctx.on('tools/pre-execute', () => ({ kind: 'allow' }), { prepend: true })
    expect(await rulings()).toBe('allow ask deny')
  })

  it('hold even if they arrive while a person is asked', async () => {
    const { ctx, call, approver } = await setup()
    approver.mockImplementation(async () => ctx.tools.addPolicy({ deny: ['fs.write'] }) && 'allowed-once')
    expect(codeOf(await call('fs.write'))).toBe('DENIED')
  })
})

describe('pre-execute listeners', () => {
  it.each([
    ['allow', 'ask', 'ask'],
    ['ask', 'allow', 'ask'],
    ['allow', 'deny', 'deny'],
    ['ask', 'deny', 'deny'],
    ['deny', 'allow', 'deny'],
    ['ask', 'cancel', 'ABORTED_BEFORE_DISPATCH'],
  ])("give, for a scope's %s and the deployment's %s, the stricter", async (inner, outer, expected) => {
    const { ctx, createAgent, ruling } = await setup()
    const agent = createAgent()
    agent.ctx.on('tools/pre-execute', () => ({ kind: inner, reason: 'inner' }))
    ctx.on('tools/pre-execute', () => ({ kind: outer, reason: 'outer' }))
    expect(await ruling('fs.read', agent)).toBe(expected)
  })

  it('cannot overrule a denial that they have seen', async () => {
    const { ctx, ruling } = await setup()
    ctx.on('tools/pre-execute', async (_exec, next) => {
      Reflect.set(await next(), 'kind', 'allow')
      return { kind: 'allow' }
    })
    ctx.on('tools/pre-execute', () => ({ kind: 'deny', reason: 'no' }))
    expect(await ruling('fs.read')).toBe('deny')
  })

  it('fail the call if they give no decision', async () => {
    const { ctx, call } = await setup()
    ctx.on('tools/pre-execute', () => {})
    expect((await call('fs.read')).error.message).toContain('must return')
  })
})

describe('approval', () => {
  it.each(['allowed-once', 'rejected', 'cancelled', 'unavailable'])('proceeds only if allowed: %s', async (outcome) => {
    const remove = write('remove')
    const { call, createAgent, approver } = await setup({ tools: [remove] })
    const agent = createAgent()
    approver.mockResolvedValue(outcome)
    expect((await call('remove', {}, { agent })).isError).toBe(outcome !== 'allowed-once')
    expect(remove.execute).toHaveBeenCalledTimes(outcome === 'allowed-once' ? 1 : 0)
    expect(logged(agent, 'approval/decided')).toMatchObject([{ outcome }])
  })

  it('holds for one call', async () => {
    const { ruling } = await setup()
    expect([await ruling('fs.write'), await ruling('fs.write')]).toEqual(['ask', 'ask'])
  })

  it('is refused when there is no approval service', async () => {
    expect(await (await setup({ approval: false })).rulings()).toBe('allow deny allow')
  })

  it("is cancelled by the caller's abort", async () => {
    const remove = write('remove')
    const { call, createAgent, approver } = await setup({ tools: [remove] })
    const [agent, controller] = [createAgent(), new AbortController()]
    approver.mockImplementation(() => new Promise(() => controller.abort()))
    expect(codeOf(await call('remove', {}, { agent, signal: controller.signal }))).toBe('ABORTED_BEFORE_DISPATCH')
    expect(logged(agent, 'approval/decided')).toMatchObject([{ outcome: 'cancelled' }])
    expect(remove.execute).not.toHaveBeenCalled()
  })

  it.each([
    ['as they were sent', { type: 'object' }],
    ['with the defaults of their schema', z.object({ path: z.string(), recursive: z.boolean().default(true) })],
  ])('shows the arguments that the tool gets, %s', async (_, parameters) => {
    const { call, approver } = await setup({ tools: [write('remove', { parameters })] })
    const { value } = await call('remove', { path: 'a' })
    expect(approver.mock.calls[0][0].name).toBe('remove')
    expect(approver.mock.calls[0][0].arguments).toEqual(value)
  })

  it('is not asked for invalid arguments', async () => {
    const { call, approver } = await setup({ tools: [write('remove', { parameters: z.object({ path: z.string() }) })] })
    expect(codeOf(await call('remove'))).toBe('INVALID_ARGS')
    expect(approver).not.toHaveBeenCalled()
  })
})
