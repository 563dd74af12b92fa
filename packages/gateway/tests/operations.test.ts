import { once } from 'node:events'
import { mkdtempSync, rmSync } from 'node:fs'
import { connect as connectTcp } from 'node:net'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { DatabaseSync } from 'node:sqlite'
import { describe, expect, onTestFinished, test, vi } from 'vitest'
import { skipPostgres, startPostgres } from '../../session-postgres/tests/postgres-server.ts'
import { bearer, blocker, connect, overHttp, sluiceWith, tool } from './harness.ts'

const get = (url, path, token) => fetch(new URL(path, url), token && bearer(token).requestInit)
const health = (url) => get(url, '/healthz').then(async (response) => [response.status, await response.json()])
const [UP, DOWN] = [
  [200, { status: 'ok' }],
  [503, { status: 'store-failed' }],
]
const eventually = (read) => expect.poll(read, { timeout: 20_000 })

async function scrape(url, token) {
  const text = await (await get(url, '/metrics', token)).text()
  const samples = [...text.matchAll(/^([^#\s]+) (.+)$/gm)].map(([, name, value]) => [name, Number(value)])
  return Object.fromEntries(samples)
}

describe('/healthz', () => {
  test('needs no token and no known Host, and tries the store once for many who ask', async () => {
    const { ctx } = await sluiceWith()
    const { url } = await overHttp(ctx, { http: { token: 'secret' } })
    const statusOf = async (head) => {
      const [reply] = await once(
        connectTcp(url.port, url.hostname)
          .on('error', () => {})
          .once('connect', function () {
            this.write(`${head}\r\n\r\n`)
          }),
        'data',
      )
      return Number(reply.toString().split(' ')[1])
    }
    const heads = [
      'GET /healthz HTTP/1.0',
      'HEAD /healthz HTTP/1.0\r\nHost: 10.1.2.3:8080',
      'GET /metrics HTTP/1.0',
      'GET /mcp HTTP/1.0',
    ]
    expect(await Promise.all(heads.map(statusOf))).toEqual([200, 200, 403, 403])

    const put = vi.spyOn(ctx.sessions.records, 'put')
    expect(await Promise.all(Array.from({ length: 30 }, () => health(url)))).toEqual(Array(30).fill(UP))
    expect(put.mock.calls.length).toBeLessThan(10)
  })

  test('fails while SQLite cannot be written, and recovers', async () => {
    const home = mkdtempSync(join(tmpdir(), 'sluice-health-'))
    vi.stubEnv('SLUICE_HOME', home)
    onTestFinished(() => (vi.unstubAllEnvs(), rmSync(home, { recursive: true })))
    const { ctx, warnings } = await sluiceWith({ store: 'sqlite' })
    const { url } = await overHttp(ctx)
    expect(await health(url)).toEqual(UP)
    const rival = new DatabaseSync(join(home, 'sessions.db'))
    rival.exec('BEGIN IMMEDIATE')
    expect(await health(url)).toEqual(DOWN)
    const metrics = await scrape(url)
    expect([metrics.sluice_store_up, metrics.sluice_approvals_waiting]).toEqual([0, undefined])
    rival.close()
    await eventually(() => health(url)).toEqual(UP)
    expect(warnings).toEqual([expect.stringContaining('did not answer'), 'The store works again.'])
  })

  test.skipIf(skipPostgres)('fails while PostgreSQL is down, and recovers', async () => {
    const postgres = await startPostgres()
    onTestFinished(() => postgres.stop())
    const { url } = await overHttp((await sluiceWith({ store: await postgres.createDatabase() })).ctx)
    await eventually(() => health(url)).toEqual(UP)
    await postgres.crash(async () => expect(await health(url)).toEqual(DOWN))
    await eventually(() => health(url)).toEqual(UP)
  })

  test('fails while the gateway shuts down', async () => {
    const { block, signals, release } = blocker()
    const served = await overHttp((await sluiceWith({ tools: [{ ...block, readOnly: false }] })).ctx)
    const running = (await connect(served)).run('await tools.block({})')
    await eventually(() => signals.length).toBe(1)
    const closing = served.fiber.dispose()
    await expect.poll(() => health(served.url), { timeout: 20_000 }).toEqual([503, { status: 'shutting-down' }])
    release()
    await Promise.all([running, closing])
  })
})

describe('/metrics', () => {
  const users = {
    root: { token: 'admin-token', groups: ['ops'] },
    ann: { token: 'ann-token' },
    bob: { token: 'bob-token' },
  }
  const auth = { users, admins: ['ops'] }

  test("is for the operator's tokens and for admins, and a scraper's token opens nothing else", async () => {
    const statuses = async (ctx, http) => {
      const { url } = await overHttp(ctx, { http })
      const tokens = [undefined, 'wrong', 'ann-token', 'admin-token', 'shared', 'scraper']
      const responses = [...tokens.map((token) => get(url, '/metrics', token)), get(url, '/mcp', 'scraper')]
      return (await Promise.all(responses)).map(({ status }) => status).join(' ')
    }
    const [team, plain] = [(await sluiceWith({ auth })).ctx, (await sluiceWith()).ctx]
    expect(await statuses(team, { token: 'shared', metricsToken: 'scraper' })).toBe('401 401 403 200 200 200 401')
    expect(await statuses(team, { metricsToken: '' })).toBe('401 401 403 200 401 401 401')
    expect(await statuses(plain, { token: 'shared' })).toBe('401 401 401 401 200 401 401')
    expect(await statuses(plain, { metricsToken: 'scraper' })).toMatch(/^401 401 401 401 401 200/)
  })

  test('counts each run, call and refusal once, while one user has their share and another goes on', async () => {
    const { block, signals, release } = blocker()
    const tools = [
      block,
      tool('read'),
      tool('banned'),
      tool('guarded'),
      tool('broken', () => Promise.reject(new Error('No'))),
    ]
    const { ctx } = await sluiceWith({ auth, tools, policy: { deny: ['banned'], ask: ['guarded'] } })
    const served = await overHttp(ctx, { maxRuns: 2, maxQueuedPerUser: 1 })
    const [ann, bob] = await Promise.all(
      ['ann-token', 'bob-token'].map((token) => connect(served, 'modern', bearer(token))),
    )
    const read = () => scrape(served.url, 'admin-token')

    const blocked = [ann.run('await tools.block({})'), ann.run('await tools.block({})')]
    await eventually(read).toMatchObject({ sluice_runs_active: 1, sluice_runs_queued: 1, sluice_run_slots: 2 })
    expect(await ann.run('return 1')).toEqual({
      isError: true,
      text: expect.stringMatching(/your share.*Try again in \d+ s/),
    })
    await bob.run('await tools.banned({}).catch(() => {}); await tools.broken({})')
    await bob.run('await tools.read({ secret: 1 }); await tools.guarded({})')
    expect([(await read()).sluice_approvals_waiting, signals.length]).toEqual([1, 1])
    const [{ runId }] = await ctx.runs.list({ status: 'paused' })
    await ctx.runs.answer(runId, 'approve')
    await bob.resume(runId)
    release()
    await Promise.all(blocked)

    const metrics = await read()
    expect(metrics).toMatchObject({
      'sluice_runs_total{status="ok"}': 3,
      'sluice_runs_total{status="failed"}': 1,
      'sluice_runs_total{status="paused"}': 1,
      'sluice_tool_calls_total{outcome="ok"}': 4,
      'sluice_tool_calls_total{outcome="failed"}': 1,
      'sluice_tool_calls_total{outcome="denied"}': 1,
      'sluice_runs_refused_total{reason="queue-full"}': 1,
      sluice_run_duration_seconds_count: 5,
      sluice_queue_wait_seconds_count: 5,
      sluice_runs_active: 0,
      sluice_approvals_waiting: 0,
      sluice_store_up: 1,
    })
    expect(Object.keys(metrics).join()).not.toMatch(/"(ann|bob)|secret|guarded/)
  })
})
