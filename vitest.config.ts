import { defineConfig } from 'vitest/config'
import projects from './vitest.workspace.ts'

export default defineConfig({
  // Tests see each package's source. Engine workers, guest code and the CLI run from the build.
  ssr: { resolve: { conditions: ['sluice-source', 'node'] } },
  test: { projects, testTimeout: 60_000, hookTimeout: 60_000 },
})
