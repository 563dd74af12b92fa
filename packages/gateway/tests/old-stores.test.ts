// The fixtures were written by release 0.1.0. Later versions must pass these tests.
import { copyFileSync, mkdtempSync, readFileSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import { query, skipPostgres, startPostgres } from '../../session-postgres/tests/postgres-server.ts'
import { config, OWNERS } from './fixtures/store-v1/setting.ts'
import { bearer, connect, overHttp, sluiceWith } from './harness.ts'

const FIXTURES = join(import.meta.dirname, 'fixtures/store-v1')

async function expectToFinishForOldOwners(store: string) {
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
}

test('the paused runs of a SQLite store of version 1 finish for their owners, and for nobody else', async () => {
  const home = mkdtempSync(join(tmpdir(), 'sluice-old-store-'))
  vi.stubEnv('SLUICE_HOME', home)
  onTestFinished(() => (vi.unstubAllEnvs(), rmSync(home, { recursive: true })))
  copyFileSync(join(FIXTURES, 'sessions.db'), join(home, 'sessions.db'))
  await expectToFinishForOldOwners('sqlite')
})

test.skipIf(skipPostgres)('so do those of a PostgreSQL store', async () => {
  const postgres = await startPostgres()
  onTestFinished(() => postgres.stop())
  const url = await postgres.createDatabase()
  await query(url, readFileSync(join(FIXTURES, 'postgres.sql'), 'utf8'))
  await expectToFinishForOldOwners(url)
})
