import { describe, expect, it, vi } from 'vitest'
import { z } from '../src/index.ts'
import { approveAndResume, ENGINES, shop, statuses } from './durable-harness.ts'

const CREATE = 'await tools.shop.create({ id: 1 })'
const LOOP = 'for (let id = 0; id < 25; id++) await tools.shop.create({ id })'
const together = (n) => `return Promise.allSettled(Array.from({ length: ${n} }, (_, id) => tools.shop.create({ id })))`
const ids = ({ pending }) => pending.map((request) => request.arguments.id)
const reasonOf = async (running) => (await running).pending?.[0].reason

/** A person who is there, and gives these answers in turn. The spy has each question. */
function person({ ctx }, ...answers) {
  const ask = vi.fn(async () => answers.shift())
  ctx.on('approval/request', (request) => request.answer(ask))
  return ask
}

describe.each(ENGINES)('calls that wait together on %s', (runtime) => {
  it('are one question', async () => {
    const { open, ledger } = shop({ runtime })
    const sluice = await open()
    const paused = await sluice.run(together(200))
    expect(ids(paused)).toEqual([...Array(200).keys()])
    expect(await sluice.approve(paused.runId, { all: true })).toEqual(paused.pending)
    expect((await sluice.resume(paused.runId)).status).toBe('ok')
    expect(ledger).toHaveLength(200)
  })

  it('include those that follow from reads which end at different times', async () => {
    const sluice = await shop({ runtime }).open()
    const program = `await Promise.all([0, 10, 30].map(async (ms) => {
      await tools.read({ id: '', ms })
      await tools.shop.create({ id: ms })
    }))`
    expect(ids(await sluice.run(program))).toEqual([0, 10, 30])
  })
})

describe('calls that wait together', () => {
  it('leave out those that are allowed, denied or invalid, counting as the rules will', async () => {
    const allow = [{ tool: 'shop.create', when: 'args.id != 0 && count("shop.create") < 3' }]
    const changes = { comment: { parameters: z.object({ id: z.number() }) } }
    const sluice = await shop({ policy: { allow, deny: ['shop.get'] } }).open({ changes })
    const program = `const { create, comment, get } = tools.shop
      await Promise.allSettled([create({ id: 0 }), get({}), comment({ id: 'x' }), ...[1, 2, 3].map((id) => create({ id }))])`
    expect(ids(await sluice.run(program))).toEqual([0, 3])
  })

  it('are no question if the program fails while they are gathered', async () => {
    const sluice = await shop().open()
    const program = `await Promise.all([tools.read({ id: '' }).then(() => { throw new Error('no') }), tools.shop.create({})])`
    expect(await sluice.run(program)).toMatchObject({ status: 'failed', error: { message: 'no' } })
  })

  it('include those that a listener asks about', async () => {
    const sluice = await shop({ policy: { allow: ['*'] } }).open()
    sluice.ctx.on('tools/pre-execute', (call, next) => (call.arguments.id % 2 === 0 ? { kind: 'ask' } : next()))
    expect(ids(await sluice.run(together(5)))).toEqual([0, 2, 4])
  })

  it('can each have their own answer, and a plain approval covers only the first', async () => {
    const { open, ledger } = shop()
    const sluice = await open()
    const first = await sluice.run(together(4))
    const second = await approveAndResume(sluice, first)
    expect(second.pending).toEqual(first.pending.slice(1))
    await sluice.deny(first.runId, { requestId: second.pending[1].id })
    await sluice.approve(first.runId, { all: true })
    await sluice.resume(first.runId)
    expect(ledger).toEqual(['create 0', 'create 1', 'create 3'])
  })

  it('are denied at once, with a reason that the program hears', async () => {
    const sluice = await shop().open()
    const { runId } = await sluice.run(
      `${together(30)}.then((all) => all.map(({ reason }) => reason.code + reason.message))`,
    )
    await sluice.deny(runId, { all: true, reason: 'Use the other project' })
    expect((await sluice.resume(runId)).value).toEqual(
      Array(30).fill(expect.stringMatching(/^DENIED.*other project\./)),
    )
  })

  it('go to a person who is there as one question, and to a plain listener one by one', async () => {
    const { open, ledger } = shop()
    const sluice = await open()
    const ask = person(sluice, { decision: 'approve', all: true, by: { id: 'ann' }, via: 'chat' })
    const { runId } = await sluice.run(together(3), { description: 'File three' })
    expect(ask.mock.calls.map(([{ description, calls }]) => [description, calls.length])).toEqual([['File three', 3]])
    const tools = Array(3).fill('shop.create')
    expect((await sluice.ctx.runs.show(runId)).answers).toMatchObject([
      { decision: 'approve', by: 'ann', via: 'chat', tools },
    ])

    const other = await open()
    other.ctx.on('approval/request', async (request) => (request.arguments.id === 1 ? 'rejected' : 'allowed-once'))
    const { answers } = await other.ctx.runs.show((await other.run(together(3))).runId)
    expect(answers.map(({ decision, via }) => `${decision} ${via}`)).toEqual([
      'approve listener',
      'deny listener',
      'approve listener',
    ])
    expect(ledger).toHaveLength(5)
  })

  it('get nothing from an answer that an outer listener overrules', async () => {
    const { open, ledger } = shop()
    const sluice = await open()
    sluice.ctx.on('approval/request', (_, next) => next().then(() => 'rejected'))
    person(sluice, ...Array(2).fill({ decision: 'approve', all: true, for: 'always' }))
    await sluice.run(together(2))
    expect([ledger, await sluice.ctx.approval.grants()]).toEqual([[], []])
  })
})

