import { expect, test } from 'vitest'
import { connect, overStdio, sluiceWith, tool } from './harness.ts'

test('arguments are taken as clients send them, and a string that says dry run writes nothing', async () => {
  let writes = 0
  const tools = [tool('a.save', () => ++writes, { readOnly: false }), tool('a.saved')]
  const { ctx } = await sluiceWith({ tools, policy: { allow: ['*'] } })
  const { call } = await connect(await overStdio(ctx))
  const code = 'return await tools.a.save()'

  expect(await call('run_code', { code, timeoutMs: null, dryRun: null })).toEqual({ text: '1', isError: false })
  expect(await call('run_code', { code, description: '', timeoutMs: '60000', dryRun: 'false' })).toMatchObject({
    text: '2',
  })
  expect(await call('run_code', { code, description: null, dryRun: 'True' })).toMatchObject({ isError: false })
  expect(await call('run_code', { code, dryRun: 'perhaps' })).toMatchObject({ isError: true })
  expect(writes).toBe(2)
  expect((await call('search_tools', { query: 'save', limit: '1' })).text.match(/tools\.a\./g)).toHaveLength(1)
  expect((await call('search_tools', { query: 'save', limit: null })).text.match(/tools\.a\./g)).toHaveLength(2)
})

test('a right tool under a wrong server name gets the right hint, among many', async () => {
  const filler = Array.from({ length: 300 }, (_, index) => `s${index % 30}.get_${index}`)
  const names = [...filler, 'a.files', 'ci.list_issues', 'fs.search_files', 'gh.list_issues', 'gh.get_me']
  const { ctx } = await sluiceWith({ tools: names.map((name) => tool(name)) })
  const { run } = await connect(await overStdio(ctx))
  for (const [guess, real] of [
    ['github.list_issues', 'gh.list_issues'],
    ['files.search_files', 'fs.search_files'],
    ['fs.getMe', 'gh.get_me'],
  ]) {
    expect((await run(`await tools.${guess}({})`)).text).toContain(
      `tools.${guess} is not a tool. Did you mean tools.${real}?`,
    )
  }
})
