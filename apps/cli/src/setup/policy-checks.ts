import { Grants } from '@sluice/approval/internal'
import { type JsonSchema, scopeOf } from '@sluice/core'
import { isJsonObject, nearestName } from '@sluice/core/internal'
import { compileRules, matcher, Policy } from '@sluice/policy/internal'
import { LOCAL_USER } from '@sluice/session/internal'
import type { Catalog } from '@sluice/tools'
import { policyOf, registeredNames, stampOfTool } from '@sluice/tools/internal'
import { toolFilter } from '@sluice/upstream/internal'
import { type Context, listServers } from 'sluice'
import { count } from '../terminal.ts'
import type { Finding, Outcome, Subject } from './finding.ts'

/** A tool's name or a pattern, and the config key that it stands under. */
type Mention = { key: string; pattern: string; argumentNames?: readonly string[] }

/** With one of these, a schema may take arguments that its `properties` do not list. */
const OPEN_KEYWORDS = ['additionalProperties', 'patternProperties', 'allOf', 'anyOf', 'oneOf', 'if', '$ref']

/** How many tools would ask the local user, after the rules and that user's grants. */
export async function checkQuestions({ sluice: { ctx } }: Subject): Promise<Outcome> {
  const { catalog } = await ctx.tools.resolve()
  const [policy, grants] = [policyOf(catalog) as Policy, new Grants(() => ctx.sessions.records)]
  const data = { tools: catalog.schemas.length, ask: 0, mayAsk: 0, unmarked: 0, granted: 0 }
  for (const [name, entry] of catalog.entries) {
    const byDefault = policy.decide(name, !entry.isWrite || entry.trusted === true)
    if (byDefault.ruling === 'deny') continue
    const isDefault = byDefault.ruling === 'ask' && !byDefault.reason
    const isGranted = isDefault && typeof (await grants.covers(LOCAL_USER, name, stampOfTool(entry))) === 'object'
    if (isGranted) data.granted++
    if (byDefault.ruling === 'ask' && !isGranted) {
      data.ask++
      if (isDefault && name.includes('.') && !entry.tool.declaresWrite) data.unmarked++
    } else if (policy.ruling(name, true) === 'ask' || entry.tool.needsApproval) data.mayAsk++
  }

  const { tools, ask, mayAsk, unmarked, granted } = data
  const sentences = [
    `${ask} of ${count(tools, 'tool')} would ask before running${mayAsk ? `, and for ${mayAsk} more it depends on the call` : ''}.`,
    unmarked &&
      `${unmarked} of them ${unmarked === 1 ? 'has' : 'have'} no mark. If any only reads, mark it with \`sluice review\`.`,
    granted && process.env.SLUICE_TOKEN && `Clients that send SLUICE_TOKEN do not get your ${count(granted, 'grant')}.`,
  ]
  return { status: 'ok', message: sentences.filter(Boolean).join(' '), data }
}

