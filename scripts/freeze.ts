import { join } from 'node:path'
import { RELEASED } from './api-guard.ts'
import { freezeReport } from './api-report.ts'
import { readManifest } from './workspace.ts'

// Records the API of the current version. From then on, the tests hold every build to it.

await freezeReport(join(RELEASED, readManifest('packages/sluice').version))
