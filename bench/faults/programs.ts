import { hash } from 'node:crypto'

/** Gives a whole number below its argument. */
export type Random = (below: number) => number

export function seeded(seed: number): Random {
  let draws = 0
  return (below) =>
    Math.floor(((hash('sha256', `${seed} ${draws++}`, 'buffer').readUInt32BE() + 0.5) / 2 ** 32) * below)
}

export interface Program {
  name: string
  code: string
  /** The keys of its calls, in order. */
  reads: string[]
  writes: string[]
  /** How many times the server could interrupt it. */
  moments: number
}

// A write carries a random token, which the program also returns, so a replay that took another course shows.
const PRELUDE = `const tokens = [], reads = []
const read = async (key) => void reads.push((await tools.ledger.read({ key })).key)
const send = (tool, key) => tools.ledger[tool]({ key, token: tokens[tokens.push(Math.random()) - 1] })`

/** Rounds of parallel reads with writes among them. One write in ten needs approval. */
export function createProgram(name: string, random: Random): Program {
  const reads: string[] = []
  const writes: string[] = []
  const call = (isWrite: boolean): string => {
    const key = `${name}/${reads.length + writes.length}`
    ;(isWrite ? writes : reads).push(key)
    return isWrite ? `send('${random(10) ? 'write' : 'guarded'}', '${key}')` : `read('${key}')`
  }
  const rounds = Array.from({ length: 4 + random(4) }, () => {
    const parallel = Array.from({ length: 2 + random(4) }, () => call(random(4) === 0))
    const timer = random(3) ? '' : `await new Promise((resolve) => setTimeout(resolve, ${random(4)}))\n`
    return `await Promise.all([${parallel.join(', ')}])\n${timer}await ${call(true)}`
  })
  const code = [PRELUDE, ...rounds, 'return { tokens, reads }'].join('\n')
  return { name, code, reads, writes, moments: reads.length + 2 * writes.length }
}
