import { expect, onTestFinished, test } from 'vitest'
import { mount } from '../../session/tests/fixtures/harness.ts'
import { PostgresStore } from '../src/index.ts'
import { query, skipPostgres, startPostgres } from './postgres-server.ts'

test.skipIf(skipPostgres)('sslmode=require encrypts without trusting, and verify-full says what to write', async () => {
  const server = await startPostgres({ tls: true })
  onTestFinished(() => server.stop())
  const url = await server.createDatabase()
  const list = async (mode) => (await mount(new PostgresStore(`${url}?sslmode=${mode}`))).sessions.list()

  expect(await list('require')).toEqual([])
  const ours =
    "SELECT DISTINCT ssl FROM pg_stat_ssl JOIN pg_stat_activity USING (pid) WHERE application_name = 'sluice'"
  expect(await query(url, ours)).toEqual([{ ssl: true }])
  await expect(list('verify-full')).rejects.toThrow(/not trusted.*sslrootcert=FILE/)
})
