import { isUtf8 } from 'node:buffer'
import { basename, dirname } from 'node:path'
import { SluiceError } from '@sluice/core'
import { replaceFile } from '@sluice/core/internal'
import { defineTool, type Tool } from '@sluice/tools'
import { z } from 'zod'
import { Folder } from '../files/folder.ts'
import { checkSize, isBinary, notText, readBytes } from '../files/text.ts'
import { FilePath, FileText } from '../parameters.ts'
import type { Toolkit } from '../toolkit.ts'

const Parameters = z.strictObject({
  path: FilePath,
  oldText: FileText.min(1).describe('The exact text to replace. It must occur once, unless replaceAll is set.'),
  newText: FileText,
  replaceAll: z.boolean().default(false),
})

export function edit(toolkit: Toolkit): Tool {
  return defineTool({
    name: 'workspace.edit',
    description: 'Replaces text in a file, in one step. In a file with CRLF line endings, \\n stands for CRLF.',
    parameters: Parameters,
    output: { schema: z.object({ path: z.string(), replacements: z.number() }) },
    presentCall: ({ path }) => ({ title: `Edit ${path}` }),
    execute: (args, context) =>
      toolkit.writing(context, args.path, async (workspace) => {
        const real = workspace.locate(args.path, 'write')
        const name = basename(real)
        return Folder.use(dirname(real), async (folder) => {
          const old = await folder.replaceable(name)
          const bytes = await folder.read(name, (file, size) => {
            checkSize(args.path, size)
            return readBytes(file, size)
          })
          if (isBinary(bytes) || !isUtf8(bytes)) throw notText(args.path)
          const { text, replacements } = substitute(bytes.toString(), args)
          await replaceFile(folder.entry(name), text, old)
          return { path: workspace.display(real), replacements }
        })
      }),
  })
}

function substitute(text: string, args: z.output<typeof Parameters>): { text: string; replacements: number } {
  const { path, replaceAll } = args
  const [from, to] = withLineEndingsOf(text, args)
  const parts = text.split(from)
  const replacements = parts.length - 1
  if (!replacements) {
    throw new SluiceError(`oldText is not in ${path}. Read the file, and copy the text with its spaces.`, 'NO_MATCH')
  }
  // Two occurrences may overlap, and then they split as one.
  if (!replaceAll && text.includes(from, text.indexOf(from) + 1)) {
    const message = `oldText occurs more than once in ${path}. Include more of what is around it, or set replaceAll.`
    throw new SluiceError(message, 'AMBIGUOUS_MATCH')
  }
  checkSize(path, Buffer.byteLength(text) + replacements * (Buffer.byteLength(to) - Buffer.byteLength(from)))
  return { text: parts.join(to), replacements }
}

/** A caller that spells out a carriage return means what it says. */
function withLineEndingsOf(text: string, { oldText, newText }: z.output<typeof Parameters>): [string, string] {
  const toCrlf = (part: string): string => part.replace(/\r?\n/g, '\r\n')
  const isCrlf = oldText.includes('\n') ? text.includes(toCrlf(oldText)) : text[text.indexOf('\n') - 1] === '\r'
  return isCrlf && !oldText.includes('\r') ? [toCrlf(oldText), toCrlf(newText)] : [oldText, newText]
}
