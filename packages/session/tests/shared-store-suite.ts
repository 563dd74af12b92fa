import { expect, test } from 'vitest'
import { dataOf, eventually, mount, startChild } from './fixtures/harness.ts'

/** What every store does that processes can share. A place also has `childArgs`, which start one that runs `obey`. */
export function sharedStoreSuite(newPlace) {
  const setUp = async () => {
    const { newStore, childArgs } = await newPlace()
    return { ...(await mount(newStore())), newChild: () => startChild(childArgs) }
  }

  test('a killed holder is taken over, with all that it had flushed and no half batch', async () => {
    const { sessions, newChild } = await setUp()
    await sessions.create('s').close()
    for (const flushes of [1, 7, 30]) {
      const child = await newChild()
      await child.ask('open', 's')
      let flushed = await child.ask('countForever')
      for (let count = 1; count < flushes; count++) flushed = await child.next()
      expect(await sessions.list()).toMatchObject([{ isHeld: true }])
      await child.kill()

      const session = await eventually(() => sessions.open('s'))
      const data = dataOf(session)
      expect(data.length).toBeGreaterThanOrEqual(flushed)
      expect([data, session.status]).toEqual([[...data.keys()], `at ${data.length}`])
      await session.close()
    }
  })

  test('processes race to start the store, to create an id and to take over, and one wins', async () => {
    const { sessions, newChild } = await setUp()
    let children = await Promise.all([1, 2, 3, 4].map(newChild))
    const race = async (code, attempt) => {
      const results = await Promise.allSettled(children.map(attempt))
      expect(results.map(({ reason }) => reason?.code).filter(Boolean)).toEqual(children.slice(1).map(() => code))
      const winner = children[results.findIndex(({ status }) => status === 'fulfilled')]
      await winner.ask('append', winner.process.pid)
      await winner.ask('flush')
      await expect(sessions.open('s')).rejects.toThrow(`held by process ${winner.process.pid} on `)
      await winner.kill()
      await eventually(async () => expect(await sessions.list()).toMatchObject([{ isHeld: false }]))
      children = children.filter((child) => child !== winner)
      return winner.process.pid
    }
    const winners = [
      await race('SESSION_EXISTS', (child) => child.ask('create', 's').then(() => child.ask('flush'))),
      await race('SESSION_HELD', (child) => child.ask('open', 's')),
      await race('SESSION_HELD', (child) => child.ask('open', 's')),
    ]
    expect(dataOf(await sessions.read('s'))).toEqual(winners)
    expect(await sessions.prune({ olderThanMs: 0 })).toBe(1)
  })

  test('a process that only holds a session saves it and exits, without a word', async () => {
    const { sessions, newChild } = await setUp()
    const child = await newChild()
    await child.ask('create', 's')
    await child.ask('append', 1)
    expect(await child.finish()).toEqual({ exitCode: 0, stderr: '' })
    expect(dataOf(await sessions.read('s'))).toEqual([1])
  })

  test('an event that is not JSON ends the log before it, and frees the session', async () => {
    const { sessions } = await setUp()
    const session = sessions.create('s')
    session.append('note', 1)
    await session.flush()
    session.append('note', 2n)
    session.setStatus('ok')
    await expect(session.flush()).rejects.toMatchObject({ code: 'INVALID_EVENT' })
    session.append('note', 3)
    await expect(session.close()).rejects.toThrow('Event 1 (note) cannot be stored')
    const reopened = await sessions.open('s')
    expect([dataOf(reopened), reopened.status]).toEqual([[1], 'running'])
  })

  test('prunes more sessions than fit in one transaction', async () => {
    const { sessions } = await setUp()
    await Promise.all(Array.from({ length: 520 }, (_, index) => sessions.create(`s${index}`).close()))
    expect([await sessions.prune({ olderThanMs: 0 }), await sessions.list()]).toEqual([520, []])
  })
}
