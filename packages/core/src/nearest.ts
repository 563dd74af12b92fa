const MAX_COMPARED_LENGTH = 80

/** The name that `wanted` was most likely meant to be, if any is close enough to suggest. */
export function nearestName(wanted: string, names: Iterable<string>): string | undefined {
  const target = fold(wanted)
  if (!target) return undefined
  let best: string | undefined
  let bestCost = Math.max(2, target.length / 3) + 0.5
  for (const name of names) {
    const whole = fold(name)
    const last = fold(name.slice(name.lastIndexOf('.') + 1))
    const isPart = whole.startsWith(target) || target.endsWith(last || whole)
    // A slip in the whole name beats a forgotten namespace, which beats a name that is only partly there.
    const cost = Math.min(
      editDistance(target, whole, bestCost),
      editDistance(target, last, bestCost) + 0.25,
      isPart ? 2.25 : Infinity,
    )
    if (cost < bestCost) [best, bestCost] = [name, cost]
  }
  return best
}

/** Letter case and separators are the commonest slips, so they do not count. */
function fold(name: string): string {
  return name
    .slice(0, MAX_COMPARED_LENGTH)
    .toLowerCase()
    .replace(/[-_. ]/g, '')
}

function editDistance(a: string, b: string, limit: number): number {
  if (Math.abs(a.length - b.length) >= limit) return Infinity
  const row = Array.from({ length: b.length + 1 }, (_, index) => index)
  for (let i = 1; i <= a.length; i++) {
    let diagonal = i - 1
    row[0] = i
    for (let j = 1; j <= b.length; j++) {
      const above = row[j] as number
      row[j] = Math.min(above + 1, (row[j - 1] as number) + 1, diagonal + (a[i - 1] === b[j - 1] ? 0 : 1))
      diagonal = above
    }
  }
  return row[b.length] as number
}
