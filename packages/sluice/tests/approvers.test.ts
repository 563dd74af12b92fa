import { afterAll, beforeAll, beforeEach, expect, test } from 'vitest'
import { createSluice, defineTool, type Sluice, z } from '../src/index.ts'

const alice = { id: 'alice', groups: ['managers'] }
const manager = { id: 'bob', groups: ['managers'] }
const director = { id: 'carol', groups: ['directors'] }
const auditor = { id: 'dave', groups: ['auditors'] }
const REFUSED = { code: 'NOT_AN_APPROVER' }

let sluice: Sluice
let paid: number[]
let isCut: boolean

const refund = defineTool({
  name: 'refund',
  description: 'Refunds.',
  parameters: z.object({ amount: z.number(), abroad: z.boolean().default(false) }),
  execute({ amount }) {
    paid.push(amount)
    if (isCut) throw Object.assign(new Error('The line went dead.'), { code: 'OUTCOME_UNKNOWN' })
    return amount
  },
})

beforeAll(async () => {
  sluice = await createSluice({
    tools: [refund],
    policy: {
      ask: [
        { tool: 'refund', when: 'args.amount > 10' },
        { tool: 'refund', when: 'args.amount > 100', approvers: ['managers', 'directors'] },
        { tool: 'refund', when: 'args.amount > 1000', approvers: ['directors'] },
        { tool: 'refund', when: 'args.abroad', approvers: ['auditors'] },
      ],
    },
  })
})
afterAll(() => sluice.dispose())
beforeEach(() => {
  paid = []
  isCut = false
})

const start = (args: object, options = {}) =>
  sluice.run(`return tools.refund(${JSON.stringify(args)})`, { user: alice, ...options })

test('only a member of the groups who is not the asker answers, by any route', async () => {
  const { runId, pending } = await start({ amount: 500 })
  expect(pending).toMatchObject([{ approvers: ['managers', 'directors'] }])
  for (const by of [undefined, alice, { ...alice, iss: 'https://id.example.com' }, auditor, { id: 'bob' }]) {
    await expect(sluice.approve(runId, { by })).rejects.toMatchObject(REFUSED)
    await expect(sluice.deny(runId, { by })).rejects.toMatchObject(REFUSED)
    await expect(sluice.resume(runId, { answer: { decision: 'approve', all: true, by } })).rejects.toMatchObject(
      REFUSED,
    )
  }
  await expect(sluice.ctx.runs.answer(runId, 'approve', { by: auditor, admin: true })).rejects.toMatchObject(REFUSED)
  expect((await sluice.resume(runId)).status).toBe('paused')
  await sluice.approve(runId, { by: manager, for: 'always' })
  expect((await sluice.resume(runId, { user: alice })).status).toBe('ok')
  expect(paid).toEqual([500])
  expect(await sluice.ctx.approval.grants()).toEqual([])
})

test('a listener answers what the asker may, and the rest waits for the approvers', async () => {
  const shown: unknown[] = []
  const stop = sluice.ctx.on('approval/request', ({ answer }) =>
    answer(async ({ calls }) => {
      shown.push(calls.map((call) => call.arguments.amount))
      return { decision: 'approve', all: true, for: 'run', by: manager }
    }),
  )
  const code = 'await Promise.all([20, 500, 30, 600].map((amount) => tools.refund({ amount })))'
  const { pending } = await sluice.run(code, { user: alice })
  stop()
  expect({ shown, paid }).toEqual({ shown: [[20, 30]], paid: [20] })
  expect(pending.map((request) => request.arguments.amount)).toEqual([500, 600])
})

