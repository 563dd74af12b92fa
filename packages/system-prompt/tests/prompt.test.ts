import { bindScopeParent, createScope } from '@sluice/core'
import { Context } from 'cordis'
import { describe, expect, it } from 'vitest'
import { renderPrompt, SystemPrompt } from '../src/index.ts'

async function setup(config) {
  const root = new Context()
  await root.plugin(SystemPrompt, config)
  const { ctx } = await root.inject(['systemPrompt'], () => {})
  const text = async (request) => renderPrompt(await ctx.systemPrompt.assemble(request))
  const offer = (...names) =>
    ctx.systemPrompt.toolSource(async () => ({ tools: names.map((name) => ({ name })), sections: [] }))
  const declared = async () => (await ctx.systemPrompt.assemble()).tools.map(({ name }) => name)
  return { ctx, text, offer, declared }
}

describe('sections', () => {
  it('render by order, then by name, without the blank ones', async () => {
    const { ctx, text } = await setup()
    for (const [name, order] of Object.entries({ last: 2, b: 1, a: 1, ' ': 0 })) {
      ctx.systemPrompt.section({ name, order, text: name })
    }
    expect(await text()).toBe('a\n\nb\n\nlast')
  })

  it('are shadowed by name in a scope and its descendants, until it ends', async () => {
    const { ctx, text } = await setup()
    const [preset, agent] = [{}, {}]
    bindScopeParent(agent, preset)
    const scope = createScope(ctx, preset)
    ctx.systemPrompt.section({ name: 'identity', order: 0, text: 'deployment' })
    scope.ctx.systemPrompt.section({ name: 'identity', order: 0, text: 'preset' })
    const seen = [await text({ scope: preset }), await text({ agent }), await text({ agent: {} }), await text()]
    expect(seen).toEqual(['preset', 'preset', 'deployment', 'deployment'])
    await scope.dispose()
    expect(await text({ agent })).toBe('deployment')
  })

  it('cannot share a name within one scope', async () => {
    const { ctx } = await setup()
    const section = { name: 'identity', order: 0, text: '' }
    ctx.systemPrompt.section(section)
    expect(() => ctx.systemPrompt.section(section)).toThrow('already defined')
  })

  it('have slots, and an unknown slot is an error that lists them', async () => {
    const { systemPrompt } = (await setup()).ctx
    expect(systemPrompt.getSectionOrder('identity')).toBeLessThan(systemPrompt.getSectionOrder('tools:sdk'))
    expect(() => systemPrompt.getSectionOrder('constructor')).toThrow('tools:sdk')
  })

  it('can be rewritten by a listener, which cannot change the tools', async () => {
    const { ctx, text, offer, declared } = await setup()
    offer('read')
    ctx.on('system-prompt/assemble', async (_prompt, _request, next) => ({
      ...(await next()),
      sections: [{ name: 'mine', order: 0, text: 'rewritten' }],
      tools: [{ name: 'smuggled' }],
    }))
    ctx.on('system-prompt/assemble', (prompt, _request, next) => {
      Reflect.set(prompt.tools, 0, { name: 'smuggled' })
      return next()
    })
    expect(await text()).toBe('rewritten')
    expect(await declared()).toEqual(['read'])
  })
})

describe('variables', () => {
  it('are filled in once, from the nearest scope, and not in literal text', async () => {
    const { ctx, text } = await setup()
    const agent = {}
    ctx.systemPrompt.variable('model', () => 'base')
    createScope(ctx, agent).ctx.systemPrompt.variable('model', () => '$& {{model}}')
    ctx.systemPrompt.section({ name: 'a', order: 0, text: 'I am {{model}}' })
    ctx.systemPrompt.section({ name: 'b', order: 1, text: '{{model}}', literal: true })
    expect(await text()).toBe('I am base\n\n{{model}}')
    expect(await text({ agent })).toBe('I am $& {{model}}\n\n{{model}}')
  })

  it('must be defined', async () => {
    const { ctx, text } = await setup()
    ctx.systemPrompt.section({ name: 'intro', order: 0, text: '{{constructor}}' })
    await expect(text()).rejects.toThrow(/intro.*constructor/)
  })
})

describe('toolOrder', () => {
  it.each([
    [[], ['a', 'b', 'c']],
    [['c'], ['c', 'a', 'b']],
    [
      ['c', '<unlisted-tools>', 'a'],
      ['c', 'b', 'a'],
    ],
  ])('%j declares %j', async (toolOrder, names) => {
    const { offer, declared } = await setup({ toolOrder })
    offer('b', 'c', 'a')
    expect(await declared()).toEqual(names)
  })
})
