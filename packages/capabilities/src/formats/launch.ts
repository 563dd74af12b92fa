import { messageOf } from '@sluice/core/internal'
import { type Input, type Package, type Remote, type ServerJson, shortName } from './server.ts'

const NPM_NAME = /^(@[a-z0-9][\w.-]*\/)?[a-z0-9][\w.-]*$/i
const EXACT_VERSION = /^\d+\.\d+\.\d+(-[\w.-]+)?(\+[\w.-]+)?$/

export interface NpmPackage {
  name: string
  version: string
  registry: string | undefined
  sha256: string | undefined
}

type Way =
  | { type: 'npm'; package: NpmPackage; args: string[]; env: Record<string, string> }
  | { type: 'remote'; transport: 'http' | 'sse'; url: string; headers: Record<string, string> }

/** How to run a server. `${NAME}` stands for one of `variables`, and for nothing that the catalog wrote. */
export type Launch = Way & { variables: { name: string; isRequired: boolean }[] }

/** Whether nobody on the way can read or change what is sent. */
export function isSecureUrl(url: string): boolean {
  const { protocol, hostname = '' } = URL.parse(url) ?? {}
  return protocol === 'https:' || (protocol === 'http:' && /^(localhost|127(\.\d+){3}|\[::1\])$/.test(hostname))
}

/** The URL that would be used, as far as its variables are set. */
export function withVariables(url: string): string {
  return url.replace(/\$\{(\w+)\}/g, (reference, name: string) => process.env[name] || reference)
}

/** The first way of running a server that Sluice supports, or else advice on doing it by hand. */
export function launchOf(server: ServerJson): Launch | { type: 'manual'; advice: string } {
  const obstacles: string[] = []
  for (const option of [...server.packages, ...server.remotes]) {
    const inputs = new Inputs(shortName(server))
    try {
      const way = 'url' in option ? remoteWay(option, inputs) : npmWay(option, inputs)
      return { ...way, variables: [...inputs.variables].map(([name, isRequired]) => ({ name, isRequired })) }
    } catch (error) {
      obstacles.push(messageOf(error))
    }
  }
  const advice = `Sluice cannot install it: ${obstacles.slice(0, 3).join('; ')}. Set it up yourself, under mcpServers.`
  return { type: 'manual', advice }
}

function npmWay(source: Package, inputs: Inputs): Way {
  const { registryType, identifier: name, version = '', registryBaseUrl: registry, fileSha256, transport } = source
  if (registryType !== 'npm') throw new Error(`${name} is a package of type ${registryType}`)
  if (transport.type !== 'stdio') throw new Error(`${name} does not speak stdio`)
  if (!NPM_NAME.test(name)) throw new Error(`${name} is not the name of an npm package`)
  if (!EXACT_VERSION.test(version)) throw new Error(`${name} has no exact version`)

  const args = source.packageArguments.flatMap((argument) => wordsOf(argument, inputs))
  const env = source.environmentVariables.map((variable) => {
    if (!/^[A-Za-z_]\w*$/.test(variable.name ?? '')) throw new Error(`${variable.name} is not the name of a variable`)
    return [variable.name, inputs.valueOf(variable, variable.name)]
  })
  return { type: 'npm', package: { name, version, registry, sha256: fileSha256 }, args, env: defined(env) }
}

function wordsOf(argument: Input, inputs: Inputs): string[] {
  const name = argument.type === 'named' ? [inputs.literal(argument.name ?? '')] : []
  if (name.length && argument.value === '') return name
  if (name.length && isFlag(argument)) {
    const setting = inputs.settingOf(argument)
    if (setting === 'false') return []
    if (setting === undefined || setting === 'true') return name
  }
  const value = inputs.valueOf(argument)
  return value === undefined ? [] : [...name, value]
}

/** The format has no word for a flag, so it is a named argument with no value and no sign that it takes one. */
function isFlag({ value, default: fallback, format, valueHint, placeholder, choices, isSecret }: Input): boolean {
  if (value !== undefined || fallback !== undefined) return false
  return format === 'boolean' || !(format || valueHint || placeholder || choices || isSecret)
}

function remoteWay({ type, url, headers, variables }: Remote, inputs: Inputs): Way {
  if (type !== 'streamable-http' && type !== 'sse') throw new Error(`its transport ${type} is not supported`)
  return {
    type: 'remote',
    transport: type === 'sse' ? 'sse' : 'http',
    url: inputs.fill(url, variables),
    headers: defined(headers.map((header) => [header.name, inputs.valueOf(header)])),
  }
}

function defined(pairs: (string | undefined)[][]): Record<string, string> {
  return Object.fromEntries(pairs.filter((pair) => !pair.includes(undefined)))
}

/** Fills in a server's inputs, and notes the environment variables that they take. */
class Inputs {
  /** Whether each is required. */
  readonly variables = new Map<string, boolean>()
  readonly #server: string

  constructor(server: string) {
    this.#server = server
  }

  /** Only a local server names its own variables. Any other input reads one that is set for this server alone. */
  valueOf(input: Input, variable = this.#variableOf(input)): string | undefined {
    return input.value === undefined ? this.#choose(variable, input) : this.fill(input.value, input.variables)
  }

  /** What the user has set for an input that needs no setting. */
  settingOf(input: Input): string | undefined {
    const name = this.#variableOf(input)
    this.#note(name, false)
    return process.env[name] || undefined
  }

  fill(template: string, variables: Input['variables']): string {
    const references: string[] = []
    const filled = this.literal(template).replace(/\{([\w-]+)\}/g, (whole, key: string) => {
      if (!Object.hasOwn(variables, key)) return whole
      const { value, default: fallback } = variables[key] ?? {}
      if (value !== undefined) return value
      const chosen = this.#choose(this.#ownVariable(key), { default: fallback, isRequired: true }) as string
      if (chosen !== fallback) references.push(chosen)
      return chosen
    })
    // Pieces that are harmless alone can spell a reference together.
    this.literal(references.reduce((rest, reference) => rest.replace(reference, '_'), filled))
    return filled
  }

  literal(text: string): string {
    if (text.includes('${')) throw new Error('it has ${…} in a value, which would read the environment')
    return text
  }

  /** The variable if it is set, and otherwise the default. With neither, a required input still names the variable. */
  #choose(name: string, { default: fallback, isRequired }: Pick<Input, 'default' | 'isRequired'>): string | undefined {
    const isNeeded = isRequired && fallback === undefined
    const literal = fallback && this.literal(fallback)
    this.#note(name, isNeeded)
    return isNeeded || process.env[name] ? `\${${name}}` : literal
  }

  #variableOf({ name, valueHint }: Input): string {
    return this.#ownVariable(name ?? valueHint ?? 'argument')
  }

  #ownVariable(key: string): string {
    return `MCP_${this.#server}_${key}`.toUpperCase().replace(/[^A-Z0-9]+/g, '_')
  }

  #note(name: string, isRequired: boolean): void {
    this.variables.set(name, isRequired || this.variables.get(name) === true)
  }
}
