import { setMaxListeners } from 'node:events'
import { messageOf } from '@sluice/core/internal'
import type { PendingRequest, RunResult, RunSummary } from '@sluice/runs'
import type { SessionEvent } from '@sluice/session'
import { LOCAL_USER } from '@sluice/session/internal'
import {
  expander,
  proxiedFetch,
  Redactor,
  type Remote,
  reasonOf,
  resolveRemote,
  unresolved,
  waitOutRateLimit,
} from '@sluice/upstream/internal'
import type { Context } from 'cordis'
import type { Config } from './config/schema.ts'

const TRY_MS = 10_000
const RETRY_FOR_MS = 60_000
const RETRIED = [408, 429, 500, 502, 503, 504]
/** A command that ends as soon as its run pauses waits this long for the announcement to leave. */
const UNLOAD_MS = 3000
const MAX_UNSENT = 1000
const MAX_TOOLS = 20

type Settings = NonNullable<Config['webhook']>

/** Announces each question that a run stops for. Nothing that a model or a tool wrote is sent. */
export const Webhook = { name: 'webhook', apply }

function apply(ctx: Context, settings: Settings): void {
  const redactor = new Redactor()
  const warn = (message: string): void => ctx.logger.warn('%s', redactor.printable(message))
  const target = resolve(settings, redactor, warn)
  if (!target) return
  const unsent = new Set<Promise<void>>()
  const unloaded = new AbortController()
  setMaxListeners(0, unloaded.signal)

  // The run's own log says what was asked before, so replicas need not agree on what they have announced.
  const firstAsked = new WeakMap<RunResult, PendingRequest>()
  ctx.on('session/event', (session, event) => {
    if (event.type !== 'run/ended' || !event.data.result.pending?.length) return
    const earlier = new Set(session.snapshotEvents().slice(0, event.seq).flatMap(requestIdsIn))
    const request = event.data.result.pending.find(({ id }) => !earlier.has(id))
    if (request) firstAsked.set(event.data.result, request)
  })

  ctx.on('run/ended', (run, result) => {
    const request = firstAsked.get(result)
    if (!request) return
    const fail = (reason: string): void => warn(`The webhook was not told that run ${run.runId} waits: ${reason}`)
    if (unsent.size >= MAX_UNSENT) return fail(`${MAX_UNSENT} earlier announcements have not been taken yet.`)
    const body = announcement(run, request, result.pending ?? [], target.gatewayUrl ?? gatewayUrlOf(ctx))
    const sending: Promise<void> = post(target, JSON.stringify(body), unloaded.signal)
      .catch((error: unknown) => fail(reasonOf(error)))
      .finally(() => unsent.delete(sending))
    unsent.add(sending)
  })

  ctx.effect(() => async () => {
    const timer = setTimeout(() => unloaded.abort(new Error('Sluice is shutting down.')), UNLOAD_MS)
    await Promise.all(unsent)
    clearTimeout(timer)
  })
}

/** As with a server, a variable that is not set must not stop commands that have no use for it. */
function resolve(
  settings: Settings,
  redactor: Redactor,
  warn: (message: string) => void,
): (Remote & { gatewayUrl: URL | undefined }) | undefined {
  const expand = expander({ redactor })
  try {
    const remote = resolveRemote(settings, expand, redactor)
    const gatewayUrl = settings.gatewayUrl === undefined ? undefined : URL.parse(expand(settings.gatewayUrl))
    if (gatewayUrl === null || !/^https?:$/.test(gatewayUrl?.protocol ?? 'http:'))
      throw unresolved('its gatewayUrl is not an http or https URL.')
    const headers = new Headers({ 'content-type': 'application/json' })
    for (const [name, value] of Object.entries(remote.headers)) headers.set(name, value)
    return { ...remote, headers: Object.fromEntries(headers), gatewayUrl }
  } catch (error) {
    return void warn(`The webhook is disabled: ${messageOf(error)}`)
  }
}

function requestIdsIn({ type, data }: SessionEvent): string[] {
  return type === 'run/ended' ? (data.result.pending?.map(({ id }) => id) ?? []) : []
}

/** A command or a library serves nothing, but its config may say where the team's gateway is. */
function gatewayUrlOf(ctx: Context): URL | undefined {
  const { url, auth } = ctx.get('site') ?? {}
  const named = URL.parse(expander({ missing: () => '' })(auth?.url ?? auth?.oidc?.audience ?? ''))
  return url ?? (named && /^https?:$/.test(named.protocol) ? named : undefined)
}

function announcement(
  { runId, status, user = LOCAL_USER }: RunSummary,
  { id, kind }: PendingRequest,
  pending: PendingRequest[],
  gatewayUrl: URL | undefined,
): object {
  const tools = [...new Set(pending.map(({ name }) => name))].slice(0, MAX_TOOLS)
  const approvers = [...new Set(pending.flatMap((request) => request.approvers ?? []))]
  const link = gatewayUrl && new URL(`/ui/#/runs/${encodeURIComponent(runId)}`, gatewayUrl).href
  const wanted = kind === 'in-doubt' ? 'a choice about a write in doubt' : 'approval'
  // Chat services show `text`, and read <…> in it as a link or a mention.
  const sentence = `A run of ${user} waits for ${wanted}: ${tools.join(', ')}.`.replace(/[<>]/g, '')
  const text = `${sentence} ${link ?? `See: sluice show ${runId}`}`
  return { type: 'run.waiting', id, runId, status, kind, user, tools, approvers, link, text }
}

async function post({ url, headers }: Remote, body: string, unloaded: AbortSignal): Promise<void> {
  let failure: unknown
  const send = async (): Promise<Response> => {
    const signal = AbortSignal.any([unloaded, AbortSignal.timeout(TRY_MS)])
    // A redirect would take the headers, which are secret, somewhere else.
    const response = await proxiedFetch(url, { method: 'POST', headers, body, signal, redirect: 'manual' }).catch(
      (error: unknown) => void (failure = error),
    )
    if (response) failure = new Error(`it answered HTTP ${response.status}`)
    return response ?? new Response(null, { status: 503 })
  }
  const patience = { signal: unloaded, maxWaitMs: RETRY_FOR_MS }
  const response = await waitOutRateLimit(send, patience, RETRIED).catch(() => undefined)
  await response?.body?.cancel()
  if (!response?.ok) throw failure
}
