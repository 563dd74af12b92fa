import { sha256 } from '../src/digest.ts'
import { initialState, reduce } from '../src/index.ts'
import { degradedPlan, planOf } from '../src/planner/planner.ts'
import { subjectsOf } from '../src/reducer/state.ts'

export const KINDS = ['skill', 'agent', 'mcp-server']
export const DEGRADED = degradedPlan('catalog-unreachable', 'It is down.')

export function row(id, actionability = 'load', content = 'one') {
  const identity = { id, kind: id.split(':')[0], catalog: 'main', content: sha256(content) }
  return { ...identity, actionability, description: id, disclosure: { source: 'there' } }
}

export const plan = (rows) => (rows.length ? planOf(rows) : { ...planOf([]), status: 'abstained', code: 'no-match' })

export function receiptFor(action) {
  const { id, type, digest } = action
  const prompt = type === 'PreparePromptContext' ? { prompt: { hash: sha256('text'), size: 4 } } : {}
  return { id, type, digest, capabilities: subjectsOf(action), ...prompt }
}

export const answerTo = ({ id, install, policy }, kind) => ({ kind, requestId: id, digest: install, policy })

/** The reducer, with its state and its log. */
export function machine(level = 'managing') {
  const self = {
    state: initialState('test'),
    log: [],
    send(body) {
      const event = { scope: 'test', revision: self.state.revision, ...body }
      const result = reduce(self.state, event)
      self.state = result.state
      self.log.push(event)
      return { ...result, types: result.actions.map(({ type }) => type) }
    },
    plan: (...rows) => self.send({ type: 'IntentObserved', plan: plan(rows) }),
    lease: (ids, owner = 'a') => self.send({ type: 'ReassessmentRequested', owner, exposure: owner, ids }),
    answer: (kind, question = self.state.pending.at(-1)) =>
      self.send({ type: 'UserDecision', decision: answerTo(question, kind) }),
    apply: (action = self.state.pending[0], changes = {}) =>
      self.send({ type: 'ActionApplied', receipt: { ...receiptFor(action), ...changes } }),
    fail: () => self.send({ type: 'ActionFailed', actionId: self.state.pending[0].id, reason: 'It broke.' }),
    expire: () => self.send({ type: 'ActionExpired', actionId: self.state.pending[0].id }),
    activate(...ids) {
      self.plan(...ids.map((id) => row(id)))
      self.lease(ids)
      while (self.state.pending.length) self.apply()
    },
  }
  self.send({ type: 'SessionStarted', level })
  return self
}