describe('an answer', () => {
  it('for the run covers that tool to its end, and no other tool or run', async () => {
    const { open, ledger } = shop()
    const sluice = await open()
    const { runId } = await sluice.run(`${LOOP}; await tools.shop.comment({ id: 1 }); ${CREATE}`)
    const answer = { decision: 'approve', for: 'run' }
    expect((await sluice.resume(runId, { answer })).pending).toMatchObject([{ name: 'shop.comment' }])
    expect((await approveAndResume(await open(), { runId })).status).toBe('ok')
    expect(ledger).toHaveLength(27)
    expect((await sluice.run(CREATE)).status).toBe('paused')
  })

  it.each(['paused', 'live'])('that stops a %s run cannot be caught, and is final', async (how) => {
    const { open, ledger, writes } = shop()
    const sluice = await open()
    if (how === 'live') person(sluice, { decision: 'deny', stop: true, reason: 'Wrong customer' })
    const first = await sluice.run(`${CREATE}.catch(() => {}); await tools.send({ id: 2 })`)
    if (how === 'paused') await sluice.deny(first.runId, { stop: true, reason: 'Wrong customer' })
    const error = { kind: 'stopped', message: expect.stringContaining('Wrong customer') }
    expect(await sluice.ctx.runs.show(first.runId)).toMatchObject({
      status: 'failed',
      error,
      pending: [],
      canResume: false,
    })
    expect(await sluice.resume(first.runId)).toMatchObject({ status: 'failed', error })
    await expect(sluice.approve(first.runId)).rejects.toMatchObject({ code: 'NOT_WAITING' })
    expect([ledger, writes]).toEqual([[], []])
  })

  it('is logged with who gave it, through what and when', async () => {
    const sluice = await shop().open()
    const { runId } = await sluice.run(together(2))
    await sluice.approve(runId, { all: true, by: { id: 'ann', groups: ['leads'] } })
    await sluice.resume(runId)
    const [answer, ...others] = (await sluice.ctx.runs.show(runId)).answers
    expect([answer, others]).toMatchObject([{ by: 'ann', via: 'library', tools: ['shop.create', 'shop.create'] }, []])
    expect(Date.parse(answer.time)).toBeLessThanOrEqual(Date.now())
  })

  it.each([{ for: 'ever' }, { stop: true }, { all: 'yes' }, { by: 'ann' }])('with %j is refused', async (options) => {
    const sluice = await shop().open()
    const { runId } = await sluice.run(CREATE)
    await expect(sluice.approve(runId, options)).rejects.toMatchObject({ code: 'INVALID_INPUT' })
    expect((await sluice.resume(runId)).status).toBe('paused')
  })
})

