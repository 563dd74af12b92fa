import { messageOf } from '@sluice/core/internal'
import type { ToolSearch } from '@sluice/tool-search'
import type { Entry } from '../catalog/entry.ts'
import type { Identity, Plan, Row, Why } from '../plan.ts'
import type { Evidence } from '../reducer/state.ts'
import { POLICY, POLICY_DIGEST } from './policy.ts'
import { type Match, Relevance } from './relevance.ts'
import { select } from './select.ts'

const MAX_LISTED_DROPS = 5

/** What the planner knows of the host. */
export interface Circumstances {
  search: ToolSearch
  signal: AbortSignal
  canRunAgents: boolean
  evidence: Readonly<Record<string, Evidence>>
  /** The row under which an id is active. It keeps its content for as long as it stays in the plan. */
  activeRow(id: string): Row | undefined
  isInstalled(capability: Identity): boolean
}

export function planOf(capabilities: Row[], audit: Partial<Plan['audit']> = {}): Plan {
  const blank = { policy: POLICY_DIGEST, poolSize: 0, evaluations: 0, dropped: [] }
  return { status: 'ready', capabilities, audit: { ...blank, ...audit } }
}

export function degradedPlan(code: string, reason: string): Plan {
  return { ...planOf([]), status: 'degraded', code, reason }
}

export function rowOf(entry: Entry, isInstalled: Circumstances['isInstalled']): Row {
  const { id, kind, catalog, description, source, advice } = entry
  const identity = { id, kind, catalog, content: entry.content() }
  const actionability = advice ? 'manual' : isInstalled(identity) ? 'load' : 'install'
  return { ...identity, actionability, description, disclosure: { source, ...entry.disclosure }, advice }
}

export class Planner {
  readonly #relevance: Relevance

  constructor(entries: Iterable<Entry>) {
    this.#relevance = new Relevance(entries)
  }

  async plan(task: string, host: Circumstances): Promise<Plan> {
    const dropped: Plan['audit']['dropped'] = []
    const drop = ({ id }: Entry, reason: string): void =>
      void (dropped.length < MAX_LISTED_DROPS && dropped.push({ id, reason }))

    const pool = new Set<Weighed>()
    for (const match of await this.#relevance.rank(host.search, task, host.signal)) {
      const candidate = weigh(match, host.evidence[match.entry.id])
      const obstacle = obstacleTo(match.entry, host)
      if (!obstacle) pool.add(candidate)
      else if (candidate.benefit > 0) drop(match.entry, obstacle)
      if (pool.size === POLICY.maxCandidates) break
    }

    const audit = { poolSize: pool.size, evaluations: 0, dropped }
    // An entry's files are first read here. If they are broken, the choice is made again without it.
    while (true) {
      const { picked, evaluations } = select([...pool])
      audit.evaluations += evaluations
      const rows = picked.flatMap((candidate): Row[] => {
        const { entry, matched, relevance, history, cost } = candidate
        try {
          const active = host.activeRow(entry.id)
          const row: Row = active ? { ...active, actionability: 'load' } : rowOf(entry, host.isInstalled)
          return [{ ...row, why: { matched, relevance, history, cost } }]
        } catch (error) {
          pool.delete(candidate)
          drop(entry, `${entry.source}: ${messageOf(error)}`)
          return []
        }
      })
      if (rows.length < picked.length) continue
      return rows.length ? planOf(rows, audit) : { ...planOf([], audit), status: 'abstained', ...abstention(audit) }
    }
  }
}

type Weighed = Match & Why & { benefit: number }

function weigh(match: Match, { successes, failures }: Evidence = { successes: 0, failures: 0 }): Weighed {
  const { success, maxBonus, failure, maxPenalty } = POLICY.history
  const { attention, tokensPerPoint, permission, process } = POLICY.cost
  const { tokens, permissions, processes } = match.entry.needs
  const history = Math.max(-maxPenalty, Math.min(maxBonus, successes * success - failures * failure))
  const cost = attention + Math.ceil(tokens / tokensPerPoint) + permissions * permission + processes * process
  return { ...match, history, cost, benefit: match.relevance + history - cost }
}

function obstacleTo({ kind, distrust, requiredVariables = [] }: Entry, host: Circumstances): string | undefined {
  if (kind === 'agent' && !host.canRunAgents) return 'an agent needs a model, and none is configured'
  const missing = requiredVariables.filter((name) => !process.env[name])
  return distrust ?? (missing.length ? `it needs ${missing.join(', ')} in the environment` : undefined)
}

function abstention({ poolSize, dropped }: Omit<Plan['audit'], 'policy'>): Pick<Plan, 'code' | 'reason'> {
  if (dropped.length) return { code: 'not-usable', reason: 'What matches this task cannot be used here.' }
  if (!poolSize) return { code: 'no-match', reason: 'Nothing in the catalog matches this task.' }
  return { code: 'not-worth-it', reason: 'Nothing in the catalog matches this task well enough to be worth its cost.' }
}
