import { POLICY } from './policy.ts'

export interface Candidate {
  /** Its relevance and history, less its cost. */
  benefit: number
  relevance: number
  matched: readonly string[]
}

/** Two that answer the same words of a request are worth little more than the better of them. */
function overlap(a: Candidate, b: Candidate): number {
  const shared = a.matched.filter((word) => b.matched.includes(word)).length
  return (
    shared && Math.round((Math.min(a.relevance, b.relevance) * shared) / Math.min(a.matched.length, b.matched.length))
  )
}

/** Fills greedily, then exchanges one for others while the total improves. Of equals, the earlier wins. */
export function select<T extends Candidate>(pool: readonly T[]): { picked: T[]; evaluations: number } {
  const worthwhile = pool.filter(({ benefit }) => benefit > 0)
  let evaluations = pool.length

  const gain = (candidate: T, others: readonly T[]): number => {
    evaluations++
    return others.reduce((rest, other) => rest - overlap(candidate, other), candidate.benefit)
  }
  const total = (set: T[]): number => set.reduce((sum, member, index) => sum + gain(member, set.slice(0, index)), 0)
  const fill = (set: T[], excluded?: T): T[] => {
    if (set.length === POLICY.maxRows) return set
    let best: { candidate?: T; gain: number } = { gain: 0 }
    for (const candidate of worthwhile) {
      if (candidate.benefit <= best.gain || candidate === excluded || set.includes(candidate)) continue
      const added = gain(candidate, set)
      if (added > best.gain) best = { candidate, gain: added }
    }
    return best.candidate ? fill([...set, best.candidate], excluded) : set
  }
  const improve = (set: T[]): T[] => {
    const current = total(set)
    for (const member of set) {
      const exchanged = fill(
        set.filter((other) => other !== member),
        member,
      )
      if (total(exchanged) > current) return improve(fill(exchanged))
    }
    return set
  }

  const picked = improve(fill([])).sort((a, b) => b.benefit - a.benefit)
  return { picked, evaluations }
}
