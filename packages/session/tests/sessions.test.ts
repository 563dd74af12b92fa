import { ScopedEvents } from '@sluice/core/internal'
import { expect, test, vi } from 'vitest'
import { MemoryStore, Session } from '../src/index.ts'
import { dataOf, eventually, mount } from './fixtures/harness.ts'

/** A memory store that records its batches, and fails them while `isDown`. */
function watchedStore() {
  const store = Object.assign(new MemoryStore(), { batches: [], isDown: false })
  const create = store.create.bind(store)
  store.create = (header) => {
    const hold = create(header)
    return {
      async write(batch) {
        store.batches.push(batch)
        if (store.isDown) throw Object.assign(new Error('It is down.'), { code: 'STORE_FAILED' })
        await hold.write(batch)
      },
    }
  }
  return store
}

test('a session built by hand has nothing to store', async () => {
  const session = new Session({ id: 's', createdAt: 0 }, [{ seq: 0, time: 0, type: 'note', data: 1 }])
  session.append('note', 2)
  await session.flush()
  await session.close()
  expect(dataOf(session)).toEqual([1, 2])
})

test('announces the new events of created and opened sessions', async () => {
  const { ctx, sessions } = await mount()
  const heard = []
  ctx.on('session/event', (_, { seq }) => heard.push(seq))
  const session = sessions.create('s')
  session.append('note', 1)
  await session.close()
  ;(await sessions.open('s')).append('note', 2)
  expect(heard).toEqual([0, 1])
})

test('a short run is one batch', async () => {
  const store = watchedStore()
  const session = (await mount(store)).sessions.create('s')
  session.append('note', 1)
  session.setStatus('ok')
  await session.close()
  expect(store.batches).toMatchObject([{ firstSeq: 0, events: [{ data: 1 }], status: 'ok', isLast: true }])
})

test('warns once of a failing store, and finishes a failed close by itself', async () => {
  const store = watchedStore()
  const { sessions } = await mount(store)
  const warn = vi.spyOn(ScopedEvents.prototype, 'warn').mockImplementation(() => {})
  store.isDown = true
  const session = sessions.create('s')
  session.append('note', 1)
  await eventually(() => expect(store.batches.length).toBeGreaterThan(1))
  session.append('note', 2)
  await expect(session.close()).rejects.toThrow('It is down.')
  store.isDown = false
  await eventually(async () => expect(await store.read('s')).toMatchObject({ summary: { isHeld: false } }))
  expect(dataOf(await store.read('s'))).toEqual([1, 2])
  expect(warn.mock.calls).toEqual([['A session could not be saved. It is down.']])
})

test('refuses bad input by name', async () => {
  const { sessions } = await mount()
  expect(() => sessions.create('a\0')).toThrow('id must be')
  expect(() => sessions.create('s', { kind: '' })).toThrow('kind must be')
  expect(() => sessions.create('s').setStatus('x'.repeat(257))).toThrow('status must be')
  await expect(sessions.list({ limit: -1 })).rejects.toThrow('limit must be')
  await expect(sessions.prune({ olderThanMs: Number.NaN })).rejects.toThrow('olderThanMs must be')
})
