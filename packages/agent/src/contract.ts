import { SluiceError, type ToolSchema } from '@sluice/core'
import { matcher } from '@sluice/tools/internal'
import { CONTROL_TOOLS } from './control-tools.ts'

/** Patterns of tool names, by the name of their group. */
export type Groups = Readonly<Record<string, readonly string[]>>

/** How a caller narrows one turn's tools. Nothing here grants a tool. */
export interface ToolSelection {
  /** Declares the turn's tools, as patterns. No other runs, not even `ask_user`. */
  tools?: readonly string[] | undefined
  /** Adds the group `native` to the declared tools. */
  includeNative?: boolean | undefined
  /** Tools or groups without which the turn fails, before the model is called. */
  require?: readonly string[] | undefined
  /** `false` withholds a group. `true` keeps it, whatever the message says. */
  groups?: Readonly<Record<string, boolean | undefined>> | undefined
}

type Names = readonly string[]
type ContractFields = Omit<TurnContract, 'permits' | 'rejection'>

const LISTED_TOOLS = 20

/** What one turn may use. */
export class TurnContract {
  /** The groups that have an offered tool. */
  readonly capabilities: Names
  /** The groups that the caller or the user's words ruled out. */
  readonly withheld: Names
  readonly required: Names
  readonly offered: Names
  /** Every tool that the agent's scope and policy would let run. */
  readonly executable: Names
  /** What was required and is not on offer. */
  readonly unavailable: Names
  readonly schemas: readonly ToolSchema[]
  readonly #offered: ReadonlySet<string>

  constructor({ capabilities, withheld, required, offered, executable, unavailable, schemas }: ContractFields) {
    const described = schemas.map(({ name }) => name)
    checkWithin(required, offered, 'is required but not offered')
    checkWithin(offered, executable, 'is offered but not executable')
    checkWithin(offered, described, 'is offered without a schema')
    checkWithin(described, offered, 'has a schema but is not offered')
    this.#offered = new Set(offered)
    if (this.#offered.size !== schemas.length) throw invalid('a tool has two schemas')

    this.capabilities = Object.freeze([...capabilities])
    this.withheld = Object.freeze([...withheld])
    this.required = Object.freeze([...required])
    this.offered = Object.freeze([...offered])
    this.executable = Object.freeze([...executable])
    this.unavailable = Object.freeze([...unavailable])
    this.schemas = Object.freeze([...schemas])
    Object.freeze(this)
  }

  readonly permits = (name: string): boolean => this.#offered.has(name)

  /** The message for a tool that is not permitted. It goes after the tool's name. */
  get rejection(): string {
    const work = this.offered.filter(doesWork)
    if (!work.length) return 'is not offered in this turn, nor is any other tool that could do the work.'
    const more = work.length > LISTED_TOOLS ? `, and ${work.length - LISTED_TOOLS} more` : ''
    return `is not offered in this turn. These tools are: ${work.slice(0, LISTED_TOOLS).join(', ')}${more}.`
  }
}

export function buildContract(
  executable: readonly ToolSchema[],
  groups: Groups,
  { tools: declared, includeNative, require = [], groups: switches = {} }: ToolSelection,
): TurnContract {
  const isDeclared = matcher(declared ?? ['*'])
  const isAdded = inGroups(groups, includeNative ? ['native'] : [])
  const withheld = Object.keys(switches).filter((group) => switches[group] === false)
  const isWithheld = inGroups(groups, withheld)

  const schemas = executable.filter(({ name }) => (isDeclared(name) || isAdded(name)) && !isWithheld(name))
  const offered = schemas.map(({ name }) => name)
  const satisfying = (need: string): Names =>
    offered.filter(doesWork).filter(Object.hasOwn(groups, need) ? inGroups(groups, [need]) : matcher([need]))
  return new TurnContract({
    capabilities: Object.keys(groups).filter((group) => satisfying(group).length),
    withheld,
    required: [...new Set(require.flatMap(satisfying))],
    offered,
    executable: executable.map(({ name }) => name),
    unavailable: require.filter((need) => !satisfying(need).length),
    schemas,
  })
}

export function inGroups(groups: Groups, names: Names): (tool: string) => boolean {
  return matcher(Object.entries(groups).flatMap(([name, patterns]) => (names.includes(name) ? patterns : [])))
}

function doesWork(name: string): boolean {
  return !CONTROL_TOOLS.includes(name)
}

function checkWithin(inner: Names, outer: Names, problem: string): void {
  const [stray] = new Set(inner).difference(new Set(outer))
  if (stray !== undefined) throw invalid(`${stray} ${problem}`)
}

function invalid(problem: string): SluiceError {
  return new SluiceError(`The turn contract does not hold: ${problem}.`, 'INVALID_CONTRACT')
}
