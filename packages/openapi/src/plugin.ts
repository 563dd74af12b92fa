import { pathToFileURL } from 'node:url'
import { messageOf } from '@sluice/core/internal'
import { expander, type Health, Status, toolFilter } from '@sluice/upstream/internal'
import type { Context } from 'cordis'
import { z } from 'zod'
import { accessTo } from './access.ts'
import { Api } from './api.ts'
import { ApiConfig } from './config.ts'
import { type Loaded, loadDescription } from './description/load.ts'
import { describe, fileOf, resolveTarget, Secrets } from './target.ts'
import { type Access, toTools } from './tools.ts'

const MAX_LISTED_FAULTS = 5

const Config = z.object({
  name: z.string().min(1),
  api: ApiConfig,
  /** What the entry's paths are relative to. Defaults to the current folder. */
  folder: z.string().optional(),
})

/** A description that `preload` has read, for the entry that it was read for. */
interface Preloaded extends z.input<typeof Config> {
  loaded?: Loaded
}

/** The list of servers that `sluice doctor` reads. Its package is a sibling of this one, so only its shape is known. */
interface ServerList {
  track(server: { state(): Health & { name: string; toolCount: number }; started: Promise<void> }): void
}

/** Reads a description that is on this machine, so that its files can be protected and watched before anything runs. */
export async function preload(name: string, api: ApiConfig, folder: string): Promise<Preloaded> {
  // The plugin reports a variable that is not set.
  const file = fileOf(expander({ workspaceFolder: folder, missing: ({ text }) => text })(api.spec), folder)
  if (!file) return { name, api, folder }
  return { name, api, folder, loaded: api.disabled ? { files: [file] } : await loadDescription(pathToFileURL(file)) }
}

function apply(ctx: Context, config: z.input<typeof Config>): void {
  const { name, api: entry, folder = process.cwd() } = Config.parse(config)
  const { loaded } = config as Preloaded
  const secrets = new Secrets()
  const status = new Status(`API "${name}"`, secrets.inMessages, (message) => ctx.logger.warn('%s', message))
  const disposal = new AbortController()
  let toolCount = 0
  let endAbsence: (() => unknown) | undefined
  let starting: Promise<void> | undefined

  async function load(): Promise<void> {
    const target = resolveTarget(entry, folder, secrets)
    const { description, problem } = loaded ?? (await describe(target, disposal.signal))
    if (disposal.signal.aborted) return
    if (!description) return status.report('failed', `did not start: cannot read ${entry.spec}: ${problem}`)
    if (problem) status.warn(`uses the last copy of its description, as ${entry.spec} cannot be read: ${problem}`)
    const api = new Api(target, description)
    toolCount = registerTools(ctx, name, entry, api, status, accessTo(ctx, { name, entry, folder, api, status }))
    status.health = { status: 'ready' }
  }

  /** Has the model told why there are no tools. A host that was away is tried again when a program or search names it. */
  function explainAbsence(): void {
    const reason = status.headline
    const retry = status.health.status === 'failed' && !loaded ? start : undefined
    endAbsence?.()
    endAbsence = reason && !disposal.signal.aborted ? ctx.tools.markUnavailable({ name, reason, retry }) : undefined
  }

  function start(): Promise<void> {
    return (starting ??= load()
      .catch((error: unknown) => status.report('disabled', `is disabled: ${messageOf(error)}`))
      .then(explainAbsence)
      .finally(() => toolCount || (starting = undefined)))
  }

  if (entry.disabled) status.health = { status: 'disabled' }
  const started = entry.disabled ? Promise.resolve() : start()
  ctx.effect(() => () => disposal.abort())
  ctx.tools.expect(started, { prefix: `${name}.` })
  const servers = ctx.get('mcp' as string) as ServerList | undefined
  servers?.track({ state: () => ({ name, ...status.health, toolCount }), started })
}

/** Reads an OpenAPI description, and registers each of its operations as `NAME.OPERATION_ID`. */
export const OpenApi = { name: 'openapi', inject: ['tools'], apply }

/** Returns how many there are. */
function registerTools(
  { tools }: Context,
  name: string,
  entry: ApiConfig,
  api: Api,
  status: Status,
  access: Access,
): number {
  const { description } = api
  const offers = toolFilter(entry)
  const leftOut = description.leftOut.filter(({ id }) => offers(id)).map(({ id, reason }) => `${id} (${reason})`)
  const attempt = <T>(id: string, work: () => T): T[] => {
    try {
      return [work()]
    } catch (error) {
      leftOut.push(`${id} (${messageOf(error)})`)
      return []
    }
  }
  const endpoints = description.operations
    .filter(({ id }) => offers(id))
    .flatMap((operation) => attempt(operation.id, () => ({ operation, route: api.route(operation) })))
  const { length } = toTools(name, api, endpoints, access, entry.trustAnnotations).flatMap((tool) =>
    attempt(tool.name, () => tools.register(tool)),
  )

  if (leftOut.length) status.warn(`left out ${listSome(leftOut)}.`)
  else if (!description.operations.length) status.warn('has no operations in its description.')
  else if (!length) status.warn('has no tools, as includeTools and excludeTools leave none of its operations.')
  if (description.flaws.length) status.warn(`has no type for ${listSome(description.flaws)}.`)
  return length
}

function listSome(faults: string[]): string {
  const more = faults.length - MAX_LISTED_FAULTS
  return `${faults.slice(0, MAX_LISTED_FAULTS).join(', ')}${more > 0 ? `, and ${more} more` : ''}`
}
