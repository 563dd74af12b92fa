import { globSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { publint } from 'publint'
import { formatMessage } from 'publint/utils'
import { expect, test } from 'vitest'
import { API, apiReport } from '../../../scripts/api-report.ts'
import { externalDependencies, ROOT, readManifest, workspacePackages } from '../../../scripts/workspace.ts'

const REMEDY = 'If the change is meant, run `npm run sync` and commit the result'

test.each(workspacePackages())('$folder passes publint', async ({ folder }) => {
  const { messages, pkg } = await publint({ pkgDir: join(ROOT, folder), pack: 'npm', level: 'warning' })
  expect(messages.map((message) => formatMessage(message, pkg))).toEqual([])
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
