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

/** The other files share a few processes, and so load each module only a few times between them. */
const shared = {
  name: 'shared',
  include: ['{packages,apps}/*/tests/**/*.test.ts'],
  exclude: ['**/node_modules/**', ...ISOLATED],
  isolate: false,
  setupFiles: 'vitest.tidy.ts',
}

export default [
  { extends: true, test: shared },
  { extends: true, test: { name: 'isolated', include: ISOLATED } },
] satisfies TestProjectInlineConfiguration[]
