import { expect, test, vi } from 'vitest'
import { rawLocal } from './fixtures/raw-servers.ts'
import { mount, scripted } from './harness.ts'

const tool = (name, rest) => ({ name, inputSchema: { type: 'object' }, ...rest })

test('every page is read, up to a repeated cursor', async () => {
  const { toolNames } = await mount({ s: scripted({ pages: [1, 2, 1] }).server })
  expect(await toolNames()).toEqual(['s.page0', 's.page1', 's.page2'])
})

test('a list without an end is refused', async () => {
  const { state } = await mount({ s: scripted({ pages: 'endless' }).server })
  expect(await state()).toMatchObject({ status: 'failed', problem: expect.stringContaining('over 1000 pages') })
})

test('a flaw costs one tool, or one part of it', async () => {
  const tools = [
    null,
    tool('unusable', { inputSchema: 'text' }),
    { name: 'bare', description: null, annotations: { readOnlyHint: 'true' } },
    tool('oddOutput', { outputSchema: [] }),
    tool('danglingOutput', { outputSchema: { $ref: '#/nowhere' } }),
    tool('bare', { description: 'a second one' }),
  ]
  const { ctx, value, state, warnings } = await mount({ s: scripted({ tools }).server })

  expect(await state()).toMatchObject({ status: 'ready' })
  expect(warnings).toEqual([expect.stringMatching(/"s": left out tool 9 .*, unusable \(inputSchema/)])
  expect(ctx.tools.get('s.bare')).toMatchObject({ description: '', readOnly: false })
  for (const name of ['s.bare', 's.oddOutput', 's.danglingOutput']) {
    expect(await value(name, { structuredContent: { a: 1 } })).toEqual({ a: 1 })
  }
})

test('a changed list is in place for the next request, and unchanged tools are kept', async () => {
  const { ctx, value, toolNames } = await mount({ s: scripted({ tools: [tool('old'), tool('edited')] }).server })
  await toolNames()
  const kept = ctx.tools.get('s.reply')

  await value('s.relist', { tools: [tool('new'), tool('edited', { description: 'now' })] })
  const names = await toolNames()
  expect(names).toContain('s.new')
  expect(names).not.toContain('s.old')
  expect(ctx.tools.get('s.edited').description).toBe('now')
  expect(ctx.tools.get('s.reply')).toBe(kept)
})

test('a silent server holds up no other', async () => {
  const { ctx } = await mount({ silent: scripted({ silent: true }).server, s: scripted().server })
  await vi.waitFor(() => expect(ctx.mcp.servers().map(({ status }) => status)).toEqual(['starting', 'ready']), 20_000)
})

test('tools that the entry leaves out are not offered, even when they appear later', async () => {
  const { server } = scripted({}, { includeTools: ['re*'], excludeTools: ['reject', 'reveal'] })
  const { value, toolNames } = await mount({ s: server })
  await value('s.relist', { tools: [tool('reveal'), tool('read'), tool('other')] })
  expect((await toolNames()).sort()).toEqual(['s.read', 's.relist', 's.reply'])
})

test("a model that calls tools directly reads their server's instructions too", async () => {
  const { ctx } = await mount({ s: rawLocal({ instructions: 'In cents.' }).server })
  const { sections } = await ctx.systemPrompt.assemble({})
  expect(sections.map(({ text }) => text).join()).toMatch(/Server "s" gives these instructions.*\n> In cents\./)
})
