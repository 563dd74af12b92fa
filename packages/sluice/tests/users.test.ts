import { AsyncLocalStorage } from 'node:async_hooks'
import { EventEmitter } from 'node:events'
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest'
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

test.each(['quickjs', 'isolated-vm'])(
  "on %s, tools and listeners run in their caller's async context",
  async (runtime) => {
    const tenant = new AsyncLocalStorage<string>()
    // Like a server's connection, it was made outside any run.
    const connection = new EventEmitter().setMaxListeners(0)
    const ticking = setInterval(() => connection.emit('message'), 1)
    onTestFinished(() => clearInterval(ticking))
    const read = defineTool({
      ...whoami,
      name: 'read',
      execute: (_, { reportProgress }) =>
        new Promise((resolve) => {
          const seen = tenant.getStore()
          connection.once('message', () => (reportProgress({ progress: 1 }), resolve(seen)))
        }),
    })
    await using sluice = await createSluice({ tools: [read, write], presets: { desk: { runtime } } })
    const crossed: unknown[] = []
    const check = (where: string, { id }) =>
      void (tenant.getStore() === id || crossed.push([where, id, tenant.getStore()]))
    for (const event of ['tools/result', 'tools/progress'] as const)
      sluice.ctx.on(event, ({ user }) => check(event, user))
    sluice.ctx.on('tools/execute', ({ user }, next) => (check('execute', user), next()))
    sluice.ctx.on('session/event', ({ user }, { type }) => check(type, user))

    const code = `const seen = [await tools.read()]
    await new Promise((resolve) => setTimeout(resolve, 2))
    seen.push(...(await Promise.all(Array.from({ length: 40 }, () => tools.read()))))
    await tools.write()
    return [...new Set([...seen, await tools.read()])]`
    const task = async (id: string) => {
      const { runId } = await tenant.run(id, () => sluice.run(code, { user: { id }, preset: 'desk' }))
      return (await tenant.run(id, () => sluice.resume(runId, { answer: { decision: 'approve' } }))).value
    }
    const ids = ['acme', 'globex', 'initech']
    for (const id of ids) expect(await task(id)).toEqual([id])
    expect(await Promise.all(ids.map(task))).toEqual(ids.map((id) => [id]))
    expect(crossed).toEqual([])
  },
)

test('REPL state belongs to its user', async () => {
  await using sluice = await createSluice({ programFormat: 'repl' })
  await sluice.run('const secret = 1', { user: alice })
  for (const user of [bob, undefined]) expect((await sluice.run('typeof secret', { user })).value).toBe('undefined')
  expect((await sluice.run('secret', { user: alice })).value).toBe(1)
})

test('learned types are shown only to the user whose results they came from', async () => {
  const record = defineTool({ ...whoami, name: 'record', execute: (_, { user }) => ({ [`${user.id}Field`]: 1 }) })
  await using sluice = await createSluice({ tools: [record] })
  for (const user of [alice, undefined]) await sluice.run('return tools.record()', { user })
  const fieldsShownTo = async (user) => {
    const { value } = await sluice.run("return tools.search_tools({ query: 'record' })", { user })
    const toolSet = await sluice.ctx.tools.resolve({ user })
    const texts = [
      value,
      await sluice.ctx.systemPrompt.assemble({ toolSet }),
      sluice.ctx.discovery.sdk(toolSet.catalog),
    ]
    return texts.map((text) =>
      JSON.stringify(text)
        .match(/\b(alice|local)Field/g)
        ?.join(),
    )
  }
  expect(await fieldsShownTo(alice)).toEqual(Array(3).fill('aliceField'))
  expect(await fieldsShownTo(undefined)).toEqual(Array(3).fill('localField'))
  expect(await fieldsShownTo(bob)).toEqual(Array(3).fill(undefined))
})

test("a program that a model saved is its user's, also in another process, and a person's is everyone's", async () => {
  const programs = mkdtempSync(join(tmpdir(), 'sluice-users-'))
  onTestFinished(() => rmSync(programs, { recursive: true }))
  writeFileSync(join(programs, 'common.ts'), 'export default () => "common"')
  await using first = await createSluice({ programs, policy: { allow: ['save_program'] } })
  await using second = await createSluice({ programs })
  const save = (name: string, user) =>
    first.run(
      `await tools.save_program({ name: '${name}', description: 'd', code: 'export default () => "${user?.id}"' })`,
      { user },
    )
  for (const user of [alice, bob, undefined]) await save('mine', user)
  expect((await save('common', alice)).error.message).toContain('a person wrote')

  const call = 'return [await tools.programs.common(), await tools.programs.mine()]'
  for (const sluice of [first, second]) {
    for (const user of [alice, bob]) expect((await sluice.run(call, { user })).value).toEqual(['common', user.id])
  }
  expect((await first.run(call)).value).toEqual(['common', 'undefined'])
  expect((await first.run(call, { user: { id: 'carol' } })).error.message).toContain('programs.mine is not a tool')
})

test('grants and what was seen belong to their user', async () => {
  await using sluice = await createSluice({
    tools: [whoami],
    policy: { deny: [{ tool: 'whoami', when: 'seen("send")' }] },
  })
  sluice.ctx.tools.register(defineTool({ ...whoami, name: 'send', readOnly: false }))
  const run = async (code: string, user) =>
    (
      await sluice.ctx.runs.start({
        arguments: { code, description: 'd' },
        caller: sluice.ctx,
        user,
        conversation: 'last-hour',
      })
    ).result
  await sluice.approve((await run('await tools.send()', alice)).runId, { for: 'always', by: alice })
  const statuses = async (user) => [
    (await run('await tools.send()', user)).status,
    (await run('await tools.whoami()', user)).status,
  ]
  expect(await statuses(alice)).toEqual(['ok', 'failed'])
  for (const user of [bob, undefined]) expect(await statuses(user)).toEqual(['paused', 'ok'])

  const [grant] = await sluice.ctx.approval.grants({ user: alice })
  expect(grant).toMatchObject({ tool: 'send', user: 'alice', by: 'alice' })
  expect(await sluice.ctx.approval.grants({ user: bob })).toEqual([])
  await expect(sluice.ctx.approval.revoke(grant.id, { user: bob })).rejects.toMatchObject({ code: 'GRANT_NOT_FOUND' })
})
