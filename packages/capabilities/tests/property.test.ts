import fc from 'fast-check'
import { expect, test } from 'vitest'
import { sha256 } from '../src/digest.ts'
import { replay } from '../src/index.ts'
import { answerTo, DEGRADED, KINDS, machine, plan, receiptFor, row } from './machine.ts'

const IDS = KINDS.flatMap((kind) => [...'abc'].map((name) => `${kind}:${name}`))
const rarely = (usual, rare) => fc.constantFrom(...Array(9).fill(usual), rare)
const rows = fc.uniqueArray(
  fc.tuple(
    fc.constantFrom(...IDS),
    fc.constantFrom('load', 'load', 'install', 'install', 'manual'),
    rarely('one', 'two'),
  ),
  { selector: ([id]) => id, maxLength: 5, size: 'max' },
)
const often = (name, times) => Array(times).fill(name)
const moves = fc.record({
  move: fc.constantFrom(
    ...often('settle', 12),
    ...often('lease', 4),
    'plan',
    'plan',
    'degrade',
    'turn',
    'fail',
    'expire',
    'deny',
    'forge',
    'other',
  ),
  pick: fc.nat(99),
  rows,
})

function eventFor({ move, pick, rows }, { pending, plan: committed, level }) {
  const owner = 'ab'[pick % 2]
  const action = pending[pick % pending.length]
  const leasable = committed?.capabilities.filter(({ actionability }) => actionability !== 'manual') ?? []
  if (!level && pick % 2) return { type: 'SessionStarted', level: 'managing' }
  if (move === 'plan' || !committed) return { type: 'IntentObserved', plan: plan(rows.map((parts) => row(...parts))) }
  if (move === 'degrade') return { type: 'IntentObserved', plan: DEGRADED }
  if (move === 'turn') return { type: 'TurnStarting', exposure: owner }
  if (move === 'other') {
    const capabilityId = IDS[pick % IDS.length]
    if (pick < 15) return { type: 'SessionEnded' }
    if (pick < 60) return { type: 'UserDecision', decision: { kind: 'remove', capabilityId } }
    return { type: 'ToolCallObserved', capabilityId, ok: pick % 2 === 0 }
  }
  if (move === 'lease' || !action) {
    return {
      type: 'ReassessmentRequested',
      owner,
      exposure: owner,
      ids: leasable.slice(pick > 80 ? 2 : 0).map(({ id }) => id),
    }
  }
  if (move === 'fail') return { type: 'ActionFailed', actionId: action.id, reason: 'It broke.' }
  if (move === 'expire') return { type: 'ActionExpired', actionId: action.id }
  if (move === 'forge') {
    return {
      type: 'ActionApplied',
      receipt: { ...receiptFor(action), capabilities: [{ ...action.capability, content: sha256('forged') }] },
    }
  }
  if (action.type !== 'RequestConsent') return { type: 'ActionApplied', receipt: receiptFor(action) }
  return { type: 'UserDecision', decision: answerTo(action, move === 'deny' ? 'deny' : 'grant') }
}

test('whatever happens, installs have consent, active ones have receipts, five at most are active, and replay agrees', () => {
  const reached = { installs: 0, mostActive: 0 }
  const keyOf = ({ id, content }) => `${id} ${content}`
  const property = fc.property(fc.array(moves, { minLength: 40, maxLength: 80 }), (sequence) => {
    const m = machine()
    // What a host would really have, kept apart from the reducer's own account.
    const [present, mounted] = [new Set(), new Set()]
    for (const step of sequence) {
      const event = eventFor(step, m.state)
      let actions
      try {
        actions = m.send(event).actions
      } catch (error) {
        if (error.code === 'INVALID_EVENT') continue
        throw error
      }
      const { type, receipt, decision } = event
      if (type === 'SessionStarted') mounted.clear()
      for (const listed of event.plan?.capabilities ?? [])
        if (listed.actionability === 'load') present.add(keyOf(listed))
      if (receipt?.type === 'InstallCapability') present.add(keyOf(receipt.capabilities[0]))
      if (receipt?.type === 'ActivateCapability') mounted.add(keyOf(receipt.capabilities[0]))
      if (receipt?.type === 'DeactivateCapability') mounted.delete(keyOf(receipt.capabilities[0]))

      const installs = actions.filter((action) => action.type === 'InstallCapability').map(({ digest }) => digest)
      const all = Object.values(m.state.capabilities)
      expect({
        installs,
        unaccounted: all.filter(({ installed }) => installed && !present.has(keyOf(installed))),
        active: new Set(all.flatMap(({ active }) => (active ? keyOf(active) : []))),
        isWithinLimit: mounted.size <= 5,
        asksOneThing: m.state.pending.filter((action) => action.type === 'RequestConsent').length <= 1,
      }).toEqual({
        installs: decision?.kind === 'grant' ? [decision.digest] : [],
        unaccounted: [],
        active: mounted,
        isWithinLimit: true,
        asksOneThing: true,
      })
      reached.installs += installs.length
      reached.mostActive = Math.max(reached.mostActive, mounted.size)
    }
    expect(JSON.parse(JSON.stringify(m.state))).toStrictEqual(m.state)
    expect(replay('test', JSON.parse(JSON.stringify(m.log)))).toStrictEqual(m.state)
  })
  fc.assert(property, { seed: 8, numRuns: 150 })
  expect(reached.installs).toBeGreaterThan(100)
  expect(reached.mostActive).toBe(5)
}, 60_000)
