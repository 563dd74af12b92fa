import { Grants } from '@sluice/approval/internal'
import { SluiceError, scopeOf } from '@sluice/core'
import { digestJson } from '@sluice/core/internal'
import { propose } from '@sluice/policy/internal/proposal'
import { findLeftOut } from '@sluice/saved-programs/internal'
import { isHttpOperation } from '@sluice/sdk/internal'
import { LOCAL, LOCAL_USER } from '@sluice/session/internal'
import type { Catalog } from '@sluice/tools'
import { isProgram, policyOf, stampOfTool } from '@sluice/tools/internal'
import type { Context } from 'sluice'
import type { Access } from './access.ts'
import type { Source, ToolList, ToolRow } from './views.ts'

type Entry = NonNullable<ReturnType<Catalog['entries']['get']>>

/**
 * The tools under a preset, with the ruling that the gate would give. Users get what their model is shown. An admin
 * also gets the tools that are denied or hidden, and all that is known of a source that failed.
 */
export async function listTools(ctx: Context, access: Access, preset: string | undefined): Promise<ToolList> {
  const { user = LOCAL, account, isAdmin } = access.viewer
  const catalog = await catalogOf(ctx, access, preset)
  const entries = isAdmin
    ? new Map([...(await catalogOf(ctx, access, undefined)).entries, ...catalog.entries])
    : new Map(catalog.entries.entries().filter(([, entry]) => catalog.rulings.get(entry) !== 'deny'))
  const schemas = [...entries.values()].map(({ schema }) => schema)
  const { language } = ctx.ptcRuntime
  const listings = await ctx.discovery.find({ ...catalog, entries, schemas }, undefined, { language })

  const grants = new Grants(() => ctx.sessions.records)
  const marks = await grants.readOnlyMarks(account)
  const granted = new Set((await access.grants()).map(({ tool }) => tool))
  const tools: ToolRow[] = []
  for (const { name, description, signature } of listings) {
    const entry = entries.get(name) as Entry
    const ruling = catalog.rulings.get(catalog.entries.get(name) as Entry) ?? 'hidden'
    const mayBeGranted = granted.has(name) && asksByDefault(catalog, name)
    const isGranted = mayBeGranted && typeof (await grants.covers(account, name, stampOfTool(entry))) === 'object'
    const readOnly = !entry.isWrite || (marks?.(name, stampOfTool(entry)) ?? false)
    const review = readOnly ? undefined : reviewOf(catalog, name)
    const source = sourceOf(entry)
    tools.push({
      name,
      description,
      source,
      readOnly,
      ruling: isGranted ? 'allow' : ruling,
      isGranted,
      signature,
      review,
    })
  }

  const sources = new Map<string, Source>()
  for (const entry of entries.values()) {
    sources.set(sourceOf(entry), { name: sourceOf(entry), kind: kindOf(entry), status: 'ready' })
  }
  for (const { name, reason } of catalog.unavailable ?? [])
    sources.set(name, { name, status: 'failed', problem: reason })
  for (const { name, status, problem } of isAdmin ? ctx.mcp.servers() : []) {
    sources.set(name, { name, kind: sources.get(name)?.kind, status, problem })
  }
  for (const { name, problem, isOwn } of findLeftOut(ctx, scopeOf(await ctx.presets.scope(preset)), user)) {
    if (isAdmin || isOwn) sources.set(name, { name, status: 'failed', problem })
  }
  return { language, sources: [...sources.values()], tools }
}

/** Accepts a proposal of review, as a grant of the viewer. */
export async function markReadOnly(ctx: Context, access: Access, name: string, stamp: string): Promise<void> {
  const { user, account } = access.viewer
  const catalog = await catalogOf(ctx, access, access.presetFor(undefined))
  const [entry, review] = [catalog.entries.get(name), reviewOf(catalog, name)]
  if (!entry || review?.stamp !== stamp || review.proposal === 'write') {
    throw new SluiceError('That tool cannot be marked, or has changed since you looked. Look again.', 'INVALID_INPUT')
  }
  const grant = { tool: name, kind: 'read-only', by: user?.id ?? LOCAL_USER, stamp: stampOfTool(entry) } as const
  await new Grants(() => ctx.sessions.records).add(account, grant)
}

/** For each tool that there is now, whether it writes. */
export function findWrites({ tools }: Context): Map<string, boolean> {
  return new Map(tools.definitions().map((tool) => [tool.name, !tool.readOnly && !isProgram(tool)]))
}

async function catalogOf(ctx: Context, { viewer }: Access, preset: string | undefined): Promise<Catalog> {
  return (await ctx.tools.resolve({ scope: scopeOf(await ctx.presets.scope(preset)), user: viewer.user })).catalog
}

/** Whether it asks only because no rule speaks of it. That is the one question that a grant answers. */
function asksByDefault(catalog: Catalog, name: string): boolean {
  const entry = catalog.entries.get(name)
  return !!entry && catalog.rulings.get(entry) === 'ask' && policyOf(catalog)?.ruling(name, true) === 'allow'
}

/** As in an answer, nobody is offered to contradict a rule, or a server that says that its tool writes. */
function reviewOf(catalog: Catalog, name: string): ToolRow['review'] {
  const entry = catalog.entries.get(name)
  if (!entry || !sourceOf(entry) || entry.tool.declaresWrite || !asksByDefault(catalog, name)) return undefined
  const { description, parameters } = entry.schema
  const proposal = propose({ name: name.replace(`${sourceOf(entry)}.`, ''), description, parameters })
  return { ...proposal, stamp: digestJson(stampOfTool(entry)) }
}

/** The tools of the embedding program and of Sluice itself have no source, and so the empty name. */
function sourceOf({ tool }: Entry): string {
  return tool.source?.name ?? /^[^.]+(?=\.)/.exec(tool.name)?.[0] ?? ''
}

function kindOf({ tool, schema }: Entry): Source['kind'] {
  if (isProgram(tool)) return 'Saved programs'
  return isHttpOperation(schema) ? 'API' : tool.source && 'MCP server'
}
