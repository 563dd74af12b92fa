import { cpSync, globSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { ROOT, readManifest } from '../../../scripts/workspace.ts'
import { installedProject } from './installed.ts'

const EXAMPLE = 'examples/support-desk'
const { sluice: tarball, ...others } = readManifest(EXAMPLE).dependencies
const { folder, install, node, tsc } = await installedProject()
await install(...Object.entries(others).map((pair) => pair.join('@')))
const files = globSync(['*.{ts,yml}', 'tsconfig.json'], { cwd: join(ROOT, EXAMPLE) })
for (const file of files) cpSync(join(ROOT, EXAMPLE, file), join(folder, file))

test('the support desk names the tarball of this version, and compiles under nodenext with no cast', async () => {
  expect(tarball).toBe(`file:../../dist/sluice-${readManifest().version}.tgz`)
  expect(await tsc()).toBe('')
  const code = (file) => readFileSync(join(folder, file), 'utf8').replace(/^\s*(\/\/|\/\*\*).*|`.*`/gm, '')
  expect(files.filter((file) => file.endsWith('.ts') && /\bas \w|: any\b/.test(code(file)))).toEqual([])
}, 120_000)

test('the support desk passes its own tests, with a scripted model', async () => {
  expect(await node('--test', '--test-reporter=tap')).toContain('# pass 5\n# fail 0')
}, 120_000)
