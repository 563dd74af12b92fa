import type { Context } from 'cordis'
import type { Operations } from '../endpoint.ts'
import type { RunQueue } from '../run-queue.ts'
import { StoreHealth } from './health.ts'
import { collectMetrics } from './metrics.ts'

const NO_STORE = { 'Cache-Control': 'no-store' }

/** What an HTTP gateway tells those who run it. */
export function watchOperations(ctx: Context, queue: RunQueue): Operations {
  const store = new StoreHealth(ctx)
  const registry = collectMetrics(ctx, queue, store)
  return {
    // It needs no token, so the cause of a failure goes only to the log.
    async health() {
      const status = queue.isClosed ? 'shutting-down' : (await store.isUp()) ? 'ok' : 'store-failed'
      return Response.json({ status }, { status: status === 'ok' ? 200 : 503, headers: NO_STORE })
    },
    metrics: async () =>
      new Response(await registry.metrics(), { headers: { ...NO_STORE, 'Content-Type': registry.contentType } }),
  }
}
