import { Answers } from '@sluice/approval/internal'
import fc from 'fast-check'
import { expect, it, onTestFinished, vi } from 'vitest'
import { createSluice } from '../src/index.ts'
import { eventsOf, storeRun, tool } from './durable-harness.ts'

const WRITES = ['a', 'b']

/** Each condition, and what it means, said without the gate's help. */
const CONDITIONS = [
  [undefined, () => true],
  ['args.amount <= 5', ({ amount }) => amount <= 5],
  ['args.amount > 7', ({ amount }) => amount > 7],
  ['count("a") < 2', (_, made) => made.filter(({ name }) => name === 'a').length < 2],
  ['seen("web")', ({ isAfterWeb }) => isAfterWeb],
  ['args.missing == 1', () => 'unknown'],
]

const rules = (maxLength) =>
  fc.array(fc.record({ tool: fc.constantFrom(...WRITES), condition: fc.constantFrom(...CONDITIONS) }), { maxLength })
const call = fc.record({ name: fc.constantFrom(...WRITES, ...WRITES, 'web'), amount: fc.nat(9) })
const answer = fc.record({
  decision: fc.constantFrom('approve', 'approve', 'deny'),
  reach: fc.constantFrom('first', 'last', 'all', 'run', 'always', 'first', 'all', 'stop'),
  /** The host dies at this event of the next attempt, if that has so many. */
  killAt: fc.nat(60),
})
const scenario = fc.record({
  policy: fc.record({ allow: rules(2), ask: rules(1), deny: rules(1) }),
  grants: fc.subarray(WRITES, { maxLength: 1 }),
  batches: fc.array(fc.array(call, { minLength: 1, maxLength: 3 }), { minLength: 2, maxLength: 4 }),
  answers: fc.array(answer, { minLength: 5, maxLength: 5 }),
  isLive: fc.boolean(),
})

/** Plays scenarios on one Sluice, and throws if a write runs that nothing covers. */
async function check(numRuns) {
  const sluice = await createSluice({ tools: [tool('web', () => null, { readOnly: true })] })
  onTestFinished(() => sluice.dispose())
  const { ctx } = sluice
  const tally = { writes: 0, questions: 0, kills: 0 }
  let onWrite
  for (const name of WRITES) ctx.tools.register(tool(name, ({ id }) => onWrite(id)))

  async function play({ policy, grants, batches, answers, isLive }) {
    const calls = batches
      .flat()
      .map((each, id, all) => ({ ...each, id, isAfterWeb: all.slice(0, id).some(({ name }) => name === 'web') }))
    const [approved, denied, covered, made, faults] = [new Set(), new Set(), new Set(grants), new Set(), []]
    let isStopped = false
    onWrite = (id) => {
      const write = calls[id]
      const before = [...made].filter((earlier) => earlier.id < id)
      const verdicts = (ruling) =>
        policy[ruling].flatMap((rule) => (rule.tool === write.name ? [rule.condition[1](write, before)] : []))
      const isFree = !verdicts('ask').some(Boolean) && (verdicts('allow').includes(true) || covered.has(write.name))
      if (isStopped || denied.has(id) || verdicts('deny').some(Boolean) || !(approved.has(id) || isFree))
        faults.push(id)
      made.add(write)
      tally.writes++
    }

    let turn = 0
    function reply(waiting) {
      const { decision, reach, killAt } = answers[turn++ % answers.length]
      const chosen = reach === 'all' ? waiting : [reach === 'last' && !isLive ? waiting.at(-1) : waiting[0]]
      const isYes = decision === 'approve'
      for (const { arguments: args } of chosen) (isYes ? approved : denied).add(args.id)
      const longer = isYes && (reach === 'run' || reach === 'always') ? reach : undefined
      if (longer) covered.add(chosen[0].name)
      isStopped ||= !isYes && reach === 'stop'
      tally.questions++
      const requestId = isLive ? undefined : chosen.map(({ id }) => id)
      return {
        killAt,
        answer: { decision, all: reach === 'all', for: longer, stop: isStopped || undefined, requestId },
      }
    }

    for (const { id } of await ctx.approval.grants()) await ctx.approval.revoke(id)
    for (const name of grants)
      await sluice.approve((await sluice.run(`await tools.${name}({})`)).runId, { for: 'always' })
    const config = Object.entries(policy).map(([ruling, list]) => [
      ruling,
      list.map((rule) => ({ tool: rule.tool, when: rule.condition[0] })),
    ])
    const undo = [ctx.tools.addPolicy(Object.fromEntries(config))]
    if (isLive)
      undo.push(
        ctx.on('approval/request', (request) => request.answer(async (question) => reply(question.calls).answer)),
      )

    /** What the store would hold if the host died at an event. The abort keeps the old attempt from going on. */
    async function attempt(killAt, go) {
      const host = new AbortController()
      let [count, last] = [0, undefined]
      const onEvent = ({ seq, type }) => {
        // An answer that a person gave is on disk before any write relies on it.
        if (count++ < killAt || last !== undefined || !type.startsWith('run/') || type === 'run/ended') return
        last = seq
        host.abort()
      }
      const result = await go({ signal: host.signal, onEvent })
      if (last === undefined) return result
      tally.kills++
      return {
        status: 'killed',
        runId: await storeRun(sluice, (await eventsOf(sluice, result.runId)).slice(0, last + 1)),
      }
    }

    let next = 0
    const batch = ({ length }) =>
      calls
        .slice(next, (next += length))
        .map(({ name, id, amount }) => `tools.${name}({ id: ${id}, amount: ${amount} })`)
    const program = batches.map((each) => `await Promise.allSettled([${batch(each)}])`).join('\n')
    try {
      let result = await attempt(answers.at(-1).killAt, (options) => sluice.run(program, options))
      while (result.status === 'paused' || result.status === 'killed') {
        const { runId, pending = [] } = result
        const { answer, killAt = Infinity } = pending[0]?.kind === 'approval' ? reply(pending) : {}
        if (answer) await ctx.runs.answer(runId, answer.decision, answer)
        result = await attempt(killAt, (options) => sluice.resume(runId, { ...options, inDoubt: 'retry' }))
      }
      if (faults.length) throw new Error(`Nothing covers the write ${faults[0]}.`)
      expect(result.error?.kind).toBe(isStopped ? 'stopped' : undefined)
    } finally {
      for (const dispose of undo) await dispose()
    }
  }

  await fc.assert(fc.asyncProperty(scenario, play), { seed: 14, numRuns, endOnFailure: true })
  return tally
}

it('no write runs unless a rule, a grant or an answer covers it, also across pauses and kills', async () => {
  const { writes, questions, kills } = await check(Number(process.env.SLUICE_TEST_RUNS ?? 80))
  expect(Math.min(writes, questions, kills)).toBeGreaterThan(25)
})

it('that check fails if an answer for one tool is taken for every tool', async () => {
  const { answerForTool } = Answers.prototype
  const sabotage = vi.spyOn(Answers.prototype, 'answerForTool').mockImplementation(function () {
    return WRITES.map((name) => answerForTool.call(this, name)).find(Boolean)
  })
  onTestFinished(() => sabotage.mockRestore())
  await expect(check(400)).rejects.toHaveProperty('cause.message', expect.stringContaining('Nothing covers'))
})
