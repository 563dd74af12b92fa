import { setImmediate as nextTurn } from 'node:timers/promises'
import type { Tool } from '@modelcontextprotocol/server'
import type { Visitor } from '@sluice/auth/internal'
import { createScope } from '@sluice/core'
import { ScopedEvents } from '@sluice/core/internal'
import { PtcExecutor } from '@sluice/executor-ptc'
import { LOCAL, LOCAL_USER } from '@sluice/session/internal'
import type { Context } from 'cordis'
import { z } from 'zod'
import { Calls } from './calls.ts'
import type { Endpoint } from './endpoint.ts'
import { Listings } from './listings.ts'
import { hideOwnTools, markOf } from './own-tools.ts'
import { ownerFor } from './owner.ts'
import { Prompts } from './prompts.ts'
import { DEFAULT_MAX_RUNS, QueueConfig, RunQueue } from './run-queue.ts'
import { createServer, INSTRUCTIONS, type Offer } from './server.ts'
import { ToolList } from './tool-list.ts'

const inject = ['tools', 'systemPrompt', 'sessions', 'runs', 'discovery']

const Config = z.strictObject({
  endpoint: z.custom<Endpoint>((value) => typeof (value as Endpoint | undefined)?.serve === 'function', {
    error: 'expected the result of stdioEndpoint or httpEndpoint',
  }),
  /** Names the scope that it is mounted in. A run can be resumed only under the name that it began under. */
  preset: z.string().optional(),
  /** How long a question to a 2025 client stays open. Most give up on a call after a minute, and miss its result. */
  askMs: z
    .int()
    .positive()
    .max(2 ** 31 - 1)
    .default(50_000),
  /** Whether to put questions to a client that can show forms. Without that, runs pause for an answer from elsewhere. */
  forms: z.boolean().default(true),
  /** A run that takes longer is answered with its id, and goes on. Many clients give up on a call after a minute. */
  answerWithinMs: z
    .int()
    .positive()
    .max(2 ** 31 - 1)
    .optional(),
  /** How many programs may run at once, over all clients. */
  maxRuns: z.int().positive().default(DEFAULT_MAX_RUNS),
  ...QueueConfig.shape,
  /** How long `tools/list` waits for servers that are still starting. */
  listWaitMs: z.int().nonnegative().default(4000),
})

export type GatewayOptions = z.input<typeof Config>

async function apply(parent: Context, options: GatewayOptions): Promise<void> {
  // cordis has parsed it by now. The input type is what callers of `ctx.plugin` see.
  const { endpoint, preset, listWaitMs, askMs, forms, answerWithinMs, ...limits } = options as z.output<typeof Config>
  const ctx = openCodeMode(parent)
  // Only over HTTP does anyone sign in.
  const auth = endpoint.url && parent.get('site')?.auth
  const queue = new RunQueue(ctx, { ...limits, hasUsers: auth !== undefined })
  const calls = new Calls(ctx, { queue, askMs, forms, answerWithinMs })
  const offers = new Map<string | undefined, Offer>()
  // One effect undoes its parts in turn, last first, so the scopes are still there while their runs end.
  parent.effect(function* () {
    yield ctx.fiber.dispose
    yield () => Promise.all(offers.values().map((offer) => offer.ctx.fiber.dispose()))
    yield async () => {
      await calls.shutDown()
      // The last answers are on their way to the transport.
      await nextTurn()
      await endpoint.close()
    }
  })

  const own = openOffer(ctx, { endpoint, calls, listWaitMs })
  offers.set(preset, own)
  for (const name of Object.values(auth?.presets ?? {})) {
    if (offers.has(name)) continue
    const scope = await (parent.get('presets') as { scope(name: string): Promise<Context> }).scope(name)
    offers.set(name, openOffer(openCodeMode(scope), { endpoint, calls, listWaitMs }))
  }
  const local: Visitor = { user: LOCAL, account: endpoint.user ?? LOCAL_USER, preset, isAdmin: !auth }
  if (!auth) own.listings.watch(local)

  const events = new ScopedEvents(ctx)
  endpoint.serve({
    createServer: (lifetime, era, opener = local) =>
      createServer(offers.get(opener.preset) as Offer, calls, { lifetime, era, opener }),
    warn: (message) => events.warn(message),
    ctx: parent,
    preset,
    operations: endpoint.url && (await import('./operations/operations.ts')).watchOperations(ctx, queue),
  })
}

function openOffer(ctx: Context, shared: { endpoint: Endpoint; calls: Calls; listWaitMs: number }): Offer {
  const { endpoint, calls, listWaitMs } = shared
  const mark = endpoint.url && markOf(endpoint.url)
  if (mark) hideOwnTools(ctx, mark)
  calls.listenIn(ctx)
  const list = new ToolList(ctx, { waitMs: listWaitMs, mark })
  const listings = new Listings(ctx, list, (visitor) => endpoint.notifyToolsChanged(ownerFor(visitor)))
  const prompts = new Prompts(ctx, listWaitMs, (visitor) => endpoint.notifyPromptsChanged?.(ownerFor(visitor)))
  return { ctx, listings, prompts }
}

/** Serves the tools of the scope that it is mounted in to MCP clients, as `run_code`, `search_tools` and `resume_run`. */
export const Gateway = { name: 'gateway', inject, Config, apply }

/** Everything that a gateway in this scope would put before a model, once every server has started. */
export async function previewGateway(parent: Context): Promise<{ instructions: string; tools: Tool[] }> {
  let tools: Tool[] | undefined
  const fiber = parent.inject(inject, async (injected) => {
    tools = await new ToolList(openCodeMode(injected), { waitMs: 0 }).complete()
  })
  try {
    await fiber
  } finally {
    await fiber.dispose()
  }
  if (tools) return { instructions: INSTRUCTIONS, tools }
  throw new Error(`A gateway needs the services ${inject.join(', ')}. Mount them first.`)
}

/** A scope that is in code mode whatever its parent is, and always offers search: many clients list tools only once. */
function openCodeMode(parent: Context): Context {
  const { ctx } = createScope(parent, { name: 'gateway' })
  const layout = { alwaysSearch: true, directTools: [] }
  ctx.tools.setExecutor({ present: (toolSet) => PtcExecutor.nearest(ctx).present(toolSet, layout) })
  return ctx
}