describe('what a person saw', () => {
  const dryRun = true

  it('has every default, also beside a value that is no longer JSON', async () => {
    const parameters = z.object({ at: z.coerce.date(), force: z.boolean().default(true) })
    const sluice = await shop().open({ changes: { create: { parameters } } })
    const { pending } = await sluice.run('await tools.shop.create({ at: "2020-01-01" })')
    expect(pending[0].arguments).toEqual({ at: '2020-01-01', force: true })
  })

  it.each([false, true])('is what runs, although a default changes at each check (dry run: %s)', async (dryRun) => {
    const { open, ledger } = shop()
    const sluice = await open({
      changes: { create: { parameters: z.object({ id: z.string().default(() => crypto.randomUUID()) }) } },
    })
    const paused = await sluice.run('await tools.shop.create({})', { dryRun })
    expect((await approveAndResume(sluice, paused)).status).toBe('ok')
    expect(ledger).toEqual([`create ${paused.pending[0].arguments.id}`])
  })

  it('must include the warning of the tool', async () => {
    let files = 1
    const sluice = await shop().open({ changes: { create: { needsApproval: () => `it deletes ${files} files` } } })
    const paused = await sluice.run(CREATE)
    files = 9000
    const again = await approveAndResume(sluice, paused)
    expect((await sluice.ctx.runs.show(paused.runId)).pending).toMatchObject([
      { reason: 'it deletes 9000 files', decision: undefined },
    ])
    expect((await approveAndResume(sluice, again)).status).toBe('ok')
  })

  it("in a plan has a rule's reason, and a rule that only the real value meets asks then", async () => {
    const ask = [{ tool: 'shop.*', when: 'args.id == 1', reason: 'It is the first' }]
    const sluice = await shop({ policy: { ask } }).open()
    const plan = await sluice.run(`await tools.shop.comment({ id: (${CREATE}).ticket })`, { dryRun })
    expect(plan.pending.map(({ reason }) => reason)).toEqual([
      'planned by a dry run; It is the first',
      'planned by a dry run',
    ])
    const paused = await approveAndResume(sluice, plan)
    expect(paused.pending).toMatchObject([{ name: 'shop.comment', reason: 'It is the first' }])
    expect((await approveAndResume(sluice, paused)).status).toBe('ok')
  })

  it('in a plan holds for concurrent chains of any length, and for a field that the result lacks', async () => {
    const sluice = await shop().open()
    const program = `const { create, comment } = tools.shop
      const slow = async (id) => await create({ id }).catch(() => null)
      await Promise.all([slow('a'), create({ id: 'b' })].map(async (made) => {
        const { ticket, owner } = await made
        await comment({ owner, id: ticket, team: owner })
      }))`
    expect((await approveAndResume(sluice, await sluice.run(program, { dryRun }))).status).toBe('ok')
  })

  it('in a plan holds only in its order, for writes that were awaited one by one', async () => {
    const sluice = await shop().open()
    const program = `await tools.send({ id: 0 })
      for (const id of (await tools.read({ id: '' })).includes('1 writes') ? [2, 1] : [1, 2]) await tools.shop.create({ id })`
    expect(ids(await approveAndResume(sluice, await sluice.run(program, { dryRun })))).toEqual([1])
  })

  it('in a plan is incomplete if a placeholder was encoded', async () => {
    const sluice = await shop().open()
    const program = `await tools.shop.comment({ id: encodeURIComponent((${CREATE}).title) })`
    expect((await sluice.run(program, { dryRun })).incomplete).toBe(true)
  })

  it('in a plan has not been seen by the conversation', async () => {
    const { ctx } = await shop({ policy: { allow: [{ tool: 'shop.comment', when: 'seen("shop.create")' }] } }).open()
    const conversation = new Set()
    await ctx.runs.start({ caller: ctx, conversation, dryRun, arguments: { code: CREATE, description: 'x' } })
    expect(conversation.size).toBe(0)
  })
})