test('the narrowest rule is asked first, and each rule needs its own approver', async () => {
  const large = await start({ amount: 5000 })
  await expect(sluice.approve(large.runId, { by: manager })).rejects.toMatchObject(REFUSED)
  expect((await sluice.resume(large.runId, { answer: { decision: 'approve', by: director } })).status).toBe('ok')

  const { runId } = await start({ amount: 500, abroad: true })
  const second = await sluice.resume(runId, { answer: { decision: 'approve', by: auditor } })
  expect(second.pending).toMatchObject([{ approvers: ['managers', 'directors'] }])
  expect(paid).toEqual([5000])
  await sluice.resume(runId, { answer: { decision: 'approve', by: manager } })
  expect(paid).toEqual([5000, 500])
})

test('a plan goes to the approvers of its writes, and covers only what they may approve', async () => {
  const code = 'for (const amount of [20, 500, 5000]) await tools.refund({ amount })'
  const { runId } = await sluice.run(code, { user: alice, dryRun: true })
  await expect(sluice.approve(runId, { by: alice })).rejects.toMatchObject(REFUSED)
  const stop = sluice.ctx.on('approval/request', async () => 'allowed-once')
  expect((await sluice.resume(runId)).status).toBe('planned')
  await sluice.approve(runId, { by: manager })
  expect((await sluice.resume(runId)).pending).toMatchObject([{ approvers: ['directors'] }])
  stop()
  expect(paid).toEqual([20, 500])
})

test('a write in doubt is sent again only if an approver says so', async () => {
  isCut = true
  const { runId } = await start({ amount: 500 })
  await sluice.resume(runId, { answer: { decision: 'approve', by: manager } })
  isCut = false
  await expect(sluice.resume(runId, { user: alice, inDoubt: 'retry' })).rejects.toMatchObject(REFUSED)
  expect(paid).toEqual([500])
  expect((await sluice.resume(runId, { inDoubt: 'retry', by: manager })).status).toBe('ok')
  expect(paid).toEqual([500, 500])
})

test('a program cannot repeat a write in doubt on the word of its asker', async () => {
  isCut = true
  const code = 'await tools.refund({ amount: 500 }).catch(() => tools.refund({ amount: 500 }))'
  const { runId } = await sluice.run(code, { user: alice })
  const { pending } = await sluice.resume(runId, { answer: { decision: 'approve', by: manager } })
  expect(pending).toMatchObject([{ kind: 'in-doubt', approvers: ['managers', 'directors'] }])
  await expect(sluice.resume(runId, { user: alice, inDoubt: 'retry' })).rejects.toMatchObject(REFUSED)
  expect((await sluice.resume(runId, { user: alice, inDoubt: 'skip' })).status).toBe('ok')
  expect(paid).toEqual([500])
})

test('whoever has the store answers as an admin, but not for their own run', async () => {
  const own = await start({ amount: 500 }, { user: undefined })
  await expect(sluice.ctx.runs.answer(own.runId, 'approve', { admin: true })).rejects.toThrow(
    'The user who asked cannot',
  )
  const { runId } = await start({ amount: 500 })
  await sluice.ctx.runs.answer(runId, 'approve', { admin: true, via: 'cli' })
  expect((await sluice.resume(runId)).status).toBe('ok')
  expect((await sluice.ctx.runs.show(runId)).answers).toMatchObject([{ by: 'local', via: 'cli', admin: true }])
})

test('run/ended tells of each attempt, and a resume that changes nothing has the same request', async () => {
  const heard: unknown[] = []
  const stop = sluice.ctx.on(
    'run/ended',
    ({ user, status }, { pending }) => void heard.push([user, status, pending?.[0].id]),
  )
  const { runId, pending } = await start({ amount: 500 })
  await sluice.resume(runId)
  await sluice.deny(runId, { by: manager, stop: true })
  await sluice.resume(runId)
  stop()
  const paused = ['alice', 'paused', pending[0].id]
  expect(heard).toEqual([paused, paused, ['alice', 'failed', undefined]])
})

test.each(['allow', 'deny'])('approvers under %s are a config error', async (key) => {
  await expect(createSluice({ policy: { [key]: [{ tool: 'a', approvers: ['b'] }] } })).rejects.toThrow(
    /policy.*approvers/s,
  )
})
