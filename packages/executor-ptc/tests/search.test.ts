import { ToolSearch } from '@sluice/tool-search'
import { describe, expect, it } from 'vitest'
import { z } from 'zod'
import { Discovery } from '../src/index.ts'
import { codeOf, logged, mountPtc, said, tool, write } from './harness.ts'

const forecast = tool('sky.forecast', { description: 'Predicts rain.', parameters: z.object({ city: z.string() }) })
const crowd = Array.from({ length: 600 }, (_, n) => write(`crm.task_${n}`, { description: 'Updates a record.' }))

async function setup(options) {
  const mounted = await mountPtc({ tools: [forecast, ...crowd], ...options })
  await mounted.ctx.plugin(ToolSearch)
  await mounted.ctx.plugin(Discovery)
  const search = (query, limit) => mounted.call('search_tools', { query, limit }, { agent: mounted.agent })
  return { ...mounted, search }
}

describe('the SDK budget', () => {
  it('declares a small catalog whole, and shows search only if asked to', async () => {
    const small = await setup({ tools: [forecast] })
    expect(await small.section('tools:sdk')).toContain('city: string')
    expect(await small.declared()).toEqual(['run_code'])
    expect(codeOf(await small.search('rain'))).toBe('UNKNOWN_TOOL')
    const searching = await setup({ tools: [forecast], ptc: { alwaysSearch: true } })
    expect(await searching.declared()).toEqual(['run_code', 'search_tools'])
  })

  it('replaces a large SDK with an index and search, and leaves every tool callable', async () => {
    const { section, declared, run } = await setup()
    const index = await section('tools:sdk')
    expect(index).toMatch(/601 tools[^]*search_tools[^]*crm \(600\)[^]*sky \(1\): forecast/)
    expect(index.length).toBeLessThan(3000)
    expect(await declared()).toEqual(['run_code', 'search_tools'])
    expect(await section('tools:ptc-only')).toContain('search_tools')
    expect((await run((tools) => tools['crm.task_599']({ n: 1 }))).value.result).toEqual({ n: 1 })
  })

  it('is set by sdkChars', async () => {
    expect(await (await setup({ ptc: { sdkChars: 1e6 } })).section('tools:sdk')).toContain('task_599(')
    expect(await (await setup({ tools: [forecast], ptc: { sdkChars: 50 } })).declared()).toContain('search_tools')
  })

  it('does not hide tools when there is no way to search', async () => {
    expect(await (await mountPtc({ tools: crowd })).section('tools:sdk')).toContain('task_599(')
  })

  it('applies once search arrives', async () => {
    const { ctx, declared } = await mountPtc({ tools: crowd })
    await declared()
    await ctx.plugin(ToolSearch)
    await ctx.plugin(Discovery)
    expect(await declared()).toEqual(['run_code', 'search_tools'])
  })
})

describe('search_tools', () => {
  it('gives the call path and the types of the best match', async () => {
    const { search } = await setup()
    expect(said(await search('rain'))).toMatch(/^tools\.sky\.forecast\(args: \{\s*city: string[^]*Predicts rain/)
    expect(said(await search('zebra'))).toContain('No tool matches')
  })

  it('gives five matches by default, and fifty at most', async () => {
    const { search } = await setup()
    const counts = [undefined, 2, 1000].map(async (limit) => (await search('record', limit)).value.length)
    expect(await Promise.all(counts)).toEqual([5, 2, 50])
  })

  it('finds nothing that is denied or hidden from the agent', async () => {
    const { search, agent } = await setup({ policy: { deny: ['sky.*'] } })
    agent.ctx.tools.restrict({ deny: ['crm.task_7'] })
    expect((await search('rain')).value).toEqual([])
    expect((await search('crm.task_7')).value.map(({ name }) => name)).not.toContain('crm.task_7')
  })

  it('can be called from a program, through the gate, and is not listed among its tools', async () => {
    const { run, agent } = await setup({ tools: [forecast] })
    const { value } = await run(async (tools) => [Object.keys(tools), await tools.search_tools({ query: 'rain' })])
    expect(value.result).toMatchObject([['sky.forecast'], [{ name: 'sky.forecast', readOnly: true }]])
    expect(logged(agent, 'tool/ptc-dispatch')).toMatchObject([{ name: 'search_tools' }])
  })

  it('shows the shape of a result once it has seen one, and leaves the prompt as it was', async () => {
    const { run, search, prompt } = await setup({ tools: [forecast], ptc: { alwaysSearch: true } })
    const before = await prompt()
    await run((tools) => tools['sky.forecast']({ city: 'Oslo' }))
    expect(said(await search('rain'))).toMatch(/Promise<[^]*city: string/)
    expect(said(await search('rain'))).not.toContain('Oslo')
    expect(await prompt()).toBe(before)
  })

  it("leaves its name to a tool of the user's", async () => {
    const { run } = await setup({ tools: [tool('search_tools', { execute: () => 'mine' })] })
    expect((await run((tools) => tools.search_tools({}))).value.result).toBe('mine')
  })

  it.each([256, 300, 1000])('fits %i bytes, and counts the matches that were left out', async (outputBytes) => {
    const output = said(await (await setup({ ptc: { outputBytes } })).search('record', 50))
    expect(output).toContain(`${50 - output.match(/^tools\./gm).length} more matches`)
    expect(Buffer.byteLength(output)).toBeLessThanOrEqual(outputBytes)
  })
})

it('search ranks by the names of parameters too', async () => {
  expect((await (await setup()).search('city')).value.map(({ name }) => name)).toEqual(['sky.forecast'])
})

describe('several queries', () => {
  it('give the best match of each first, and no tool twice', async () => {
    const { search, call, agent } = await setup()
    const { value } = await search(['crm.task_7', 'rain', 'forecast'], 2)
    expect(value.map(({ name }) => name)).toEqual(['crm.task_7', 'sky.forecast', expect.stringMatching(/^crm/)])
    expect((await call('search_tools', { queries: ['rain'] }, { agent })).value).toHaveLength(1)
  })
})

describe('learned types in the SDK', () => {
  const learn = (run, value) => run((tools) => tools.echo(value))

  it('reach a new conversation, and leave one under way as it is', async () => {
    const { run, section, createAgent, ctx } = await setup({ tools: [tool('echo')] })
    const before = await section('tools:sdk')
    await learn(run, { id: 1 })
    expect(await section('tools:sdk')).toBe(before)
    ctx.tools.register(forecast)
    expect(await section('tools:sdk')).not.toContain('observed')
    expect(await section('tools:sdk', { agent: createAgent() })).toContain('/** observed */ { id: number }')
  })

  it('lose their deeper levels rather than pass sdkChars', async () => {
    const { run, section, createAgent } = await setup({ tools: [tool('echo')], ptc: { sdkChars: 450 } })
    const wide = Object.fromEntries([...'abcdefghijklmnopqrst'].map((key) => [`field_${key}`, 1]))
    await learn(run, { id: 1, wide })
    expect(await section('tools:sdk', { agent: createAgent() })).toContain(
      '{ id: number; wide: { [key: string]: any } }',
    )
  })
})
