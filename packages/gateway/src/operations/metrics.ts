import { untilAborted } from '@sluice/core/internal'
import type { Session } from '@sluice/session'
import { PAUSED } from '@sluice/tools/internal'
import type { Context } from 'cordis'
import { Counter, Gauge, Histogram, Registry } from 'prom-client'
import { REFUSAL_REASONS, type RunQueue } from '../run-queue.ts'
import type { StoreHealth } from './health.ts'

const SECONDS = [0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60, 120]
const MAX_COUNTED = 1000
const COUNT_TIMEOUT_MS = 2000

/** Every label has a few fixed values, so nothing of a user or a program can show in one. */
export function collectMetrics(ctx: Context, queue: RunQueue, health: StoreHealth): Registry {
  const registry = new Registry()
  const registers = [registry]
  const histogram = (name: string, help: string): Histogram =>
    new Histogram({ name, help, buckets: SECONDS, registers })
  /** A series that starts at 0 shows its first increase. */
  const counter = (name: string, help: string, label: string, values: readonly string[]): Counter => {
    const made = new Counter({ name, help, labelNames: [label], registers })
    for (const value of values) made.labels(value).inc(0)
    return made
  }
  const gauge = (name: string, help: string, read: () => number | Promise<number | undefined>): void => {
    const collect = async (): Promise<void> => {
      const value = await read()
      if (value === undefined) made.remove()
      else made.set(value)
    }
    const made = new Gauge({ name, help, registers, collect })
  }

  const statuses = ['ok', 'failed', 'paused', 'planned']
  const runs = counter('sluice_runs_total', 'Runs that ended or paused.', 'status', statuses)
  const calls = counter('sluice_tool_calls_total', 'Calls that programs made.', 'outcome', ['ok', 'failed', 'denied'])
  const refusals = counter('sluice_runs_refused_total', 'Runs that got no slot.', 'reason', REFUSAL_REASONS)
  const duration = histogram('sluice_run_duration_seconds', 'From the start or resume of a run to its end or pause.')
  const wait = histogram('sluice_queue_wait_seconds', 'How long runs waited for their slots.')
  gauge('sluice_runs_active', 'Runs that have a slot.', () => queue.running)
  gauge('sluice_runs_queued', 'Runs that wait for a slot.', () => queue.queued)
  gauge('sluice_run_slots', 'How many runs may go on at once.', () => queue.maxRuns)
  gauge('sluice_approvals_waiting', 'Paused and planned runs in the store.', () => countWaiting(ctx, health))
  gauge('sluice_store_up', 'Whether the store can be read and written.', async () => Number(await health.isUp()))
  gauge('process_resident_memory_bytes', 'Resident memory of the gateway process.', process.memoryUsage.rss)
  gauge('process_start_time_seconds', 'When it started, since 1970.', () => performance.timeOrigin / 1000)

  queue.observer = {
    started: (waitedMs) => wait.observe(waitedMs / 1000),
    refused: (reason) => refusals.inc({ reason }),
  }
  const began = new WeakMap<Session, number>()
  const everywhere = { global: true }
  ctx.on('run/ended', (_, { status }) => runs.inc({ status }), everywhere)
  ctx.on(
    'session/event',
    (session, { type, data, time }) => {
      if (type === 'run/requested' || type === 'run/resumed') began.set(session, time)
      else if (type === 'run/ended' && began.has(session)) duration.observe((time - Number(began.get(session))) / 1000)
      else if (type === 'tool/ptc-dispatch' && data.error?.code !== PAUSED)
        calls.inc({ outcome: data.error?.code === 'DENIED' ? 'denied' : data.isError ? 'failed' : 'ok' })
    },
    everywhere,
  )
  return registry
}

/** The other figures matter most when the store is down, so then this one is left out and the scrape goes on. */
async function countWaiting({ runs }: Context, health: StoreHealth): Promise<number | undefined> {
  if (!(await health.isUp())) return undefined
  const lists = Promise.all((['paused', 'planned'] as const).map((status) => runs.list({ status, limit: MAX_COUNTED })))
  return untilAborted(lists, AbortSignal.timeout(COUNT_TIMEOUT_MS)).then(
    (both) => both.flat().length,
    () => undefined,
  )
}
