import { availableParallelism, tmpdir } from 'node:os'
import { join } from 'node:path'
import { defineConfig } from 'vitest/config'
import projects from './vitest.workspace.ts'

export default defineConfig({
  // Tests see each package's source. Engine workers, guest code and the CLI run from the build.
  ssr: { resolve: { conditions: ['sluice-source', 'node'] } },
  test: {
    projects,
    // Many tests wait on a child process, so even two cores can serve two files.
    maxWorkers: Math.max(2, availableParallelism() - 1),
    testTimeout: 60_000,
    hookTimeout: 60_000,
    // Keeps tests out of the developer's own state.
    env: { SLUICE_HOME: join(tmpdir(), `sluice-tests-${process.pid}`) },
    reporters: ['default', ['json', { outputFile: '.reports/tests.json' }]],
  },
})
