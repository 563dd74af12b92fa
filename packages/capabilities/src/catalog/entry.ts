import { messageOf } from '@sluice/core/internal'
import type { Files } from '../files.ts'
import type { AgentPreset } from '../formats/agent.ts'
import { isSecureUrl, launchOf, withVariables } from '../formats/launch.ts'
import { type ServerJson, shortName } from '../formats/server.ts'
import type { Disclosure, Kind } from '../plan.ts'
import { installArguments } from '../store/npm.ts'

const BYTES_PER_TOKEN = 4
/** A server's tools are unknown until it runs. */
const SERVER_TOKENS = 1500

/** What is known of a capability without its files. */
export interface Summary {
  kind: Kind
  name: string
  description: string
  disclosure: Omit<Disclosure, 'source'>
  needs: { tokens: number; permissions: number; processes: number }
  requiredVariables?: string[]
  /** Why it is not to be trusted. */
  distrust?: string | undefined
  /** What a person can do, if Sluice cannot install it. */
  advice?: string
}

export interface Entry extends Summary {
  id: string
  catalog: string
  source: string
  /** The digest of its content. It downloads nothing. */
  content(): string
  /** Its files as they are now, which need not be what `content` promised. */
  read(signal: AbortSignal): Promise<Files>
}

export function summariseSkill(skill: Pick<AgentPreset, 'name' | 'description' | 'version'>, bytes: number): Summary {
  const { name, description, version } = skill
  const needs = { tokens: Math.ceil(bytes / BYTES_PER_TOKEN), permissions: 0, processes: 0 }
  return { kind: 'skill', name, description, disclosure: { version }, needs }
}

export function summariseAgent({ name, description, version, prompt }: AgentPreset): Summary {
  const needs = { tokens: Math.ceil(prompt.length / BYTES_PER_TOKEN), permissions: 1, processes: 0 }
  return { kind: 'agent', name, description, disclosure: { version, tools: `agent.${name}` }, needs }
}

export function summariseServer(server: ServerJson): Summary {
  const { name, description, version } = server
  const launch = launchOf(server)
  const common = { kind: 'mcp-server', name, description } as const
  if (launch.type === 'manual') {
    // It costs more than one that is ready to run, so that such a one wins a tie.
    const needs = { tokens: SERVER_TOKENS, permissions: 2, processes: 1 }
    return { ...common, disclosure: { version }, needs, advice: launch.advice }
  }

  const requiredVariables = launch.variables.flatMap((variable) => (variable.isRequired ? variable.name : []))
  const variables = launch.variables.length ? launch.variables.map((variable) => variable.name) : undefined
  const url = launch.type === 'npm' ? launch.package.registry : launch.url
  const reach =
    launch.type === 'npm'
      ? {
          version: launch.package.version,
          commands: [
            commandLine(['npm', ...installArguments(launch.package)]),
            commandLine([
              ...Object.entries(launch.env).map((pair) => pair.join('=')),
              'node',
              `<${launch.package.name}>`,
              ...launch.args,
            ]),
          ],
        }
      : { version, connectsTo: launch.url }
  return {
    ...common,
    disclosure: { ...reach, variables, tools: `${shortName(server)}.*` },
    needs: {
      tokens: SERVER_TOKENS,
      permissions: requiredVariables.length ? 2 : 1,
      processes: launch.type === 'npm' ? 1 : 0,
    },
    requiredVariables,
    distrust: url === undefined || isSecureUrl(withVariables(url)) ? undefined : `${url} is not an https URL`,
  }
}

function commandLine(words: string[]): string {
  return words.map((word) => (/^[\w@/:=.,+<>${}-]+$/.test(word) ? word : JSON.stringify(word))).join(' ')
}

const MAX_ENTRIES = 100_000

/** An entry that was left out. */
export interface Skipped {
  path: string
  reason: string
}

/** Gathers the entries of every catalog. Of two with one id, the first counts. */
export class Collector {
  readonly entries = new Map<string, Entry>()
  readonly skipped: Skipped[] = []

  add(summary: Summary, origin: Pick<Entry, 'catalog' | 'source' | 'content' | 'read'>): void {
    const id = `${summary.kind}:${summary.name}`
    const first = this.entries.get(id)
    if (first) throw new Error(`${id} is already defined by ${first.source}`)
    if (this.entries.size === MAX_ENTRIES) throw new Error(`the catalogs have more than ${MAX_ENTRIES} entries`)
    this.entries.set(id, { id, ...summary, ...origin })
  }

  /** A flaw costs only the entry that has it. */
  attempt(path: string, collect: () => void): void {
    try {
      collect()
    } catch (error) {
      this.skipped.push({ path, reason: messageOf(error) })
    }
  }
}
