import type { ToolSchema } from '@sluice/core'
import { digestJson, stringifyJson } from '@sluice/core/internal'
import type { Session } from '@sluice/session'
import type { Catalog } from '@sluice/tools'
import type { ToolSource } from '@sluice/tools/internal'
import { declaredSchemaOf } from '@sluice/tools/internal'
import type { History } from './history.ts'

// What a run depends on besides its journal: its tools, their servers and the locale. It is recorded as the run goes,
// and compared before the run is resumed.

type Entry = NonNullable<ReturnType<Catalog['entries']['get']>>

const digests = new WeakMap<ToolSchema, string>()
const sources = new WeakMap<Catalog['schemas'], Map<string, ToolSource>>()
let locale: { locale: string; timeZone: string } | undefined

/** What a program's dates and numbers depend on. */
export function currentLocale(): { locale: string; timeZone: string } {
  const { locale: name, timeZone } = (locale ??= new Intl.DateTimeFormat().resolvedOptions())
  return { locale: name, timeZone }
}

/** Records a tool, and its server, when the run first calls it. */
export function noteTool(session: Session, history: History, entry: Entry): void {
  const { name } = entry.schema
  history.digests.set(name, digestOf(entry))
  session.append('run/tool', { name, digest: digestOf(entry) })
  if (entry.tool.source && !history.servers.has(entry.tool.source.name)) noteServer(session, history, entry.tool.source)
}

/** Records the servers that a program names, since it may first call one after it has been resumed elsewhere. */
export function noteNamedServers(session: Session, history: History, code: string, catalog: Catalog): void {
  for (const source of sourcesOf(catalog).values()) {
    const spellings = [`tools.${source.name}.`, `tools.${source.name}[`, `["${source.name}`, `['${source.name}`]
    if (spellings.some((spelling) => code.includes(spelling))) noteServer(session, history, source)
  }
}

export function noteServer(session: Session, history: History, { name, identity }: ToolSource): void {
  history.servers.set(name, identity)
  session.append('run/server', { name, identity })
}

/** Why the record does not fit today's tools, if it does not. */
export function findChangedTool({ digests: recorded }: History, catalog: Catalog): string | undefined {
  const { entries, unavailable } = catalog
  for (const [name, digest] of recorded) {
    const entry = entries.get(name)
    const down = !entry && unavailable?.find((source) => name.startsWith(`${source.name}.`))
    if (down) return `The run used ${name}, which is not a tool here now, so it was not resumed. ${down.reason}`
    if (!entry) {
      return `The run used ${name}, which is not a tool here. Resume it with the config that began it, and check that its servers start.`
    }
    if (digestOf(entry) !== digest) {
      return `The schema of ${name} has changed since the run used it, so it was not resumed. Restore that version of the tool, or start a new run for what is left.`
    }
  }
  return undefined
}

/** The servers that have the name of one that the run used, and are another. */
export function findOtherServers({ servers }: History, catalog: Catalog): { source: ToolSource; difference: string }[] {
  return [...servers].flatMap(([name, before]) => {
    const source = sourcesOf(catalog).get(name)
    const now = source?.identity ?? before
    const show = (value: unknown): string => (value === undefined ? 'none' : stringifyJson(value))
    const changes = Object.keys({ ...before, ...now })
      .filter((key) => digestJson(before[key]) !== digestJson(now[key]))
      .map((key) => `its ${key} was ${show(before[key])} and is ${show(now[key])}`)
    return source && changes.length
      ? { source, difference: `${name} is another server here: ${changes.join(', and ')}.` }
      : []
  })
}

export function explainDivergence({ start }: History): string {
  const now = currentLocale()
  const hasMoved = start && (start.locale !== now.locale || start.timeZone !== now.timeZone)
  const remedy = hasMoved
    ? `It began with the locale ${start.locale} and the time zone ${start.timeZone}: resume it with those.`
    : 'Resume it on the runtime and the version of Sluice that began it.'
  return `The program diverged from its record, so it was stopped and nothing more ran. ${remedy}`
}

function sourcesOf(catalog: Catalog): Map<string, ToolSource> {
  if (!sources.has(catalog.schemas)) {
    const all = catalog.entries
      .values()
      .flatMap(({ tool: { source } }) => (source ? [[source.name, source] as const] : []))
    sources.set(catalog.schemas, new Map(all))
  }
  return sources.get(catalog.schemas) as Map<string, ToolSource>
}

/** Changes when a call could mean something else. Neither a tool's description nor a mark by a person does that. */
function digestOf(entry: Entry): string {
  const schema = declaredSchemaOf(entry)
  if (!digests.has(schema)) digests.set(schema, digestJson([schema.parameters, schema.output, schema.readOnly]))
  return digests.get(schema) as string
}
