import { SluiceError } from '@sluice/core'
import { messageOf } from '@sluice/core/internal'
import { defineTool, type Tool } from '@sluice/tools'
import { z } from 'zod'
import type { Folder } from '../files/folder.ts'
import { type Hit, isUnreadable, type Search, walk, withMatcher } from '../files/search.ts'
import { isBinary, MAX_FILE_BYTES, readBytes, withoutBom } from '../files/text.ts'
import { FilePath, Pattern } from '../parameters.ts'
import type { Toolkit } from '../toolkit.ts'

const MAX_LINE_LENGTH = 500

const Parameters = z.strictObject({
  pattern: Pattern.describe('A JavaScript regular expression, tried on each line.'),
  path: FilePath.default('.').describe('A file or folder.'),
  glob: Pattern.default('*').describe('Which files to search. Without a slash, it matches names at any depth.'),
  literal: z.boolean().default(false).describe('Take the pattern as plain text.'),
  ignoreCase: z.boolean().default(false),
  limit: z.number().int().min(1).max(5000).default(200),
})

const Result = z.object({
  matches: z.array(z.object({ path: z.string(), line: z.number(), text: z.string() })),
  truncated: z.boolean(),
  skipped: z.number().describe('Files and folders that were too large or could not be opened.'),
})

export function grep(toolkit: Toolkit): Tool {
  return defineTool({
    name: 'workspace.grep',
    description:
      'Finds matching lines in text files. It skips links, and .git and node_modules unless they are named. ' +
      `Of a long line it gives ${MAX_LINE_LENGTH} characters around the match.`,
    readOnly: true,
    parameters: Parameters,
    output: { schema: Result },
    presentCall: ({ pattern }) => ({ title: `Search for ${pattern}` }),
    execute: (args, context) =>
      toolkit.reading(context, args.path, (workspace, signal) =>
        withMatcher(signal, (match) => search(args, { workspace, signal, match })),
      ),
  })
}

async function search(
  args: z.output<typeof Parameters>,
  means: Pick<Search, 'workspace' | 'signal' | 'match'>,
): Promise<z.output<typeof Result>> {
  const { path, glob, limit } = args
  const expression = compile(args)
  const matches: z.output<typeof Result>['matches'] = []
  let unread = 0
  const unopened = await walk({
    ...means,
    path,
    pattern: glob.includes('/') ? glob : `**/${glob}`,
    async visit(file) {
      means.signal.throwIfAborted()
      const bytes = await load(file.folder, file.name)
      if (!bytes) unread++
      if (!bytes || isBinary(bytes)) return true
      const hits = await means.match(expression, withoutBom(bytes).toString(), limit + 1 - matches.length)
      for (const hit of hits) matches.push({ path: file.path, line: hit.index + 1, text: excerpt(hit) })
      return matches.length <= limit
    },
  })
  return { matches: matches.slice(0, limit), truncated: matches.length > limit, skipped: unread + unopened }
}

async function load(folder: Folder, name: string): Promise<Buffer | undefined> {
  try {
    return await folder.read(name, async (file, size) => (size > MAX_FILE_BYTES ? undefined : readBytes(file, size)))
  } catch (error) {
    if (!isUnreadable(error)) throw error
    return undefined
  }
}

function compile({ pattern, literal, ignoreCase }: z.output<typeof Parameters>): RegExp {
  const source = literal ? RegExp.escape(pattern) : pattern
  // The unicode flag refuses harmless escapes such as \" and \-, so only the syntax that needs it gets it.
  const flags = (ignoreCase ? 'i' : '') + (/\\[pPu]\{/.test(source) ? 'u' : '')
  try {
    return new RegExp(source, flags)
  } catch (error) {
    throw new SluiceError(`${messageOf(error)}. To search for plain text, set literal.`, 'INVALID_ARGS')
  }
}

function excerpt({ text, at }: Hit): string {
  const start = Math.max(0, Math.min(at - MAX_LINE_LENGTH / 5, text.length - MAX_LINE_LENGTH))
  // A copy, because a slice would keep the whole line in memory.
  return Buffer.from(text.slice(start, start + MAX_LINE_LENGTH)).toString()
}
