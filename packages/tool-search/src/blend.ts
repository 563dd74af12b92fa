export interface Ranking {
  readonly weight: number
  readonly scores: ArrayLike<number>
}

/** The weighted mean of the rankings, each scaled so that its best score is 1. */
export function blend(rankings: readonly Ranking[], length: number): Float64Array {
  const totalWeight = rankings.reduce((sum, { weight }) => sum + weight, 0)
  const blended = new Float64Array(length)
  for (const { weight, scores } of rankings) {
    const matches = new Float64Array(scores).map((score) => (score > 0 && score < Infinity ? score : 0))
    const best = matches.reduce((a, b) => Math.max(a, b), 0)
    if (best === 0) continue
    for (let position = 0; position < length; position++) {
      blended[position] = (blended[position] ?? 0) + ((matches[position] ?? 0) / best) * (weight / totalWeight)
    }
  }
  return blended
}

/** The positions of the highest positive scores, best first. Ties keep their order. */
export function topPositions(scores: Float64Array, limit: number): number[] {
  const lowest = Math.max(scores.toSorted().at(-limit) ?? 0, Number.MIN_VALUE)
  const at = (position: number): number => scores[position] ?? 0
  const positions = [...scores.keys()].filter((position) => at(position) >= lowest)
  return positions.sort((a, b) => at(b) - at(a)).slice(0, limit)
}