describe('a grant', () => {
  async function granted(reach = 'always') {
    const here = shop()
    const sluice = await here.open()
    await sluice.approve((await sluice.run(CREATE)).runId, { for: reach })
    return { ...here, sluice }
  }

  it('holds in other processes until it is revoked', async () => {
    const { open, sluice } = await granted()
    const other = await open()
    expect((await other.run(LOOP)).status).toBe('ok')
    const grants = await sluice.ctx.approval.grants()
    const [id, createdAt] = [expect.any(String), expect.any(String)]
    expect(grants).toEqual([{ id, tool: 'shop.create', kind: 'allow', by: 'local', createdAt }])
    await sluice.ctx.approval.revoke(grants[0].id)
    expect((await other.run(CREATE)).status).toBe('paused')
    await expect(sluice.ctx.approval.revoke(grants[0].id)).rejects.toMatchObject({ code: 'GRANT_NOT_FOUND' })
  })

  describe.each(['always', 'read-only'])('for %s', (reach) => {
    it('belongs to its owner and its server, and lapses with a change that the next question names', async () => {
      const { open, sluice } = await granted(reach)
      const request = { caller: sluice.ctx, owner: 'token:1', arguments: { code: CREATE, description: 'x' } }
      expect((await sluice.ctx.runs.start(request)).result.status).toBe('paused')
      expect(await reasonOf((await open({ folder: '/other' })).run(CREATE))).toBe('it may change something')
      for (const [part, create] of [
        ['description', { description: 'New' }],
        ['schema', { parameters: { type: 'object', title: 'New' } }],
      ])
        expect(await reasonOf((await open({ changes: { create } })).run(CREATE))).toContain(`its ${part} has changed`)
    })

    it('lifts no rule, preset, listener or need of the tool', async () => {
      const { open, ledger } = await granted(reach)
      const listening = await open()
      listening.ctx.on('tools/pre-execute', ({ name }, next) =>
        name === 'run_code' ? next() : { kind: 'ask', reason: 'listener' },
      )
      expect(await reasonOf(listening.run(CREATE))).toBe('listener')
      expect(await reasonOf((await open({ policy: { ask: ['shop.*'] } })).run(CREATE))).toBe('the policy asks for it')
      expect(await reasonOf((await open({ changes: { create: { needsApproval: () => 'own' } } })).run(CREATE))).toBe(
        'own',
      )
      expect(statuses(await (await open({ policy: { deny: ['shop.*'] } })).run(CREATE))).toEqual(['shop.create denied'])
      expect((await (await open()).run(CREATE, { preset: 'read-only' })).status).toBe('failed')
      expect(ledger).toEqual([])
    })
  })

  it('is taken back with its answer, and marks neither several tools nor a declared write', async () => {
    const sluice = await shop().open({ changes: { comment: { declaresWrite: true } } })
    const { runId, pending } = await sluice.run('await Promise.all([tools.shop.get({}), tools.shop.comment({})])')
    for (const options of [{ all: true }, { requestId: pending[1].id }])
      await expect(sluice.approve(runId, { ...options, for: 'read-only' })).rejects.toMatchObject({
        code: 'INVALID_INPUT',
      })
    await sluice.approve(runId, { for: 'always' })
    await sluice.deny(runId)
    expect(await sluice.ctx.approval.grants()).toEqual([])
  })

  it('does not lift a difference from a plan', async () => {
    const { sluice } = await granted()
    const program = `await tools.send({ id: 1 }); await tools.shop.create({ id: await tools.read({ id: '' }) })`
    expect(await reasonOf(approveAndResume(sluice, await sluice.run(program, { dryRun: true })))).toBe(
      'it differs from the plan',
    )
  })

  it('is not needed to answer for the run, which lifts no rule either', async () => {
    const ask = [{ tool: 'shop.create', when: 'args.id == 20' }]
    const sluice = await shop({ policy: { ask } }).open()
    const { runId } = await sluice.run(LOOP)
    expect(ids(await sluice.resume(runId, { answer: { decision: 'approve', for: 'run' } }))).toEqual([20])
  })
})

