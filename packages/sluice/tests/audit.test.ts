import { expect, test } from 'vitest'
import { createSluice, defineTool, z } from '../src/index.ts'

const alice = { id: 'alice', iss: 'https://id.example.com' }
const manager = { id: 'bob', groups: ['managers'] }
const tool = (name: string, readOnly = false) =>
  defineTool({
    name,
    description: name,
    parameters: z.object({ secret: z.string().optional(), code: z.string().optional() }),
    readOnly,
    execute({ code }) {
      if (code) throw Object.assign(new Error('It failed.'), { code })
      return 'a secret result'
    },
  })

async function afterSomeRuns() {
  const policy = {
    allow: ['note'],
    ask: [{ tool: 'refund', approvers: ['managers'] }],
    deny: [{ tool: 'peek', when: 'true' }],
  }
  const sluice = await createSluice({ policy })
  for (const each of [tool('note'), tool('refund'), tool('send'), tool('look', true), tool('peek', true)])
    sluice.ctx.tools.register(each)
  const code = `await tools.look({})
    await tools.note({ secret: 'a secret argument' })
    for (const call of [() => tools.peek({}), () => tools.note({ code: 'BUSY' }), () => tools.note({ code: 'OUTCOME_UNKNOWN' })])
      await call().catch(() => {})
    await tools.refund({})
    await tools.send({})
    await tools.send({})
    await tools.refund({})`
  const { runId } = await sluice.run(code, { user: alice })
  await sluice.resume(runId, { answer: { decision: 'approve', by: manager, via: 'ui' } })
  await sluice.resume(runId, { answer: { decision: 'approve', for: 'always', by: alice } })
  await sluice.resume(runId, { answer: { decision: 'deny', by: manager } })
  await sluice.run('await tools.send({})', { user: alice })
  await sluice.run('await tools.note({})', { dryRun: true })
  await sluice.run('await tools.note({})')
  return Object.assign(sluice, { runId })
}

test('the audit trail has a row for each write and each refused call, with what it went by', async () => {
  await using sluice = await afterSomeRuns()
  const [{ id: grant }] = await sluice.ctx.approval.grants()
  const rows = await sluice.ctx.runs.audit()
  const own = { user: 'alice', issuer: alice.iss }
  expect(rows.map((row) => ({ ...row, time: undefined, runId: undefined }))).toEqual([
    { ...own, tool: 'note', status: 'ok', approvedBy: null, rule: 'allow note' },
    { ...own, tool: 'peek', status: 'denied', approvedBy: null, rule: 'deny peek when true' },
    { ...own, tool: 'note', status: 'failed', approvedBy: null, rule: 'allow note' },
    { ...own, tool: 'note', status: 'in-doubt', approvedBy: null, rule: 'allow note' },
    { ...own, tool: 'refund', status: 'ok', approvedBy: 'bob', via: 'ui', rule: 'ask refund' },
    { ...own, tool: 'send', status: 'ok', approvedBy: 'alice', via: 'library' },
    { ...own, tool: 'send', status: 'ok', approvedBy: 'alice', grant },
    { ...own, tool: 'refund', status: 'denied', approvedBy: null, deniedBy: 'bob', via: 'library', rule: 'ask refund' },
    { ...own, tool: 'send', status: 'ok', approvedBy: 'alice', grant },
    { user: 'local', tool: 'note', status: 'ok', approvedBy: null, rule: 'allow note' },
  ])
  expect(rows[0].runId).toBe(sluice.runId)
  expect(await sluice.ctx.runs.audit({ user: 'local' })).toEqual(rows.slice(-1))
  expect(await sluice.ctx.runs.audit({ user: 'bob' })).toEqual([])
  expect(await sluice.ctx.runs.audit({ since: Date.now() + 1 })).toEqual([])
})

test('prune keeps the rows once, however often it runs, and keeps nothing else', async () => {
  await using sluice = await afterSomeRuns()
  const { runs, sessions } = sluice.ctx
  const rows = await runs.audit()
  expect(await runs.prune({ olderThanMs: 60_000, keepAudit: true })).toBe(0)
  await Promise.all([1, 2].map(() => runs.prune({ olderThanMs: 0, keepAudit: true })))
  await runs.prune({ olderThanMs: 0 })
  expect((await runs.list()).map(({ status }) => status)).toEqual(['planned'])
  expect(await runs.audit()).toEqual(rows)
  expect(await runs.audit({ user: 'alice' })).toEqual(rows.slice(0, -1))
  expect(JSON.stringify(await sessions.records.list(''))).not.toContain('secret')
  await runs.prune({ olderThanMs: 0, all: true })
  expect(await runs.audit()).toEqual([])
})

test('a row names who had a write sent again, each of several approvers, and a denial that no resume followed', async () => {
  const ask = [
    { tool: '*', approvers: ['managers'] },
    { tool: 'buy', approvers: ['finance'] },
  ]
  await using sluice = await createSluice({ policy: { ask }, tools: [tool('buy')] })
  const carol = { id: 'carol', groups: ['managers', 'finance'] }
  let cut: AbortController | undefined
  for (const name of ['pay', 'set']) {
    const execute = (_, { signal }) => (cut?.abort(), signal.throwIfAborted())
    sluice.ctx.tools.register({ ...tool(name), idempotent: name === 'set', execute })
  }
  const start = async (name, options = {}) =>
    (await sluice.run(`await tools.${name}({})`, { user: alice, ...options })).runId
  const approve = (runId, by) => sluice.resume(runId, { answer: { decision: 'approve', by }, signal: cut?.signal })

  for (const name of ['pay', 'set']) {
    const runId = await start(name)
    cut = new AbortController()
    await approve(runId, manager)
    cut = undefined
    await sluice.resume(runId, { inDoubt: 'retry', by: carol })
  }
  const bought = await start('buy')
  for (const by of [manager, carol]) await approve(bought, by)
  await sluice.deny(await start('pay'), { by: manager, stop: true })
  await sluice.deny(await start('set', { dryRun: true }), { by: manager, stop: true })
  const denied = await start('buy')
  await sluice.deny(denied, { by: carol })

  const rows = async () =>
    (await sluice.ctx.runs.audit()).map((row) =>
      [row.tool, row.status, row.approvedBy ?? row.deniedBy, ...(row.alsoApprovedBy ?? [])].join(' '),
    )
  const expected = [
    ...['pay in-doubt bob', 'pay ok carol', 'set in-doubt bob', 'set ok bob', 'buy ok carol bob'],
    ...['pay denied bob', 'set denied bob', 'buy denied carol'],
  ]
  expect(await rows()).toEqual(expected)
  await sluice.resume(denied)
  expect(await rows()).toEqual(expected)
})
