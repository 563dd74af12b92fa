import { describe, expect, test } from 'vitest'
import { digestOf, sha256 } from '../src/digest.ts'
import { replay } from '../src/index.ts'
import { answerTo, DEGRADED, KINDS, machine, plan, receiptFor, row } from './machine.ts'

describe('events', () => {
  test.each([
    ['a stale revision', { revision: 0 }, /expects revision 0/],
    ['another scope', { scope: 'other' }, /belongs to other/],
    ['an unknown type', { type: 'Nonsense' }, /rejected/],
    ['a plan of six rows', { type: 'IntentObserved', plan: plan([...'abcdef'].map((n) => row(`skill:${n}`))) }, /5/],
    ['a row of the wrong kind', { type: 'IntentObserved', plan: plan([{ ...row('skill:a'), kind: 'agent' }]) }, /kind/],
    [
      'a call of what is no capability',
      { type: 'ToolCallObserved', capabilityId: 'constructor', ok: true },
      /KIND:NAME/,
    ],
  ])('an event with %s throws and changes nothing', (_, changes, message) => {
    const m = machine()
    const before = structuredClone(m.state)
    expect(() => m.send({ type: 'SessionEnded', ...changes })).toThrow(message)
    expect(m.state).toEqual(before)
  })

  test('a session ends by deactivating everything, and then takes no plan', () => {
    const m = machine()
    m.activate('skill:a', 'agent:b')
    expect(m.send({ type: 'SessionEnded' }).types).toEqual(['DeactivateCapability', 'DeactivateCapability'])
    m.apply()
    m.apply()
    expect(m.state.capabilities).toEqual({})
    expect(() => m.plan()).toThrow('no session')
  })

  test('a host that takes up a log has nothing active, and keeps the evidence', () => {
    const m = machine()
    m.activate('skill:a')
    for (const ok of [true, true, false]) m.send({ type: 'ToolCallObserved', capabilityId: 'skill:a', ok })
    m.send({ type: 'SessionStarted', level: 'managing' })
    expect([m.state.capabilities, m.state.evidence]).toEqual([{}, { 'skill:a': { successes: 2, failures: 1 } }])
    expect(replay('test', JSON.parse(JSON.stringify(m.log)))).toEqual(m.state)
  })
})

describe('plans', () => {
  test('every row is kept in order and presented, and a manual one has no lifecycle', () => {
    const m = machine()
    const rows = [row('mcp-server:z', 'manual'), row('skill:b', 'install'), row('agent:a')]
    expect(m.plan(...rows).actions).toEqual([{ type: 'PresentBundle', plan: plan(rows) }])
    expect(m.state).toMatchObject({ plan: plan(rows), advice: [rows[0]] })
    expect(Object.keys(m.state.capabilities)).toEqual(['skill:b', 'agent:a'])
    expect(() => m.lease(['mcp-server:z'])).toThrow('advice')
    expect(() => m.lease(['skill:other'])).toThrow('not in the committed plan')
  })

  test('a degraded plan is committed, clears the advice and leaves all else, an open question included', () => {
    const m = machine()
    m.activate('skill:a')
    m.send({ type: 'ToolCallObserved', capabilityId: 'skill:a', ok: true })
    m.plan(row('skill:a'), row('skill:b', 'install'), row('skill:c', 'install'), row('agent:d', 'manual'))
    m.lease(['skill:a', 'skill:b', 'skill:c'])
    m.answer('deny')
    const before = m.state
    expect(m.send({ type: 'IntentObserved', plan: DEGRADED })).toMatchObject({
      actions: [],
      diagnostics: [{ code: 'planner-failed' }],
    })
    expect(m.state).toEqual({ ...before, plan: DEGRADED, advice: [], revision: before.revision + 1 })
    expect(m.answer('grant').types).toEqual(['InstallCapability'])
  })

  test('after a degraded plan, leases can be renewed and a question keeps its policy', () => {
    const m = machine()
    m.plan(row('skill:a', 'install'))
    const [question] = m.lease(['skill:a']).actions
    m.send({ type: 'IntentObserved', plan: { ...DEGRADED, audit: { ...DEGRADED.audit, policy: sha256('other') } } })
    expect(m.lease(['skill:a']).actions).toMatchObject([{ type: 'RequestConsent', policy: question.policy }])
    expect(() => m.lease(['skill:b'])).toThrow('not in the committed plan')
  })

  test('a sixth waits until one of five has gone', () => {
    const m = machine()
    m.activate(...[...'abcde'].map((name) => `skill:${name}`))
    m.plan(row('agent:f'))
    expect(m.lease(['agent:f']).types).toEqual([])
    expect(m.apply().types).toEqual(['ActivateCapability'])
  })
})

