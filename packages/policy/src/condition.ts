import { createRequire } from 'node:module'
import { posix } from 'node:path'
import type * as Cel from '@marcbachmann/cel-js'
import type { JsonValue } from '@sluice/core'
import type * as Re2 from 're2js'

/** What a rule's `when` can ask about a call. */
export interface Facts {
  readonly args: JsonValue
  readonly user: object
  readonly history: { count(pattern: string): number; seen(pattern: string): boolean }
}

export interface Condition {
  /** Throws if it cannot be evaluated, as when an argument is missing. */
  holds(facts: Facts): boolean
  readonly usesSeen: boolean
  /** The tool names that it gives to `count` and `seen`. */
  readonly patterns: readonly string[]
  /** The fields of `args` that it names. */
  readonly argumentNames: readonly string[]
}

const MAX_KEPT_PATHS = 1000
const MAX_KEPT_PATH_CHARS = 500

// The libraries load on first use, so that a config with no `when` does not pay for them.
const require = createRequire(import.meta.url)
const expressions = new Map<string, Re2.RE2JS>()
/** Rules look at the same folders in every call, and at the same path in every rule. */
const splitPaths = new Map<string, string[]>()
let environment: Cel.Environment | undefined
/** Of the call that is being decided. CEL gives a function nothing but its arguments. */
let history: Facts['history']

/** Compiles a CEL expression. Throws an error that has the position of what is wrong. */
export function compileCondition(source: string): Condition {
  const calls: { name: string; text: string | undefined }[] = []
  const argumentNames: string[] = []
  let evaluate: Cel.ParseResult
  try {
    evaluate = (environment ??= createEnvironment()).parse(source)
    for (const node of nodesOf(evaluate.ast)) {
      if (node.op === 'call') calls.push({ name: node.args[0], text: literalOf(node.args[1][0]) })
      argumentNames.push(...argumentIn(node))
      if (node.op === 'rcall' && node.args[0] === 'matches') useLinearMatch(node)
    }
    const { error, type } = evaluate.check()
    if (error) throw error
    if (type !== 'bool' && type !== 'dyn') throw new Error(`it must be true or false, and is of type ${type}`)
  } catch (error) {
    const { range } = error as Partial<Cel.ParseError>
    throw new Error(`not a valid condition at character ${(range?.start ?? 0) + 1}: ${summaryOf(error)}`)
  }
  return {
    usesSeen: calls.some(({ name }) => name === 'seen'),
    patterns: calls.flatMap(({ name, text }) => ((name === 'seen' || name === 'count') && text) || []),
    argumentNames,
    holds(facts) {
      history = facts.history
      const value: unknown = evaluate(facts)
      if (typeof value === 'boolean') return value
      throw new Error('it is neither true nor false')
    },
  }
}

/** The library's full message quotes the expression over several lines. */
export function summaryOf(error: unknown): string {
  return (error as Partial<Cel.ParseError>).summary ?? (error as Error).message
}

function createEnvironment(): Cel.Environment {
  const { Environment } = require('@marcbachmann/cel-js') as typeof Cel
  const created = new Environment({ homogeneousAggregateLiterals: false })
    .registerVariable('args', 'map')
    .registerVariable('user', 'map')
    .registerFunction('within(string, string): bool', within)
    .registerFunction('count(string): int', (pattern: string) => BigInt(history.count(pattern)))
    .registerFunction('seen(string): bool', (pattern: string) => history.seen(pattern))
    .registerFunction('string.re2(string): bool', (text: string, pattern: string) =>
      (expressions.get(pattern) as Re2.RE2JS).test(text),
    )
  // Every JSON number is a double to CEL, which would refuse `args.amount * 2`.
  const operators: Record<string, (a: number, b: number) => number> = {
    '+': (a, b) => a + b,
    '-': (a, b) => a - b,
    '*': (a, b) => a * b,
    '/': (a, b) => a / b,
    '%': (a, b) => a % b,
  }
  for (const [sign, apply] of Object.entries(operators)) {
    for (const signature of [`double ${sign} int`, `int ${sign} double: double`])
      created.registerOperator(signature, (a: number | bigint, b: number | bigint) => apply(Number(a), Number(b)))
  }
  return created
}

/** The library's `matches` backtracks, and a model writes the text. RE2, which CEL specifies, takes linear time. */
function useLinearMatch(node: Extract<Cel.ASTNode, { op: 'rcall' }>): void {
  const [argument = node] = node.args[2]
  const pattern = literalOf(argument)
  try {
    if (pattern === undefined) throw new Error('the pattern of matches must be text in quotes')
    expressions.set(pattern, (require('re2js') as typeof Re2).RE2JS.compile(pattern))
  } catch (error) {
    throw Object.assign(error as Error, { range: argument.range })
  }
  node.args[0] = 're2'
}

function* nodesOf(tree: unknown): Generator<Cel.ASTNode> {
  if (Array.isArray(tree)) for (const item of tree) yield* nodesOf(item)
  const node = tree as Cel.ASTNode | null
  if (!node?.op) return
  yield node
  yield* nodesOf(node.args)
}

/** The name in `args.NAME` or `args["NAME"]`, if the node is one of those. */
function argumentIn(node: Cel.ASTNode): string[] {
  if (node.op !== '.' && node.op !== '[]') return []
  const [object, key] = node.args
  const name = typeof key === 'string' ? key : literalOf(key)
  return name && object.op === 'id' && object.args === 'args' ? [name] : []
}

function literalOf(node: Cel.ASTNode | undefined): string | undefined {
  return node?.op === 'value' && typeof node.args === 'string' ? node.args : undefined
}

/** Servers differ on whether a backslash separates folders, so a path whose place depends on that has no answer. */
function within(path: string, folder: string): boolean {
  const answer = liesIn(path, folder)
  if (!path.includes('\\') && !folder.includes('\\')) return answer
  if (answer === liesIn(path.replaceAll('\\', '/'), folder.replaceAll('\\', '/'))) return answer
  throw new Error('the path has a backslash, which may or may not separate folders')
}

function liesIn(path: string, folder: string): boolean {
  const [inner, outer] = [segmentsOf(path), segmentsOf(folder)]
  return outer.every((segment, index) => inner[index] === segment) && inner[outer.length] !== '..'
}

/** The first is the root. `~` and a drive count as roots, since a server may expand them. */
function segmentsOf(path: string): string[] {
  const known = splitPaths.get(path)
  if (known) return known
  const [root = ''] = /^(?:\/|~[^/]*|[a-z]:)/i.exec(path) ?? []
  const rest = posix.normalize(root === '/' ? path : `./${path.slice(root.length)}`)
  const segments = [root, ...rest.split('/').filter((segment) => segment && segment !== '.')]
  if (splitPaths.size === MAX_KEPT_PATHS) splitPaths.clear()
  if (path.length <= MAX_KEPT_PATH_CHARS) splitPaths.set(path, segments)
  return segments
}
