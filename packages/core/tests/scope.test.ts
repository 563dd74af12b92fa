import { Context } from 'cordis'
import { describe, expect, it, vi } from 'vitest'
import { bindScopeParent, createScope, scopeOf } from '../src/index.ts'
import { inheritProviders, Providers, ScopedEvents, ScopeMap, scopeChain, waterfall } from '../src/internal.ts'

const keys = () => [{ id: 'preset' }, { id: 'agent' }, { id: 'sibling' }]

describe('a scope', () => {
  it('has the scope that it was opened in as its parent, and the deployment last', () => {
    const [preset, agent] = keys()
    const { ctx } = createScope(createScope(new Context(), preset).ctx, agent)
    expect(scopeOf(ctx)).toBe(agent)
    expect(scopeChain(agent)).toEqual([agent, preset, undefined])
  })

  it('keeps a parent that was bound beforehand', () => {
    const [preset, agent, sibling] = keys()
    bindScopeParent(agent, preset)
    createScope(createScope(new Context(), sibling).ctx, agent)
    expect(scopeChain(agent)).toEqual([agent, preset, undefined])
  })

  it('cannot be its own ancestor', () => {
    const [preset, agent] = keys()
    bindScopeParent(agent, preset)
    expect(() => bindScopeParent(preset, agent)).toThrow('ancestor')
    expect(() => bindScopeParent(agent, agent)).toThrow('ancestor')
  })

  it('owns the plugins that are mounted through it', async () => {
    const [preset] = keys()
    const seen = []
    await createScope(new Context(), preset).ctx.plugin((ctx) => void seen.push(scopeOf(ctx)))
    expect(seen).toEqual([preset])
  })

  it('cleans up once, and makes every dispose wait for that', async () => {
    const scope = createScope(new Context(), {})
    const cleaned = []
    scope.ctx.effect(
      () => async () => void cleaned.push(await new Promise((resolve) => setTimeout(resolve, 5, 'done'))),
    )
    void scope.dispose()
    await scope.dispose()
    expect(cleaned).toEqual(['done'])
  })

  it('sees its own values first, then those of its ancestors, and never those of a sibling', () => {
    const [preset, agent, sibling] = keys()
    for (const child of [agent, sibling]) bindScopeParent(child, preset)
    const values = new ScopeMap(() => [])
    for (const key of [undefined, preset, agent, sibling]) values.own(key).push(key?.id ?? 'deployment')
    expect(values.visible(agent).flat()).toEqual(['agent', 'preset', 'deployment'])
    expect(values.visible(undefined).flat()).toEqual(['deployment'])
  })
})

describe('providers', () => {
  function scopes(options) {
    const ctx = new Context()
    const [preset, agent, sibling] = keys()
    bindScopeParent(agent, preset)
    const providers = new Providers(ctx, 'engine', options)
    providers.add(ctx, 'deployed')
    const remove = providers.add(createScope(ctx, preset).ctx, 'chosen')
    return { preset, remove, seen: () => [agent, sibling, undefined].map((key) => providers.nearest(key)) }
  }

  it('give a scope the nearest one, and none in place of one that was unloaded until it inherits again', () => {
    const { preset, remove, seen } = scopes()
    inheritProviders(preset)
    expect(seen()).toEqual(['chosen', 'deployed', 'deployed'])
    remove()
    expect(seen()).toEqual([undefined, 'deployed', 'deployed'])
    inheritProviders(preset)
    expect(seen()).toEqual(['deployed', 'deployed', 'deployed'])
  })

  it('fall back at once if they are made to', () => {
    const { remove, seen } = scopes({ fallsBack: true })
    remove()
    expect(seen()).toEqual(['deployed', 'deployed', 'deployed'])
  })

  it('belong to one deployment', () => {
    scopes()
    expect(new Providers(new Context(), 'engine').nearest(undefined)).toBeUndefined()
  })
})

describe('scoped events', () => {
  it('reach the listeners of a scope and of its ancestors, until those are disposed', async () => {
    const ctx = new Context()
    const [preset, agent, sibling] = keys()
    bindScopeParent(agent, preset)
    const heard = []
    ctx.on('ping', () => heard.push('deployment'))
    const scopes = [preset, agent, sibling].map((key) => {
      const scope = createScope(ctx, key)
      scope.ctx.on('ping', () => heard.push(key.id))
      return scope
    })
    const events = new ScopedEvents(ctx)
    events.notify('ping', agent)
    expect(heard.splice(0)).toEqual(['deployment', 'preset', 'agent'])
    await scopes[0].dispose()
    events.notify('ping', agent)
    expect(heard).toEqual(['deployment', 'agent'])
  })

  it('go on past an observer that throws or rejects, and report it', async () => {
    const ctx = new Context()
    const events = new ScopedEvents(ctx)
    const warn = vi.spyOn(events, 'warn').mockImplementation(() => {})
    const last = vi.fn()
    ctx.on('ping', () => JSON.parse('{'))
    ctx.on('ping', () => Promise.reject(new Error('late')))
    ctx.on('ping', last)
    events.notify('ping', undefined, 7)
    expect(last).toHaveBeenCalledWith(7)
    await vi.waitFor(() => expect(warn).toHaveBeenCalledTimes(2))
  })
})

describe('a waterfall', () => {
  it('wraps the first listener outermost', async () => {
    const wrap = (mark) => async (text, next) => `${mark}${text}(${await next()})`
    expect(await waterfall([wrap('a'), wrap('b')], ['!'], () => 'core')).toBe('a!(b!(core))')
  })

  it('refuses a second next()', async () => {
    const retry = (next) => next().then(next)
    await expect(waterfall([retry], [], () => 1)).rejects.toThrow('twice')
  })
})