describe.each([
  ['the policy', (open) => open({ policy: { readOnly: ['shop.get'] } })],
  [
    'a person',
    async (open, changes) => {
      const sluice = await open({ changes })
      await sluice.approve((await sluice.run('await tools.shop.get({})')).runId, { for: 'read-only' })
      return sluice
    },
  ],
])('a tool that %s marks read-only', (_, mark) => {
  it('runs in a dry run, and is reported as a read', async () => {
    const { open, ledger } = shop()
    const sluice = await mark(open)
    expect(statuses(await sluice.run('await tools.shop.get({ id: 1 })', { dryRun: true }))).toEqual(['shop.get ok'])
    const code = 'await tools.shop.get({ id: 2 }); throw 1'
    const { content } = await sluice.ctx.runs.start({ caller: sluice.ctx, arguments: { code, description: 'x' } })
    expect(content[0].text).toMatch(/\n\nReads that already ran: shop.get$/)
    expect(ledger).toEqual(['get 1', 'get 2'])
  })

  it('overlaps', async () => {
    const { promise, resolve } = Promise.withResolvers()
    const changes = { get: { execute: ({ id }) => (id ? resolve('both') : promise) } }
    const { open } = shop()
    const sluice = await mark((options) => open({ ...options, changes }))
    expect((await sluice.run('return Promise.all([0, 1].map((id) => tools.shop.get({ id })))')).value[0]).toBe('both')
  })

  it('strands no paused run, and leaves a recorded write a write', async () => {
    const { open, ledger } = shop()
    const before = await open({
      changes: {
        get: { execute: () => Promise.reject(Object.assign(new Error('Lost.'), { code: 'OUTCOME_UNKNOWN' })) },
      },
    })
    const paused = await before.run('await tools.shop.get({ id: 1 })')
    const lost = await approveAndResume(before, await before.run('await tools.shop.get({ id: 2 })'))
    const sluice = await mark(open)
    expect((await sluice.resume(paused.runId)).status).toBe('ok')
    expect((await sluice.resume(lost.runId)).pending).toMatchObject([{ kind: 'in-doubt' }])
    expect(ledger).toEqual(['get 1'])
  })
})

it('the read-only preset offers a tool that the policy marks', async () => {
  const sluice = await shop({ policy: { readOnly: ['shop.get'] } }).open()
  expect(statuses(await sluice.run('await tools.shop.get({})', { preset: 'read-only' }))).toEqual(['shop.get ok'])
})

