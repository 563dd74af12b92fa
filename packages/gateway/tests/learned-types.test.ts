import { expect, it } from 'vitest'
import { connect, overHttp, sluiceWith, tool } from './harness.ts'

it.each(['legacy', 'modern'])(
  'lists learned types for a new %s client, and keeps the list of an old one',
  async (era) => {
    const { ctx } = await sluiceWith({ tools: [tool('count', async () => ({ total: 1 }), { readOnly: true })] })
    const gateway = await overHttp(ctx)
    const first = await connect(gateway, era)
    const before = await first.description()
    await first.run('tools.count()')
    expect(await first.description()).toBe(before)
    expect(await (await connect(gateway, era)).description()).toContain('/** observed */ { total: number }')
  },
)

it('gives the caption of an image with it', async () => {
  const shot = tool('shot', async (_, context) => {
    context.addContent({ type: 'image', data: 'AAAA', mimeType: 'image/png' })
    // What an MCP result with a text block and an image becomes.
    return { value: 'The login page', _content: [{ type: 'image', mimeType: 'image/png', bytes: 3 }] }
  })
  const { run } = await connect(await overHttp((await sluiceWith({ tools: [shot] })).ctx))
  expect((await run('await tools.shot(); return 1')).text).toContain('From shot: The login page\n')
})
