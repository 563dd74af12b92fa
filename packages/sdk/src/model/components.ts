import { descend, evaluate, type Recursion } from './recursion.ts'

/** Groups nodes that reach each other (Tarjan's algorithm). A group comes after every group that it reaches. */
export function components(nodes: Iterable<string>, successors: (node: string) => Iterable<string>): string[][] {
  const groups: string[][] = []
  const open: string[] = []
  const positions = new Map<string, number>()

  /** Returns the lowest position in `open` that the node reaches. */
  function* visit(node: string): Recursion<number> {
    const position = open.push(node) - 1
    positions.set(node, position)
    let lowest = position
    for (const next of successors(node)) lowest = Math.min(lowest, positions.get(next) ?? (yield* descend(visit(next))))
    if (lowest < position) return lowest
    const group = open.splice(position)
    for (const member of group) positions.set(member, Infinity)
    groups.push(group)
    return Infinity
  }

  for (const node of nodes) if (!positions.has(node)) evaluate(visit(node))
  return groups
}
