import { execFileSync } from 'node:child_process'
import { globSync, mkdtempDisposableSync, readFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { publint } from 'publint'
import { formatMessage } from 'publint/utils'
import { beforeAll, describe, expect, test } from 'vitest'
import { API, apiReport } from '../../../scripts/api-report.ts'
import { externalDependencies, ROOT, readManifest, workspacePackages } from '../../../scripts/workspace.ts'

const REMEDY = 'If the change is meant, run `npm run sync` and commit the result'

describe('packed', () => {
  const tarballs = new Map()
  // Starting npm costs more than packing, so one npm packs them all.
  beforeAll(() => {
    using out = mkdtempDisposableSync(join(tmpdir(), 'sluice-packs-'))
    const folders = workspacePackages().map(({ folder }) => join(ROOT, folder))
    const args = ['pack', '--json', '--ignore-scripts', '--pack-destination', out.path, ...folders]
    const packs = JSON.parse(execFileSync('npm', args, { cwd: out.path, encoding: 'utf8', maxBuffer: Infinity }))
    for (const { name, filename } of packs) tarballs.set(name, Uint8Array.from(readFileSync(join(out.path, filename))))
  }, 180_000)

  test.each(workspacePackages())('$folder passes publint', async ({ manifest }) => {
    const { messages, pkg } = await publint({ pack: { tarball: tarballs.get(manifest.name).buffer }, level: 'warning' })
    expect(pkg.name).toBe(manifest.name)
    expect(messages.map((message) => formatMessage(message, pkg))).toEqual([])
  })
})

test('the public API is the one in the committed report', { timeout: 180_000 }, async () => {
  const report = await apiReport()
  expect.soft(globSync('*.txt', { cwd: API }).sort(), REMEDY).toEqual([...report.keys()].sort())
  for (const [name, text] of report)
    expect.soft(text, `api/${name}. ${REMEDY}`).toBe(readFileSync(join(API, name), 'utf8'))
})

test('the root package, which an install from git reads, has the version and dependencies of the workspace', () => {
  const { version, dependencies, optionalDependencies } = readManifest()
  const expected = { version: readManifest('packages/sluice').version, ...externalDependencies() }
  expect({ version, dependencies, optionalDependencies }, `package.json. ${REMEDY}`).toEqual(expected)
})