/** Names the rules that match no tool, or read an argument that is not there. A misspelt `deny` denies nothing. */
export async function checkRules(subject: Subject): Promise<Finding[]> {
  const { config, sluice } = subject
  const { catalog } = await sluice.ctx.tools.resolve()
  const servers = listServers(config, () => {})
  const imported = servers.flatMap(({ name, askTools = [] }) => askTools.map((tool) => `${name}.${tool}`))
  const inPolicy = (policy: Policy | undefined, path: string): Mention[] =>
    policy?.patterns().map((mention) => ({ ...mention, key: `${path}.${mention.key}` })) ?? []

  const presets = Object.entries(config.presets ?? {})
  const mentions: Mention[] = [
    ...inPolicy(policyOf(catalog), 'policy').filter(
      ({ key, pattern }) => key !== 'policy.ask' || !imported.includes(pattern),
    ),
    ...presets.flatMap(([name, { policy, tools }]) => [
      ...inPolicy(new Policy([compileRules(policy)]), `presets.${name}.policy`),
      ...(['allow', 'deny'] as const).flatMap(
        (list) => tools?.[list]?.map((pattern) => ({ key: `presets.${name}.tools.${list}`, pattern })) ?? [],
      ),
    ]),
  ]

  const absent = sluice.ctx.mcp
    .servers()
    .flatMap(({ name, status, isPerUser }) => (status === 'ready' && !isPerUser ? [] : `${name}.`))
  const sources = [...servers.map(({ name, server }) => [name, server] as const), ...Object.entries(config.apis ?? {})]
  const filters = sources.map(([name, entry]) => ({ prefix: `${name}.`, offers: toolFilter(entry) }))
  const isUnknowable = (pattern: string): boolean =>
    absent.some((prefix) => mayStartWith(pattern, prefix)) ||
    filters.some(({ prefix, offers }) => pattern.startsWith(prefix) && !offers(pattern.slice(prefix.length)))
  const names = registeredNames(catalog)
  const isUnmatched = ({ pattern }: Mention): boolean => !names.some(matcher([pattern])) && !isUnknowable(pattern)
  const misread = mentions.flatMap((mention) => (isUnknowable(mention.pattern) ? [] : checkArguments(mention, catalog)))
  if (!mentions.some(isUnmatched)) return toWarnings(misread)

  // Only now, since mounting a preset starts its plugins.
  const { CONTROL_TOOLS } = await import('@sluice/agent')
  names.push(...CONTROL_TOOLS)
  for (const [name, { plugins }] of presets) if (plugins?.length) names.push(...(await toolsOfPreset(sluice.ctx, name)))
  const messages = mentions.filter(isUnmatched).map(({ key, pattern }) => {
    const nearest = nearestName(pattern, new Set(names.map((name) => shapedLike(pattern, name))))
    const hint = nearest ? `Did you mean "${nearest}"?` : '`sluice tools` lists the names.'
    return `"${pattern}" in ${key} matches no tool. ${hint}`
  })
  return toWarnings([...messages, ...misread])
}

function toWarnings(messages: string[]): Finding[] {
  return [...new Set(messages)].map((message) => ({ name: 'rules', status: 'warning', message }))
}

/** A message for each argument that a rule reads and none of its tools takes. */
function checkArguments({ key, pattern, argumentNames = [] }: Mention, { entries }: Catalog): string[] {
  const matches = matcher([pattern])
  const lists = [...entries].filter(([name]) => matches(name)).map(([, { schema }]) => argumentsOf(schema.parameters))
  if (!lists.length || !lists.every((list) => list !== undefined)) return []
  const known = new Set(lists.flat())
  return argumentNames.flatMap((name) => {
    if (known.has(name)) return []
    const nearest = nearestName(name, known)
    const hint = nearest ? `Did you mean args.${nearest}?` : '`sluice sdk` shows the arguments.'
    return `"${pattern}" in ${key} reads args.${name}, which no matching tool takes. ${hint}`
  })
}

/** Gives nothing if the schema does not list them all. */
function argumentsOf(schema: JsonSchema): string[] | undefined {
  const { properties } = schema
  return isJsonObject(properties) && !OPEN_KEYWORDS.some((key) => schema[key]) ? Object.keys(properties) : undefined
}

async function toolsOfPreset(ctx: Context, preset: string): Promise<readonly string[]> {
  const scope = scopeOf(await ctx.presets.scope(preset))
  return registeredNames((await ctx.tools.resolve({ scope })).catalog)
}

function mayStartWith(pattern: string, prefix: string): boolean {
  const [start = '', ...rest] = pattern.split('*')
  return start.startsWith(prefix) || (rest.length > 0 && prefix.startsWith(start))
}

/** To suggest `fs.read_*` for `fs.raed_*`, a name is cut after as many words as the pattern has. */
function shapedLike(pattern: string, name: string): string {
  if (!/^[^*]+[._-]\*$/.test(pattern)) return name
  const words = (text: string): string[] => text.split(/(?<=[._-])/)
  const length = words(pattern).length - 1
  return words(name).length > length ? `${words(name).slice(0, length).join('')}*` : name
}
