import { digestOf } from '../digest.ts'
import { MAX_ROWS } from '../plan.ts'

/** The planner's weights, in points. A perfect match has `relevance`. */
export const POLICY = {
  maxCandidates: 512,
  maxRows: MAX_ROWS,
  relevance: 1000,
  /** How much an entry and a request must have in common for full relevance. */
  support: { nameWeight: 1.75, minWords: 3, maxWords: 25, perTenfold: 0.15, maxEntries: 200 },
  history: { success: 25, maxBonus: 100, failure: 100, maxPenalty: 500 },
  /** `attention` is what any capability costs: a question, and a place in the prompt. */
  cost: { attention: 330, tokensPerPoint: 100, permission: 15, process: 20 },
} as const

export const POLICY_DIGEST = digestOf(POLICY)
