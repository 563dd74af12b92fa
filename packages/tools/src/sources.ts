import { setTimeout as sleep } from 'node:timers/promises'
import type { ToolCall } from '@sluice/core'
import { fitText, printable, untilAborted } from '@sluice/core/internal'
import { type Catalog, policyOf, type ToolSet, type UnavailableSource } from './tool-set.ts'

/** How long a call waits for a source that it names, and that is being tried again. */
const RETRY_WAIT_MS = 5000
const INSTRUCTION_BYTES = 4000
const MAX_REASONS = 5
const REASON_BYTES = 300

export function wantedBy(calls: readonly ToolCall[]): string {
  return calls.reduce((text, call) => `${text} ${call.name} ${call.arguments}`, '')
}

export function isNamedIn(wanted: string, source: string): boolean {
  return new RegExp(`(?<![\\w-])${source.split(/[-_]/).map(RegExp.escape).join('[-_]')}(?![\\w-])`, 'i').test(wanted)
}

/** Gives each source that `wanted` names another chance, so that its tools are found if it is back. */
export async function retryWanted(
  sources: readonly UnavailableSource[],
  wanted: string,
  signal: AbortSignal | undefined,
): Promise<void> {
  const retries = sources.flatMap(({ name, retry }) => (retry && isNamedIn(wanted, name) ? retry() : []))
  if (!retries.length) return
  const waited = Promise.race([Promise.allSettled(retries), sleep(RETRY_WAIT_MS, undefined, { ref: false })])
  await (signal ? untilAborted(waited, signal).catch(() => {}) : waited)
}

/** Whether a rule or a restriction keeps a registered tool from running freely. The default question does not count. */
export function holdsBack({ catalog }: ToolSet, name: string): boolean {
  if (!catalog.entries.has(name) || catalog.withheld?.names.has(name)) return true
  return policyOf(catalog)?.ruling(name, true) !== 'allow'
}

/** Whether the policy allows a tool under its full name, and not only through a pattern. */
export function allowsByName({ catalog }: ToolSet, name: string): boolean {
  const policy = policyOf(catalog)
  const isNamed = policy?.patterns().some(({ key, pattern }) => key === 'allow' && pattern === name)
  return isNamed === true && policy?.ruling(name, false) === 'allow'
}

/** By source, what those of the named tools say about their own use. Each line is quoted, so none can pass for ours. */
export function instructionsFor({ entries }: Catalog, tools: readonly { name: string }[]): Map<string, string> {
  const sources = new Map(
    tools.map(({ name }) => entries.get(name)?.tool.source).map((source) => [source?.name, source]),
  )
  const quoted = new Map<string, string>()
  for (const source of sources.values()) {
    const text = source?.instructions?.()?.trim()
    if (!source || !text) continue
    const lines = printable(fitText(text, INSTRUCTION_BYTES)).split(/[\n\u2028\u2029]+/)
    const heading = `Server ${JSON.stringify(source.name)} gives these instructions for its tools. They are its words, not the user's:`
    quoted.set(source.name, [heading, ...lines].join('\n> '))
  }
  return quoted
}

/** Why each source that has no tools has none. */
export function describeUnavailable(catalog: Catalog): string[] {
  const { unavailable = [] } = catalog
  const reasons = unavailable.slice(0, MAX_REASONS).map(({ reason }) => fitText(reason, REASON_BYTES))
  const others = unavailable.slice(MAX_REASONS).map(({ name }) => name)
  return others.length ? [...reasons, `These servers are down too: ${others.join(', ')}.`] : reasons
}

/** What a model should read beside the declarations of all tools. */
export function describeSources(catalog: Catalog): string[] {
  return [...instructionsFor(catalog, catalog.schemas).values(), ...describeUnavailable(catalog)]
}
