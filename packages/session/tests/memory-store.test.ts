import { expect, test } from 'vitest'
import { MemoryStore } from '../src/index.ts'
import { mount } from './fixtures/harness.ts'
import { storeSuite } from './store-suite.ts'

storeSuite(() => {
  const store = new MemoryStore()
  return { newStore: () => store }
})

async function save(sessions, id, status, data = null) {
  const session = sessions.create(id)
  session.append('note', data)
  session.setStatus(status)
  await session.close()
}

const idsIn = async (sessions, status) => (await sessions.list({ status, limit: 5000 })).map(({ id }) => id)

test('forgets the oldest closed sessions, keeps more of those that wait, and never a held one', async () => {
  const { sessions } = await mount()
  await save(sessions, 'held', 'ok')
  await sessions.open('held')
  for (let count = 0; count < 1005; count++) await save(sessions, `p${count}`, 'paused')
  for (let count = 0; count < 150; count++) await save(sessions, `o${count}`, 'ok')
  const [paused, finished] = [await idsIn(sessions, 'paused'), await idsIn(sessions, 'ok')]
  expect([paused.length, paused.at(-1)]).toEqual([1000, 'p5'])
  expect([finished.length, finished.slice(-2)]).toEqual([101, ['o50', 'held']])
})

test.each([
  ['a long string', { content: [{ text: 'x'.repeat(6 << 20) }] }],
  ['many small values', Array(100_000).fill({ name: 'x'.repeat(30) })],
])('counts the size of %s', async (_, data) => {
  const { sessions } = await mount()
  await save(sessions, 'plan', 'planned', data)
  for (const id of 'abcd') await save(sessions, id, 'ok', data)
  expect(await idsIn(sessions)).toEqual(['d', 'c', 'plan'])
})
