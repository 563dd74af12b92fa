import { existsSync, mkdirSync, mkdtempSync, rmSync, statSync, symlinkSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { DatabaseSync } from 'node:sqlite'
import { ToolSearch } from '@sluice/tool-search'
import { Context } from 'cordis'
import { afterEach, beforeEach, describe, expect, it, vi } from 'vitest'
import * as embeddings from '../src/index.ts'

/** Holds the library, and the model once it is downloaded. */
const INSTALLED = join(import.meta.dirname, '../../../node_modules/.cache/embeddings')
const INSTALL = 'npm install --prefix node_modules/.cache/embeddings --ignore-scripts @huggingface/transformers@4.3.2'

const tools = Object.entries({
  'weather.forecast': 'Temperature and rain for a city.',
  'fs.delete_file': 'Removes a path from disk.',
  'mail.send': 'Delivers a message to an address.',
}).map(([name, description]) => ({ id: name, name, description }))
const NO_SHARED_WORD = 'will I need an umbrella tomorrow'

let home, folder, plugins

beforeEach(() => {
  home = mkdtempSync(join(tmpdir(), 'sluice-embeddings-'))
  folder = join(home, 'embeddings')
  plugins = []
  vi.stubEnv('SLUICE_HOME', home)
})

afterEach(async () => {
  for (const plugin of plugins) await plugin.dispose()
  vi.unstubAllEnvs()
  rmSync(home, { recursive: true })
})

async function start(config) {
  const ctx = new Context()
  await ctx.plugin(ToolSearch)
  const plugin = await ctx.plugin(embeddings, { waitMs: 300_000, ...config })
  plugins.push(plugin)
  return {
    plugin,
    find: async (query) => (await ctx.toolSearch.search(tools, query)).map(({ id }) => id),
    warnings: () => ctx.logger.buffer.map(({ args }) => args.at(-1)),
  }
}

it('uses keywords without the library, and says once what to install', async () => {
  const { find, warnings } = await start()
  expect([await find('rain'), await find('disk')]).toEqual([['weather.forecast'], ['fs.delete_file']])
  expect(warnings()).toEqual([expect.stringContaining(`npm install --prefix "${folder}"`)])
})

describe('with the real model', { timeout: 300_000 }, () => {
  beforeEach(({ skip }) => {
    const isInstalled = existsSync(join(INSTALLED, 'node_modules/@huggingface/transformers'))
    const advice = `The optional library is not installed. In the repository's root, run: ${INSTALL}`
    if (!isInstalled && process.env.CI) throw new Error(advice)
    skip(!isInstalled, advice)
    mkdirSync(folder)
    mkdirSync(join(INSTALLED, 'models'), { recursive: true })
    for (const name of ['node_modules', 'models']) symlinkSync(join(INSTALLED, name), join(folder, name))
  })

  it('finds by meaning what keywords miss, until it is unloaded', async () => {
    const { find, plugin, warnings } = await start()
    expect((await find(NO_SHARED_WORD))[0]).toBe('weather.forecast')
    await plugin.dispose()
    expect(await find(NO_SHARED_WORD)).toEqual([])
    expect(warnings()).toEqual([])
  })

  it('takes vectors from a private cache after a restart', async () => {
    await (await start()).find(NO_SHARED_WORD)
    const path = join(folder, 'vectors-v1.sqlite')
    using database = new DatabaseSync(path)
    database.exec('update vectors set vector = zeroblob(length(vector))')
    expect(await (await start()).find(NO_SHARED_WORD)).toEqual([])
    expect(statSync(path).mode & 0o777).toBe(0o600)
  })

  it('works without a damaged cache, and warns once', async () => {
    writeFileSync(join(folder, 'vectors-v1.sqlite'), 'not a database'.repeat(100))
    const { find, warnings } = await start()
    expect((await find(NO_SHARED_WORD))[0]).toBe('weather.forecast')
    expect(warnings()).toEqual([expect.stringContaining('not cached')])
  })

  it('answers by keywords while it is still preparing', async () => {
    const { find, warnings } = await start({ waitMs: 0 })
    expect(await find(NO_SHARED_WORD)).toEqual([])
    await expect.poll(() => find(NO_SHARED_WORD), { timeout: 200_000 }).toContain('weather.forecast')
    expect(warnings()).toEqual([])
  })

  it('loads a model from a folder', async () => {
    await (await start()).find('download it')
    const { find } = await start({ model: join(folder, 'models/Xenova/all-MiniLM-L6-v2') })
    expect((await find(NO_SHARED_WORD))[0]).toBe('weather.forecast')
  })

  it('uses keywords when the model does not load, and warns once', async () => {
    const { find, warnings } = await start({ model: join(home, 'missing') })
    expect([await find('rain'), await find('disk')]).toEqual([['weather.forecast'], ['fs.delete_file']])
    expect(warnings()).toEqual([expect.stringContaining('did not load')])
  })
})
