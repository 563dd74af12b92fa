import { defineTool, type Tool } from '@sluice/tools'
import { z } from 'zod'
import { walk, withMatcher } from '../files/search.ts'
import { FilePath, Pattern } from '../parameters.ts'
import type { Toolkit } from '../toolkit.ts'

export function glob(toolkit: Toolkit): Tool {
  return defineTool({
    name: 'workspace.glob',
    description: 'Lists the files that match a glob. It skips links, and .git and node_modules unless they are named.',
    readOnly: true,
    parameters: z.strictObject({
      pattern: Pattern.describe('For example src/**/*.{ts,tsx}'),
      path: FilePath.default('.').describe('The folder that the pattern starts from.'),
      limit: z.number().int().min(1).max(10_000).default(1000),
    }),
    output: {
      schema: z.object({
        paths: z.array(z.string()),
        truncated: z.boolean(),
        skipped: z.number().describe('Folders that could not be opened.'),
      }),
    },
    presentCall: ({ pattern }) => ({ title: `Find ${pattern}` }),
    execute: ({ pattern, path, limit }, context) =>
      toolkit.reading(context, path, (workspace, signal) =>
        withMatcher(signal, async (match) => {
          const paths: string[] = []
          const visit = async (file: { path: string }): Promise<boolean> => paths.push(file.path) <= limit
          const skipped = await walk({ workspace, signal, match, path, pattern, visit })
          return { paths: paths.slice(0, limit).sort(), truncated: paths.length > limit, skipped }
        }),
      ),
  })
}