describe('rules on a run so far', () => {
  it('count across a pause', async () => {
    const allow = [{ tool: 'shop.create', when: 'count("shop.create") < 2' }]
    const { open } = shop({ policy: { allow } })
    const program = `${CREATE}; await tools.shop.comment({ id: 0 }); for (const id of [2, 3]) await tools.shop.create({ id })`
    expect(ids(await approveAndResume(await open(), await (await open()).run(program)))).toEqual([3])
  })

  const policy = { ask: [{ tool: 'send', when: 'seen("read")', reason: 'It has read the web' }] }

  it('see earlier calls of the run across a pause, and none of another run', async () => {
    const sluice = await shop({ policy }).open()
    const paused = await sluice.run(`await tools.read({ id: '' }); ${CREATE}; await tools.send({})`)
    expect(await reasonOf(approveAndResume(sluice, paused))).toBe('It has read the web')
    expect((await sluice.run('await tools.send({})')).status).toBe('ok')
  })

  it('see the last hour for a tool in another framework, in any process and after a resume', async () => {
    const { open } = shop({ policy })
    const results = []
    const run = async (code) => {
      const tool = await (await open()).asTool({ onResult: (result) => results.push(result) })
      await tool.execute({ code, description: 'x' })
      return results.at(-1)
    }
    expect((await run('await tools.send({})')).status).toBe('ok')
    await run('await tools.read({ id: "" })')
    const paused = await run(`${CREATE}; await tools.send({})`)
    vi.setSystemTime(Date.now() + 3_600_001)
    try {
      expect(await reasonOf(approveAndResume(await open(), paused))).toBe('It has read the web')
      expect((await run('await tools.send({})')).status).toBe('ok')
    } finally {
      vi.useRealTimers()
    }
  })
})

describe.each(ENGINES)('a plan on %s', (runtime) => {
  const dryRun = true
  const changes = {
    comment: { parameters: z.object({ id: z.number(), text: z.string(), pin: z.boolean().default(false) }) },
  }

  it('holds when results, the clock and random numbers flow into later writes', async () => {
    const { open, ledger } = shop({ runtime })
    const sluice = await open({ changes })
    const program = `let last
      for (const id of 'abc') {
        const { ticket, title } = await tools.shop.create({ id, at: new Date(), key: crypto.randomUUID() })
        last = await tools.shop.comment({ id: ticket, text: \`#\${ticket} \${title} \${Date.now()} \${JSON.stringify({ title })}\` })
      }
      return last.ticket`
    const plan = await sluice.run(program, { dryRun })
    expect([plan.incomplete, plan.value]).toEqual([undefined, '⟦ticket from write 6⟧'])
    expect(plan.pending[3].arguments).toMatchObject({
      id: '⟦ticket from write 3⟧',
      text: expect.stringMatching(/^#⟦ticket from write 3⟧ /),
    })
    expect(await approveAndResume(await open({ changes }), plan)).toMatchObject({ status: 'ok', value: 6 })
    expect(ledger).toEqual(['create a', 'comment 1', 'create b', 'comment 3', 'create c', 'comment 5'])
  })

  it('does not cover another value in the place of a placeholder', async () => {
    const sluice = await shop({ runtime }).open()
    const program = `const made = await tools.shop.create({ id: 1 })
      await tools.send({ id: 1 })
      const isReal = (await tools.read({ id: '' })).includes('1 writes')
      await tools.shop.comment({ id: isReal ? 666 : made.ticket })`
    const paused = await approveAndResume(sluice, await sluice.run(program, { dryRun }))
    expect(paused.pending).toMatchObject([{ arguments: { id: 666 }, reason: 'it differs from the plan' }])
  })

  it('is incomplete if the program branches on a placeholder, or reads with one', async () => {
    const { open, reads } = shop({ runtime })
    const sluice = await open()
    for (const rest of ['if (ticket) await tools.shop.comment({ id: ticket })', 'await tools.read({ id: ticket })']) {
      const plan = await sluice.run(`const { ticket } = ${CREATE}; ${rest}`, { dryRun })
      expect(plan).toMatchObject({ status: 'planned', incomplete: true })
      expect(plan.pending.map(({ name }) => name)).not.toContain('read')
      expect((await approveAndResume(sluice, plan)).status).toBe('ok')
    }
    expect(reads).toEqual([3])
  })

  it('does not lift a rule that denies the real value', async () => {
    const deny = [{ tool: 'shop.comment', when: 'args.id == 1' }]
    const sluice = await shop({ runtime, policy: { deny } }).open()
    const plan = await sluice.run(`await tools.shop.comment({ id: (${CREATE}).ticket })`, { dryRun })
    expect(statuses(await approveAndResume(sluice, plan))).toEqual(['shop.create ok', 'shop.comment denied'])
  })
})
