import { globSync } from 'node:fs'
import { basename, dirname } from 'node:path'
import type { TestProjectInlineConfiguration } from 'vitest/config'

/**
 * Each of these files gets a process of its own. They, or a helper that they import, mock a module, patch a framework,
 * set something up on import, or count what the process holds.
 */
const ISOLATED = [
  'apps/cli/tests/docs*.test.ts',
  'apps/inspector/tests/*.test.ts',
  'packages/agent/tests/providers.test.ts',
  'packages/{integrations,ptc-runtime-python}/tests/*.test.ts',
  'packages/sdk/tests/shapes.test.ts',
  'packages/sluice/tests/{as-tool,engine-lifetime,reload,telemetry}.test.ts',
]

/** One project for each workspace package, named after its folder. Its files share processes, and so what they import. */
const projects: TestProjectInlineConfiguration[] = globSync('{packages,apps}/*/tests', { cwd: import.meta.dirname })
  .map((tests) => dirname(tests))
  .map((folder) => ({
    extends: true,
    test: {
      name: basename(folder),
      include: [`${folder}/tests/**/*.test.ts`],
      exclude: ['**/node_modules/**', ...ISOLATED],
      isolate: false,
      setupFiles: 'vitest.tidy.ts',
    },
  }))

export default [...projects, { extends: true, test: { name: 'isolated', include: ISOLATED } }] satisfies typeof projects
