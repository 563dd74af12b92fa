import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import { createSluice, defineTool, type Sluice, z } from '../src/index.ts'

const alice = { id: 'alice', groups: ['support'], tenant: 'acme' }
const bob = { id: 'bob' }

const whoami = defineTool({
  name: 'whoami',
  description: 'Gives the caller.',
  parameters: z.object({}),
  readOnly: true,
  execute: (_, { user }) => user,
})
const write = defineTool({ ...whoami, name: 'write', readOnly: false, needsApproval: () => true })
const restricted = defineTool({ ...whoami, name: 'restricted' })

describe('a user on every run', () => {
  let sluice: Sluice
  beforeAll(async () => {
    sluice = await createSluice({
      tools: [whoami, write, restricted],
      policy: { deny: [{ tool: 'restricted', when: '!("support" in user.groups && user.tenant == "acme")' }] },
      presets: { desk: {} },
    })
  })
  afterAll(() => sluice.dispose())

  test('tools, listeners and rules see it', async () => {
    const heard: string[] = []
    const stop = sluice.ctx.on('tools/result', ({ name, user }) => void heard.push(`${name} ${user.id}`))
    expect((await sluice.run('return tools.restricted()', { user: alice })).value).toEqual(alice)
    stop()
    expect(heard).toEqual(['restricted alice', 'run_code alice'])
    expect((await sluice.run('return tools.restricted()', { user: bob })).calls[0].status).toBe('denied')
    expect((await sluice.run('return tools.whoami()')).value).toEqual({ id: 'local', groups: [] })
  })

  test.each([undefined, 'desk'])(
    'only its user reaches a run, which goes on with its claims (preset %s)',
    async (preset) => {
      const { runId } = await sluice.run('return tools.write()', { user: alice, preset })
      const local = await sluice.run('return tools.write()', { preset })
      const ids = async (user) => (await sluice.pending({ user })).map((run) => run.runId)
      expect(await ids(alice)).toEqual([runId])
      expect(await ids(undefined)).toEqual(expect.arrayContaining([runId, local.runId]))
      for (const user of [
        bob,
        { id: 'alice', iss: 'https://id.example.com' },
        { id: 'alice preset:desk' },
        { id: 'local' },
      ]) {
        expect(await ids(user)).toEqual([])
        for (const id of [runId, local.runId])
          await expect(sluice.resume(id, { user })).rejects.toMatchObject({ code: 'RUN_NOT_FOUND' })
      }
      await sluice.approve(runId)
      expect(await ids(alice)).toEqual([])
      expect((await sluice.resume(runId, { user: { id: 'alice' } })).value).toEqual(alice)
    },
  )

  test('a result and an idempotency key belong to their user', async () => {
    const first = await sluice.run('return tools.whoami()', { user: alice, idempotencyKey: 'k' })
    expect((await sluice.run('return tools.whoami()', { user: bob, idempotencyKey: 'k' })).value.id).toBe('bob')
    const read = `return tools.get_result({ runId: '${first.runId}' })`
    expect((await sluice.run(read, { user: alice })).value).toEqual(alice)
    for (const user of [bob, undefined])
      expect((await sluice.run(read, { user })).error.message).toContain('There is no run')
  })

  test.each([
    [null, 'pass an object'],
    ['alice', 'pass an object'],
    [{}, 'its id must be text'],
    [{ id: 7 }, 'its id must be text'],
    [{ id: 'a', groups: 'admins' }, 'a list of names'],
    [{ id: 'a', n: 1n }, 'must be JSON'],
  ])('%o is refused, and does not run as the local user', async (user, message) => {
    await expect(sluice.run('return 1', { user })).rejects.toThrow(message)
    await expect(sluice.pending({ user })).rejects.toThrow(message)
  })
})
