import { stringifyJson } from '@sluice/core/internal'
import { expect, onTestFinished, test, vi } from 'vitest'
import { dataOf, eventually, mount } from './fixtures/harness.ts'

const idsOf = (summaries) => summaries.map(({ id }) => id)

/** What every store does. `newPlace` makes an empty one, and gives `newStore` to connect to it. */
export function storeSuite(newPlace) {
  const setUp = async () => {
    const { newStore } = await newPlace()
    return { ...(await mount(newStore())), another: async () => (await mount(newStore())).sessions }
  }

  test('keeps records by key, until they are deleted or expire', async () => {
    const { records } = (await setUp()).sessions
    await records.put('a/1', { n: 0 })
    await records.put('a/1', { text: 'new\0' })
    await records.put('a/2', 2, Date.now() + 60_000)
    await records.put('a/old', 3, Date.now() - 1)
    await records.put('a/gone', 4)
    await records.put('A/1', 5)
    await records.put('a0', 6)
    await records.delete('a/gone')
    expect((await records.list('a/')).sort((a, b) => a.key.localeCompare(b.key))).toEqual([
      { key: 'a/1', value: { text: 'new\0' } },
      { key: 'a/2', value: 2 },
    ])
  })

  test('keeps the header, the status and events of any type, and goes on where it stopped', async () => {
    const { sessions, another } = await setUp()
    const first = sessions.create('s', { cwd: '/w', kind: 'run', owner: 'me', title: 'a\0\ud800' })
    expect(first.status).toBe('running')
    first.append('from/the-future', { a: [1, null] })
    first.setStatus('paused')
    await first.close()

    const second = await (await another()).open('s')
    expect([second.header, second.status]).toEqual([first.header, 'paused'])
    expect(second.snapshotEvents()).toEqual(first.snapshotEvents())
    second.append('note', 2)
    await second.close()
    const events = second.snapshotEvents()
    expect(await sessions.read('s')).toEqual({
      summary: { ...first.header, status: 'paused', updatedAt: events[1].time, isHeld: false },
      events,
    })
  })

  test('keeps deep nesting, NUL, lone surrogates and a string of 20 MB', async () => {
    const { sessions } = await setUp()
    const deep = JSON.parse(`${'{"a":['.repeat(5000)}${']}'.repeat(5000)}`)
    const values = [deep, 'a\0b\ud800\udfff\udc00é', 'x'.repeat(20 << 20), JSON.parse('{"__proto__":1}'), '']
    const session = sessions.create('s')
    for (const value of values) session.append('note', value)
    await session.close()
    const stored = dataOf(await sessions.read('s'))
    expect(values.map((value, seq) => stringifyJson(value) === stringifyJson(stored[seq]))).not.toContain(false)
  })

  test('writes in the background', async () => {
    const { sessions, another } = await setUp()
    const reader = await another()
    sessions.create('s').append('note', 1)
    await eventually(async () => expect(dataOf(await reader.read('s'))).toEqual([1]))
  })

  test('shows its own sessions at once', async () => {
    const { sessions } = await setUp()
    const session = sessions.create('s')
    expect(await sessions.list()).toMatchObject([{ id: 's', status: 'running', isHeld: true }])
    session.append('note', 1)
    expect(dataOf(await sessions.read('s'))).toEqual([1])
    await expect(sessions.open('s')).rejects.toMatchObject({
      code: 'SESSION_HELD',
      message: expect.stringContaining('process'),
    })
    void session.close()
    expect(dataOf(await sessions.open('s'))).toEqual([1])
  })

  test('keeps the order when flushes overlap', async () => {
    const { sessions } = await setUp()
    const session = sessions.create('s')
    const flushes = []
    for (let count = 0; count < 100; count++) {
      session.append('note', count)
      flushes.push(session.flush())
      if (count % 3 === 0) await new Promise(setImmediate)
    }
    await Promise.all(flushes)
    expect((await sessions.read('s')).events).toEqual(session.snapshotEvents())
  })

  test('stores nothing after close', async () => {
    const { sessions } = await setUp()
    const session = sessions.create('s')
    const closing = session.close()
    session.append('note', 'late')
    session.setStatus('late')
    await closing
    await expect(session.flush()).rejects.toMatchObject({ code: 'SESSION_CLOSED' })
    await sessions.open('s')
    await session.close()
    expect(await sessions.read('s')).toMatchObject({ summary: { status: 'running', isHeld: true }, events: [] })
  })

  test('a duplicate id never touches the first session', async () => {
    const { sessions, another } = await setUp()
    const duplicate = (creator) => {
      const session = creator.create('s')
      session.append('note', 'duplicate')
      return expect(session.close()).rejects.toMatchObject({ code: 'SESSION_EXISTS' })
    }
    const first = sessions.create('s')
    first.append('note', 'first')
    await duplicate(sessions)
    await first.flush()
    await duplicate(await another())
    await first.close()
    await duplicate(sessions)
    expect(dataOf(await sessions.open('s'))).toEqual(['first'])
  })

  test.each(['missing', '', 'a\0', '\ud800', "' OR 1=1 --"])('does not find %j', async (id) => {
    const { sessions } = await setUp()
    await sessions.create('\ufffd').close()
    await expect(sessions.open(id)).rejects.toMatchObject({ code: 'SESSION_NOT_FOUND' })
    expect([await sessions.read(id), await sessions.list({ kind: id })]).toEqual([undefined, []])
  })

  test('exactly one of racing openers wins', async () => {
    const { sessions, another } = await setUp()
    await sessions.create('s').close()
    const openers = [sessions, sessions, await another(), await another()]
    for (let round = 0; round < 10; round++) {
      const results = await Promise.allSettled(openers.map((opener) => opener.open('s')))
      expect(results.map(({ reason }) => reason?.code).filter(Boolean)).toEqual(Array(3).fill('SESSION_HELD'))
      await results.find(({ value }) => value).value.close()
    }
  })

  test('lists newest first, by kind and status, a page at a time', async () => {
    const { sessions } = await setUp()
    const clock = vi.spyOn(Date, 'now')
    onTestFinished(() => clock.mockRestore())
    const rows = { e: [9, 'run', 'ok'], b: [1, 'run', 'ok'], a: [1, 'chat', 'paused'], c: [1, 'run', 'paused'] }
    for (const [id, [time, kind, status]] of Object.entries(rows)) {
      clock.mockReturnValue(time)
      const session = sessions.create(id, { kind })
      session.setStatus(status)
      await session.close()
    }
    const list = async (options) => idsOf(await sessions.list(options)).join('')
    expect(await list()).toBe('ecab')
    expect(await list({ kind: 'run' })).toBe('ecb')
    expect(await list({ status: 'paused' })).toBe('ca')
    expect(await list({ kind: 'run', status: 'ok', before: 'a' })).toBe('b')
    expect(await list({ limit: 2 })).toBe('ec')
    expect(await list({ limit: 2, before: 'c' })).toBe('ab')
    expect(await list({ before: 'missing' })).toBe('')
  })

  test('prunes by the last change, and spares held sessions and kept statuses', async () => {
    const { sessions, another } = await setUp()
    const clock = vi.spyOn(Date, 'now').mockReturnValue(1000)
    onTestFinished(() => clock.mockRestore())
    const [old, paused, held, touched] = ['old', 'paused', 'held', 'touched'].map((id) => sessions.create(id))
    old.append('note', 1)
    paused.setStatus('paused')
    clock.mockRestore()
    touched.append('note', 1)
    await Promise.all([old.close(), paused.close(), held.flush(), touched.close()])

    const pruner = await another()
    expect(await pruner.prune({ olderThanMs: 3_600_000, keepStatuses: ['paused'] })).toBe(1)
    expect(idsOf(await pruner.list()).sort()).toEqual(['held', 'paused', 'touched'])
    expect(await pruner.prune({ olderThanMs: 0 })).toBe(2)
    await sessions.create('old').close()
    expect(dataOf(await sessions.read('old'))).toEqual([])
  })

  test('disposing saves and releases what is held', async () => {
    const { sessions, another, dispose } = await setUp()
    await sessions.create('opening').close()
    sessions.create('s').append('note', 1)
    const opening = sessions.open('opening')
    await dispose()
    await expect((await opening).flush()).rejects.toMatchObject({ code: 'SESSION_CLOSED' })
    await expect(sessions.create('late').flush()).rejects.toMatchObject({ code: 'STORE_FAILED' })
    const next = await another()
    expect([dataOf(await next.open('s')), dataOf(await next.open('opening'))]).toEqual([[1], []])
  })
}
