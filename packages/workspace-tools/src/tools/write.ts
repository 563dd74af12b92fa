import { basename, dirname } from 'node:path'
import { replaceFile } from '@sluice/core/internal'
import { defineTool, type Tool } from '@sluice/tools'
import { z } from 'zod'
import { Folder } from '../files/folder.ts'
import { BOM, BOM_BYTES, checkSize, readBytes } from '../files/text.ts'
import { FilePath, FileText } from '../parameters.ts'
import type { Toolkit } from '../toolkit.ts'

export function write(toolkit: Toolkit): Tool {
  return defineTool({
    name: 'workspace.write',
    description: 'Creates or replaces a text file, in one step, along with any folders that lead to it.',
    idempotent: true,
    parameters: z.strictObject({ path: FilePath, content: FileText }),
    output: { schema: z.object({ path: z.string(), size: z.number(), created: z.boolean() }) },
    presentCall: ({ path }) => ({ title: `Write ${path}` }),
    execute: ({ path, content }, context) =>
      toolkit.writing(context, path, async (workspace) => {
        const real = workspace.locate(path, 'write')
        const name = basename(real)
        checkSize(path, Buffer.byteLength(content))
        await Folder.make(dirname(real))
        return Folder.use(dirname(real), async (folder) => {
          const old = await folder.replaceable(name)
          // A read leaves the byte order mark out, so a write puts it back.
          const head = old && (await folder.read(name, (file) => readBytes(file, BOM_BYTES.length)))
          const text = head?.equals(BOM_BYTES) && !content.startsWith(BOM) ? BOM + content : content
          await replaceFile(folder.entry(name), text, old)
          return { path: workspace.display(real), size: Buffer.byteLength(text), created: !old }
        })
      }),
  })
}
