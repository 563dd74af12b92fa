import type { Writable } from 'node:stream'
import { SluiceError } from '@sluice/core'
import { untilAborted } from '@sluice/core/internal'
import { type Endpoint, Gateway, httpEndpoint, stdioEndpoint } from '@sluice/gateway'
import { assertNotOwnUpstream } from '@sluice/mcp/internal'
import { loadConfig, type Sluice, type SluiceConfig, type SluiceOptions } from 'sluice'
import { interrupted } from '../interrupts.ts'
import { printJson, printNote } from '../terminal.ts'
import { type GlobalOptions, withSluice } from '../with-sluice.ts'
import { startJsonLog } from './json-log.ts'
import { pruneRegularly } from './pruning.ts'
import { serveUi } from './serve-ui.ts'
import { claimStdout, flush } from './stdout.ts'

const MIN_MESSAGE_BYTES = 4 * 2 ** 20

export interface ServeFlags extends GlobalOptions {
  preset?: string
  http?: number
  host?: string
  allowHost?: string[]
  maxSessions?: number
  maxRuns?: number
  maxRunsPerUser?: number
  queueWait?: number
  maxQueued?: number
  maxQueuedPerUser?: number
  answerWithin?: number
  forms: boolean
  logFormat?: 'text' | 'json'
}

export async function serve(flags: ServeFlags): Promise<void> {
  // First, because a plugin may print as it loads.
  const protocol = flags.http === undefined ? claimStdout() : undefined
  const log = flags.logFormat === 'json' ? startJsonLog() : undefined
  const config = loadConfig(flags.config)
  if (config.configFile) assertNotOwnUpstream(config.configFile)
  const endpoint = await openEndpoint(flags, config, protocol)

  try {
    const use = (sluice: Sluice): Promise<void> => {
      log?.followRuns(sluice.ctx)
      return runGateway(sluice, endpoint, flags, config)
    }
    await withSluice(flags, use, (options) => withEnginesForAll(options, flags))
  } finally {
    await endpoint.close()
    if (protocol) await flush(protocol)
  }
}

async function runGateway(
  sluice: Sluice,
  endpoint: Endpoint,
  flags: ServeFlags,
  { prune }: SluiceConfig,
): Promise<void> {
  const { ctx } = sluice
  const ui = endpoint.url && serveUi(sluice, flags)
  const { preset, maxRuns, forms, answerWithin: answerWithinMs } = flags
  const { queueWait: queueWaitMs, maxRunsPerUser, maxQueued, maxQueuedPerUser } = flags
  const gateway = (await ctx.presets.scope(preset)).plugin(Gateway, {
    endpoint,
    preset,
    maxRuns,
    maxRunsPerUser,
    maxQueued,
    maxQueuedPerUser,
    queueWaitMs,
    forms,
    answerWithinMs,
  })
  await gateway
  announce(endpoint, flags, ui?.path && new URL(ui.path, ctx.site.url).href)
  const ended = new AbortController()
  if (prune) void pruneRegularly(ctx, prune, ended.signal)
  await untilAborted(endpoint.closed, interrupted).catch(() => {})
  ended.abort()
  // Its runs end, and their clients hear of it, while the servers are still there.
  await Promise.all([gateway.dispose(), ui?.close()])
}

/** Among users, a run that waits for a person lends its slot but keeps its engine. So each slot may need two. */
function withEnginesForAll(options: SluiceOptions, { maxRuns = 64 }: ServeFlags): SluiceOptions {
  return options.auth ? { ...options, pool: { max: Math.min(2 * maxRuns, 1024), ...options.pool } } : options
}

async function openEndpoint(flags: ServeFlags, { limits, auth }: SluiceConfig, protocol?: Writable): Promise<Endpoint> {
  const { http: port, host, allowHost: allowedHosts, maxSessions } = flags
  // A program of the longest size allowed must fit, with its escapes.
  const maxMessageBytes = Math.max(MIN_MESSAGE_BYTES, 4 * (limits?.sourceBytes ?? 0))
  if (protocol) {
    if (host ?? allowedHosts ?? maxSessions) {
      throw new SluiceError('--host, --allow-host and --max-sessions apply to HTTP. Add --http PORT.', 'BAD_USAGE')
    }
    return stdioEndpoint({ input: process.stdin, output: protocol, maxMessageBytes })
  }
  const token = process.env.SLUICE_TOKEN?.trim()
  return httpEndpoint({
    port: port ?? 0,
    host,
    allowedHosts,
    token,
    metricsToken: process.env.SLUICE_METRICS_TOKEN?.trim(),
    requireAuth: auth !== undefined,
    maxSessions,
    maxMessageBytes,
  })
}

function announce({ url }: Endpoint, { json }: GlobalOptions, ui: string | undefined): void {
  if (url) printNote(`sluice: serving MCP at ${url}`)
  else if (process.stdin.isTTY) printNote('sluice: serving MCP on standard input. `sluice init` sets up a client.')
  if (ui) printNote(`sluice: serving the inspector at ${ui}`)
  if (url && json) printJson(JSON.stringify({ url, ui }))
}
