// Each fixture was written by the first release with its version of the store. Later ones must pass these tests.
import { copyFileSync, mkdtempSync, readFileSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest'
import { query, skipPostgres, startPostgres } from '../../session-postgres/tests/postgres-server.ts'
import { keyOf, Vault } from '../../upstream/src/vault.ts'
import { config, OWNERS } from './fixtures/store-v1/setting.ts'
import { ALICE, LONG, SECRET_KEY, setUp } from './fixtures/store-v2/setting.ts'
import { bearer, connect, overHttp, sluiceWith } from './harness.ts'

describe.for(skipPostgres ? ['SQLite'] : ['SQLite', 'PostgreSQL'])('on %s', (kind) => {
  let postgres
  beforeAll(async () => void (postgres = kind === 'PostgreSQL' ? await startPostgres() : undefined))
  afterAll(() => postgres?.stop())

  /** Gives the config's `store` for a copy of a fixture. */
  async function copyOf(version: string): Promise<string> {
    const folder = join(import.meta.dirname, 'fixtures', version)
    const home = mkdtempSync(join(tmpdir(), 'sluice-old-store-'))
    vi.stubEnv('SLUICE_HOME', home)
    onTestFinished(() => (vi.unstubAllEnvs(), rmSync(home, { recursive: true })))
    if (!postgres) return (copyFileSync(join(folder, 'sessions.db'), join(home, 'sessions.db')), 'sqlite')
    const url = await postgres.createDatabase()
    await query(url, readFileSync(join(folder, 'postgres.sql'), 'utf8'))
    return url
  }

  test('the paused runs of version 1 finish for their owners, and for nobody else', async () => {
    const store = await copyOf('store-v1')
    const sent: string[] = []
    const { ctx } = await sluiceWith({ ...config(({ to }) => (sent.push(to), 'sent now')), store })
    const runs = await ctx.runs.list()
    const ids = Object.fromEntries(runs.map(({ description, runId }) => [description, runId]))
    expect(runs.map(({ status, user }) => `${status} ${user}`)).toEqual(Array(4).fill('paused local'))
    for (const { runId } of runs) await ctx.runs.answer(runId, 'approve')

    for (const [name, { token, preset }] of Object.entries({
      stranger: { token: 'another-token-altogether' },
      ...OWNERS,
    })) {
      const { url } = await overHttp(await ctx.presets.scope(preset), { http: { token }, preset })
      const { resume } = await connect({ url }, 'legacy', bearer(token))
      for (const [description, runId] of Object.entries(ids)) {
        const isOwn = description === name || (description === 'library' && name === 'local')
        expect((await resume(runId)).text).toMatch(isOwn ? /sent before.*sent now/s : /There is no run/)
      }
    }
    expect(sent).toEqual(Array(4).fill('bob'))
    const rows = (await ctx.runs.audit()).filter(({ runId }) => runId === ids.token)
    expect(rows.map(({ tool, status, approvedBy }) => [tool, status, approvedBy])).toEqual([
      ['send', 'ok', null],
      ['publish', 'ok', 'local'],
    ])
  })

  test("version 2 keeps a user's run, grant, audit rows and encrypted records", async () => {
    const { ctx } = await sluiceWith({ store: await copyOf('store-v2') })
    setUp(ctx, (_, { user }) => user)
    const [{ runId, pending }] = await ctx.runs.pending()
    expect(pending).toMatchObject([{ name: 'refund', approvers: ['managers'] }])
    expect(await ctx.runs.list({ user: 'alice' })).toMatchObject([{ runId }])
    const answer = { decision: 'approve', by: { id: 'bob', groups: ['managers'] } } as const
    expect((await ctx.runs.resume({ runId, caller: ctx, answer })).result.value).toEqual([
      { text: LONG },
      LONG,
      LONG,
      ALICE,
    ])
    expect((await ctx.runs.show(runId)).calls[2]).toMatchObject({
      arguments: { read: [{ text: LONG }, LONG] },
      content: [{ text: LONG }],
    })

    await ctx.runs.start({ arguments: { code: 'await tools.send({})', description: 'd' }, caller: ctx, user: ALICE })
    const rows = (await ctx.runs.audit({ user: 'alice' })).map(({ tool, approvedBy, grant }) => [
      tool,
      approvedBy,
      Boolean(grant),
    ])
    expect(rows).toEqual([
      ['send', 'alice', false],
      ['send', 'alice', true],
      ['refund', 'bob', false],
      ['send', 'alice', true],
    ])
    vi.stubEnv('SLUICE_SECRET_KEY', SECRET_KEY)
    expect(await new Vault(() => ctx.sessions.records).find(keyOf('fixture', 'alice'))).toEqual({ token: 'a token' })
  })
})
