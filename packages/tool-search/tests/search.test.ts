import { Context } from 'cordis'
import fc from 'fast-check'
import { beforeEach, describe, expect, it, vi } from 'vitest'
import { ToolSearch } from '../src/index.ts'

const documentsOf = (tools) => Object.entries(tools).map(([name, description]) => ({ id: name, name, description }))
const tools = documentsOf({
  'fs.read_file': 'Returns the contents of one path.',
  'fs.read_file_lines': 'Read a file. Reads the file by lines, for a file too large to read whole.',
  'hub.createPullRequest': 'Proposes changes on GitHub.',
  'hub.get_me': 'Details of the signed-in account.',
  'web.HTTPServer-start': 'Listens on a port.',
  'calendar.add': 'Schedules meetings at the café.',
  tenki: '東京の天気予報を取得します',
  pogoda: 'Прогноз погоды на завтра',
})

let ctx
const find = async (query, options, documents = tools) =>
  (await ctx.toolSearch.search(documents, query, options)).map(({ id }) => id)

beforeEach(async () => {
  ctx = new Context()
  await ctx.plugin(ToolSearch)
})

describe('keywords', () => {
  it.each([
    ['scheduling a meeting', 'calendar.add'],
    ['pull requests', 'hub.createPullRequest'],
    ['github', 'hub.createPullRequest'],
    ['http server', 'web.HTTPServer-start'],
    ['CAFE', 'calendar.add'],
    ['calender', 'calendar.add'],
    ['sched', 'calendar.add'],
    ['明日の天気', 'tenki'],
    ['погода', 'pogoda'],
  ])('finds %s', async (query, id) => {
    expect(await find(query)).toEqual([id])
  })

  it.each(['fs.read_file', 'read_file', 'readFile', 'read file', 'tools.fs.read_file', 'tools["fs.read_file"]'])(
    'ranks the tool named by %s first',
    async (query) => {
      expect(await find(query)).toEqual(['fs.read_file', 'fs.read_file_lines'])
    },
  )

  it('prefers the name to the letter, even one made of stop words', async () => {
    const similar = documentsOf({ 'x.do_it': 'do_it', doIt: '', do_it: '' })
    expect(await find('do_it', {}, similar)).toEqual(['do_it', 'doIt', 'x.do_it'])
  })

  it.each(['', '  ', 'of the', '?!', 'zebra', 'constructor', '__proto__'])('finds nothing for %j', async (query) => {
    expect(await find(query)).toEqual([])
  })

  it('keeps to the limit, with ties in the order given', async () => {
    const many = Array.from({ length: 1200 }, (_, i) => ({ id: `${i}`, name: 'same', description: 'A widget' }))
    expect(await find('widget', { limit: 3 }, many)).toEqual(['0', '1', '2'])
    expect(await find('widget', {}, many)).toHaveLength(10)
    expect(await find('widget', { limit: Infinity }, many)).toHaveLength(1200)
    await expect(find('widget', { limit: 0 })).rejects.toThrow('at least 1')
  })

  it('reads only the start of a huge query', async () => {
    expect(await find(`calendar ${'x'.repeat(5_000_000)} github`)).toEqual(['calendar.add'])
  })

  it('indexes an array once', async () => {
    const description = vi.fn(() => 'A widget')
    const documents = [Object.defineProperty({ id: 'a', name: 'a' }, 'description', { get: description })]
    await Promise.all([find('widget', {}, documents), find('other', {}, documents)])
    expect(description).toHaveBeenCalledTimes(1)
  })

  it('finds any tool by its own name', async () => {
    const name = fc.string({ unit: 'grapheme', minLength: 1 }).filter((text) => text === text.trim())
    const property = fc.asyncProperty(fc.uniqueArray(name, { minLength: 1 }), async (names) => {
      const documents = names.map((id) => ({ id, name: id, description: names.join(' ') }))
      expect((await find(names.at(-1), {}, documents))[0]).toBe(names.at(-1))
    })
    await fc.assert(property, { seed: 1 })
  })
})

describe('rankers', () => {
  const mount = (score, weight = 3) =>
    ctx.plugin({
      inject: ['toolSearch'],
      apply: (own) => void own.toolSearch.register({ name: 'mine', weight, score }),
    })
  const favour = (id) => async (documents) => documents.map((document) => (document.id === id ? 500 : Number.NaN))

  it('blends by weight, until the plugin is unloaded', async () => {
    const plugin = await mount(favour('tenki'))
    expect(await ctx.toolSearch.search(tools, 'meetings')).toEqual([
      { id: 'tenki', score: 0.75 },
      { id: 'calendar.add', score: 0.25 },
    ])
    await plugin.dispose()
    expect(await find('meetings')).toEqual(['calendar.add'])
  })

  it('cannot outrank an exact name', async () => {
    await mount(favour('tenki'), 1000)
    expect(await find('pogoda')).toEqual(['pogoda', 'tenki'])
  })

  it('goes on without one that fails, and warns once', async () => {
    await mount(() => Promise.reject(new Error('Out of order')))
    expect([await find('meetings'), await find('meetings')]).toEqual([['calendar.add'], ['calendar.add']])
    expect(ctx.logger.buffer.map(({ args }) => args.at(-1))).toEqual([expect.stringMatching(/mine.*Out of order/)])
  })

  it('stops waiting when the caller aborts', async () => {
    await mount(() => new Promise(() => {}))
    const controller = new AbortController()
    const search = find('meetings', { signal: controller.signal })
    controller.abort(new Error('Enough'))
    await expect(search).rejects.toThrow('Enough')
  })

  it('refuses a weight that is not positive', () => {
    expect(() => ctx.toolSearch.register({ name: 'mine', weight: 0, score: favour('') })).toThrow('positive')
  })
})
