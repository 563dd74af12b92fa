import { execSync } from 'node:child_process'
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { breakingChanges, REMEDY } from './api-guard.ts'
import { API, apiReport, writeReport } from './api-report.ts'
import { externalDependencies, ROOT, readManifest } from './workspace.ts'

// Updates the committed files that follow from the workspace's packages. A test fails while one is out of date.

writeReport(API, await apiReport())

// To install from git, npm reads these from the root package.json before anything is built.
const { version } = readManifest('packages/sluice')
const manifest = { ...readManifest(), version, ...externalDependencies() }
if (JSON.stringify(manifest) !== JSON.stringify(readManifest())) {
  writeFileSync(join(ROOT, 'package.json'), `${JSON.stringify(manifest, null, 2)}\n`)
  execSync('pnpm install --no-frozen-lockfile --silent', { cwd: ROOT, stdio: 'inherit' })
}

const breaks = await breakingChanges()
if (breaks.length) {
  console.error([...breaks, REMEDY].join('\n'))
  process.exitCode = 1
}
