import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { installedProject, SPECIFIERS } from './installed.ts'

const { folder, write, run, node, install } = await installedProject()
await install('esbuild@0.28.2', 'old-node@npm:node@20.19.0')

describe('under Node 20', () => {
  const oldNode = (...args) => run(join(folder, 'node_modules/old-node/bin/node'), ...args)

  test.each(SPECIFIERS)('importing %s says which Node is needed', async (name) => {
    const script = `await import('${name}').catch((error) => console.log(error.message))`
    expect(await oldNode('--input-type=module', '--eval', script)).toMatch(
      /^Sluice needs Node 24 or later, and this is v20/,
    )
  })

  test('the command says how to get a new one', async () => {
    const command = oldNode(join(folder, 'node_modules/.bin/sluice'), '--version')
    await expect(command).rejects.toThrow(/needs Node 24[\s\S]*npm install node@24/)
  })
})

describe('an app that esbuild bundles', () => {
  write(
    'app.js',
    `import { createSluice } from 'sluice'
    import { startTracing } from 'sluice/integrations'
    createSluice().then(async (sluice) => {
      console.log((await sluice.run('return 6 * 7')).value, typeof startTracing)
      await sluice.dispose()
    })`,
  )
  const esbuild = (...flags) =>
    run(join(folder, 'node_modules/.bin/esbuild'), 'app.js', '--bundle', '--platform=node', ...flags)
  const FORMATS = [
    ['esm', 'out.mjs'],
    ['cjs', 'out.cjs'],
  ]

  test.each(FORMATS)('as %s fails with one error, which says to keep sluice external', async (format, out) => {
    const { message } = await esbuild(`--format=${format}`, `--outfile=${out}`).catch((error) => error)
    expect(message.match(/\[ERROR\].*/g)).toEqual([expect.stringContaining('Keep `sluice` external')])
  })

  test.each(FORMATS)('as %s runs if sluice is external', async (format, out) => {
    await esbuild(`--format=${format}`, `--outfile=${out}`, '--external:sluice')
    expect(await node(out)).toBe('42 function')
  })

  test.each(FORMATS)('as %s says the same when it starts, if the error was silenced', async (format, out) => {
    await esbuild(`--format=${format}`, `--outfile=${out}`, '--external:Sluice*')
    await expect(node(out)).rejects.toThrow(/^Error: Sluice cannot be bundled.*Keep `sluice` external/m)
  })
})
