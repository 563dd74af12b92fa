import type { Writable } from 'node:stream'
import { SluiceError } from '@sluice/core'
import { untilAborted } from '@sluice/core/internal'
import { type Endpoint, Gateway, httpEndpoint, stdioEndpoint } from '@sluice/gateway'
import { assertNotOwnUpstream } from '@sluice/mcp/internal'
import { loadConfig, type SluiceConfig } from 'sluice'
import { interrupted } from '../interrupts.ts'
import { printJson, printNote } from '../terminal.ts'
import { type GlobalOptions, withSluice } from '../with-sluice.ts'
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
}

export async function serve(flags: ServeFlags): Promise<void> {
  // First, because a plugin may print as it loads.
  const protocol = flags.http === undefined ? claimStdout() : undefined
  const config = loadConfig(flags.config)
  if (config.configFile) assertNotOwnUpstream(config.configFile)
  const endpoint = await openEndpoint(flags, config, protocol)

  try {
    await withSluice(flags, async ({ ctx }) => {
      const { preset, maxRuns, forms, answerWithin: answerWithinMs } = flags
      const { queueWait: waitMs, maxRunsPerUser, maxQueued, maxQueuedPerUser } = flags
      const gateway = (await ctx.presets.scope(preset)).plugin(Gateway, {
        endpoint,
        preset,
        maxRuns,
        queue: { waitMs, maxRunsPerUser, maxQueued, maxQueuedPerUser },
        forms,
        answerWithinMs,
      })
      await gateway
      announce(endpoint, flags)
      await untilAborted(endpoint.closed, interrupted).catch(() => {})
      // Its runs end, and their clients hear of it, while the servers are still there.
      await gateway.dispose()
    })
  } finally {
    await endpoint.close()
    if (protocol) await flush(protocol)
  }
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
    requireAuth: auth !== undefined,
    maxSessions,
    maxMessageBytes,
  })
}

function announce({ url }: Endpoint, { json }: GlobalOptions): void {
  if (url) printNote(`sluice: serving MCP at ${url}`)
  else if (process.stdin.isTTY) printNote('sluice: serving MCP on standard input. `sluice init` sets up a client.')
  if (url && json) printJson(JSON.stringify({ url }))
}
