import { globSync } from 'node:fs'
import { basename, dirname } from 'node:path'
import type { TestProjectInlineConfiguration } from 'vitest/config'

/** One project for each workspace package that has tests, named after its folder. */
const projects: TestProjectInlineConfiguration[] = globSync('{packages,apps}/*/tests', { cwd: import.meta.dirname })
  .map((tests) => dirname(tests))
  .map((folder) => ({ extends: true, test: { name: basename(folder), include: [`${folder}/tests/**/*.test.ts`] } }))

export default projects
