import { availableParallelism, tmpdir } from 'node:os'
import { join } from 'node:path'
import { defineConfig } from 'vitest/config'
import projects from './vitest.workspace.ts'

export default defineConfig({
  // Tests see each package's source. Engine workers, guest code and the CLI run from the build.
  ssr: { resolve: { conditions: ['sluice-source', 'node'] } },
  test: {
    projects,
    globalSetup: 'vitest.setup.ts',
    // Many tests wait on a child process or a deadline, so even two cores can serve three files.
    maxWorkers: Math.max(3, availableParallelism() - 1),
    fsModuleCache: true,
    testTimeout: 60_000,
    hookTimeout: 60_000,
    env: {
      // Keeps tests out of the developer's own state.
      SLUICE_HOME: join(tmpdir(), `sluice-tests-${process.pid}`),
      // Tests start hundreds of Node processes, which then compile each module only once between them.
      NODE_COMPILE_CACHE: join(import.meta.dirname, 'node_modules/.cache/node'),
    },
    reporters: ['default', ['json', { outputFile: '.reports/tests.json' }]],
  },
})