describe.each(KINDS)('%s', (kind) => {
  const [id, other] = [`${kind}:x`, `${kind}:y`]
  const asking = () => {
    const m = machine()
    m.plan(row(id, 'install'))
    m.lease([id])
    return m
  }

  test('other content for an active id is rejected, and the same content causes no churn', () => {
    const m = machine()
    m.activate(id)
    m.send({ type: 'ToolCallObserved', capabilityId: id, ok: true })
    const { capabilities, evidence } = m.state
    expect(() => m.plan(row(id, 'install', 'two'))).toThrow('different content')
    expect(m.plan(row(id)).types).toEqual(['PresentBundle'])
    expect(m.state).toMatchObject({ capabilities, evidence })
  })

  test('consent is asked one question at a time, bound to the exact install and the policy', () => {
    const m = machine()
    m.plan(row(id, 'install'), row(other, 'install'))
    const [question, ...rest] = m.lease([id, other]).actions
    expect([question.type, question.policy, rest]).toEqual(['RequestConsent', m.state.plan.audit.policy, []])
    for (const key of ['digest', 'policy']) {
      const decision = { ...answerTo(question, 'grant'), [key]: sha256('other') }
      expect(() => m.send({ type: 'UserDecision', decision })).toThrow('another install or another policy')
    }
    expect(() => m.apply(question)).toThrow('only a person')
    expect(m.answer('grant').actions).toMatchObject([
      { type: 'InstallCapability', digest: question.install },
      { type: 'RequestConsent', capability: { id: other } },
    ])
  })

  test.each([
    ['denial', (m) => m.answer('deny')],
    ['failure', (m) => m.answer('grant') && m.fail()],
  ])('%s blocks that install, and not one of other content', (_, refuse) => {
    const m = asking()
    refuse(m)
    m.plan(row(id, 'install'))
    expect(m.lease([id])).toMatchObject({ actions: [], diagnostics: [{ code: 'blocked' }] })
    expect(m.plan(row(id, 'install', 'two')).types).toEqual(['PresentBundle', 'RequestConsent'])
  })

  test.each([
    ['question', () => {}],
    ['install', (m) => m.answer('grant')],
  ])('an expired %s blocks nothing, and is asked again on the next lease', (_, advance) => {
    const m = asking()
    advance(m)
    expect(m.expire().actions).toEqual([])
    expect(m.lease([id]).types).toEqual(['RequestConsent'])
  })

  test.each([
    ['open', () => {}, ['RequestConsent']],
    ['expired', (m) => m.expire(), ['RequestConsent']],
    ['denied', (m) => m.answer('deny'), []],
    ['gone from the plan', (m) => m.plan(), []],
  ])('a call while it is inactive and its question is %s is accepted, and is no evidence', (_, advance, types) => {
    const m = asking()
    advance(m)
    expect(m.send({ type: 'ToolCallObserved', capabilityId: id, ok: true }).types).toEqual(types)
    expect([m.state.evidence, m.state.pending.length, m.state.capabilities[id]?.active]).toEqual([
      {},
      types.length,
      undefined,
    ])
  })

  test('any other event replaces the open question, and the old one cannot be answered', () => {
    const m = asking()
    const [old] = m.state.pending
    const { actions } = m.send({ type: 'TurnStarting', exposure: 'b' })
    expect(actions).toEqual([{ ...old, id: expect.not.stringContaining(old.id) }])
    expect(m.state.pending).toEqual(actions)
    expect(() => m.answer('grant', old)).toThrow('not the open question')
  })

  test.each([
    ['id', () => ({ id: '0.0' })],
    ['type', () => ({ type: 'ActivateCapability' })],
    ['digest', () => ({ digest: sha256('other') })],
    ['capability', (it) => ({ capabilities: [{ ...it, id: other }] })],
    ['kind', (it) => ({ capabilities: [{ ...it, kind: KINDS.find((name) => name !== kind) }] })],
    ['catalog', (it) => ({ capabilities: [{ ...it, catalog: 'other' }] })],
    ['content', (it) => ({ capabilities: [{ ...it, content: sha256('other') }] })],
  ])('a receipt with another %s is rejected, and the install stays pending', (_, change) => {
    const m = asking()
    const [install] = m.answer('grant').actions
    expect(() => m.apply(install, change(install.capability))).toThrow('rejected')
    expect([m.state.capabilities[id].installed, m.state.pending]).toEqual([undefined, [install]])
  })

  test('a good receipt records lineage, and activation follows with that content', () => {
    const m = asking()
    const [install] = m.answer('grant').actions
    expect(m.apply().actions).toMatchObject([{ type: 'ActivateCapability', capability: install.capability }])
    expect(m.state.capabilities[id].lineage).toEqual({ action: install.digest, receipt: digestOf(receiptFor(install)) })
    expect(m.state.capabilities[id].active).toBeUndefined()
    m.apply()
    expect(m.state.capabilities[id].active).toEqual(install.capability)
  })

  test('an install that the plan has overtaken does not stand for the new content', () => {
    const m = asking()
    m.answer('grant')
    m.plan(row(id, 'install', 'two'))
    expect(m.apply().actions).toMatchObject([{ type: 'RequestConsent', capability: { content: sha256('two') } }])
  })

  test('two leases activate it once, and it stays until the last is gone', () => {
    const m = machine()
    m.activate(id)
    expect([m.lease([id], 'b').types, m.lease([], 'a').types]).toEqual([[], []])
    expect(m.lease([], 'b').types).toEqual(['DeactivateCapability'])
  })

  test('leaving the plan deactivates it, and only that receipt removes its row', () => {
    const m = machine()
    m.activate(id)
    expect(m.plan().types).toEqual(['PresentBundle', 'DeactivateCapability'])
    expect(m.fail().actions).toEqual([])
    expect(m.state.capabilities[id].active).toBeDefined()
    m.plan()
    m.apply()
    expect(m.state.capabilities).toEqual({})
  })

  test('the old one comes back if its replacement fails to activate', () => {
    const m = machine()
    m.activate(id)
    m.plan(row(other))
    m.lease([other])
    m.apply()
    expect(m.fail().actions).toMatchObject([{ type: 'ActivateCapability', capability: { id } }])
    m.apply()
    expect(m.state.capabilities[id]).toMatchObject({ active: { id }, leases: [{ owner: 'a' }] })
  })

  test("a second exposure waits for the first one's receipt", () => {
    const m = machine()
    m.activate(id)
    m.lease([id], 'b')
    expect(m.send({ type: 'TurnStarting', exposure: 'a' }).actions).toMatchObject([
      { type: 'PrepareExposure', exposure: 'a' },
    ])
    expect(m.send({ type: 'TurnStarting', exposure: 'b' }).actions).toEqual([])
    expect(m.apply().actions).toMatchObject([{ type: 'PrepareExposure', exposure: 'b' }])
    for (const exposure of 'ab') m.send({ type: 'ProviderSubmissionObserved', exposure })
    expect(m.state.capabilities[id].exposures.map(({ status }) => status)).toEqual(['submitted', 'requested'])
  })

  test('removal deactivates first', () => {
    const m = machine()
    m.activate(id)
    expect(m.send({ type: 'UserDecision', decision: { kind: 'remove', capabilityId: id } }).types).toEqual([
      'DeactivateCapability',
    ])
    expect(m.apply().types).toEqual(['UninstallCapability'])
    m.apply()
    expect(m.state.capabilities[id].installed).toBeUndefined()
  })

  test('a query-only host recommends and does nothing else', () => {
    const m = machine('query-only')
    expect(m.plan(row(id), row(other, 'install')).types).toEqual(['PresentBundle'])
    expect(() => m.lease([id])).toThrow('leases nothing')
  })

  test('a prompt-context host prepares the load rows, which stay inactive and unleased', () => {
    const m = machine('prompt-context-activate')
    const { actions } = m.plan(row(id), row(other, 'install'))
    expect(actions).toMatchObject([{ type: 'PresentBundle' }, { type: 'PreparePromptContext', capabilities: [{ id }] }])
    expect(() => m.apply(actions[1], { prompt: undefined })).toThrow('hash and size')
    expect(m.apply().actions).toEqual([])
    expect(m.state.capabilities[id]).toMatchObject({ prepared: { hash: sha256('text'), size: 4 }, leases: [] })
    expect(m.state.capabilities[id].active).toBeUndefined()
  })
})
