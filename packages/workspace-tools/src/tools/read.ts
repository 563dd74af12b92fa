import { isUtf8 } from 'node:buffer'
import type { FileHandle } from 'node:fs/promises'
import { basename, dirname } from 'node:path'
import { defineTool, type Tool } from '@sluice/tools'
import { z } from 'zod'
import { Folder } from '../files/folder.ts'
import { isBinary, notText, readBytes, withoutBom } from '../files/text.ts'
import { FilePath } from '../parameters.ts'
import type { Toolkit } from '../toolkit.ts'

const MAX_BYTES = 256 * 1024
const NEWLINE = 0x0a

const Result = z.object({
  path: z.string(),
  content: z.string().describe('The lines as they are, line endings included.'),
  size: z.number().describe('Of the whole file, in bytes.'),
  nextOffset: z.number().optional().describe('If the file goes on: the line to continue from.'),
  lineCut: z.boolean().optional().describe('One line was too long, and content is only its start.'),
  lossy: z.boolean().optional().describe('Bytes that are not UTF-8 were replaced, so do not write content back.'),
})

type Page = Omit<z.output<typeof Result>, 'path' | 'size'>

export function read(toolkit: Toolkit): Tool {
  return defineTool({
    name: 'workspace.read',
    description: `Reads a text file, at most ${MAX_BYTES / 1024} KiB of it in one call.`,
    readOnly: true,
    parameters: z.strictObject({
      path: FilePath,
      offset: z.number().int().min(1).default(1).describe('The first line to read, from 1.'),
      limit: z.number().int().min(1).optional().describe('How many lines to read.'),
    }),
    output: { schema: Result, render: (_, value: z.output<typeof Result>) => render(value) },
    presentCall: ({ path }) => ({ title: `Read ${path}` }),
    execute: ({ path, offset, limit = Number.POSITIVE_INFINITY }, context) =>
      toolkit.reading(context, path, async (workspace, signal) => {
        const real = workspace.locate(path, 'read')
        return Folder.use(dirname(real), (folder) =>
          folder.read(basename(real), async (file, size) => {
            const head = await readBytes(file, Math.min(size, 8192))
            if (isBinary(head)) throw notText(path)
            const start = await skipLines(file, head.length - withoutBom(head).length, offset - 1, signal)
            const bytes = await readBytes(file, Math.max(0, Math.min(size - start, MAX_BYTES + 1)), start)
            return { path: workspace.display(real), size, ...takeLines(bytes, offset, limit) }
          }),
        )
      }),
  })
}

/** The position after `count` lines, found without holding them. */
async function skipLines(file: FileHandle, start: number, count: number, signal: AbortSignal): Promise<number> {
  let position = start
  for (let left = count; left > 0; ) {
    signal.throwIfAborted()
    const chunk = await readBytes(file, MAX_BYTES, position)
    if (!chunk.length) break
    const { end, lines } = wholeLines(chunk, left)
    left -= lines
    position += left ? chunk.length : end
  }
  return position
}

function wholeLines(bytes: Buffer, limit: number): { end: number; lines: number } {
  let [end, lines] = [0, 0]
  for (; lines < limit; lines++) {
    const newline = bytes.indexOf(NEWLINE, end)
    if (newline < 0) break
    end = newline + 1
  }
  return { end, lines }
}

/** `bytes` is the rest of the file, or else one byte more than a page. */
function takeLines(bytes: Buffer, offset: number, limit: number): Page {
  const { end, lines } = wholeLines(bytes.subarray(0, MAX_BYTES), limit)
  const isWhole = bytes.length <= MAX_BYTES && (lines < limit || end === bytes.length)
  if (isWhole) return decode(bytes)
  if (lines) return { ...decode(bytes.subarray(0, end)), nextOffset: offset + lines }
  // As a stream, the decoder holds back a character that the cut has split.
  const content = new TextDecoder('utf-8', { ignoreBOM: true }).decode(bytes.subarray(0, MAX_BYTES), { stream: true })
  return { content, nextOffset: offset + 1, lineCut: true }
}

function decode(bytes: Buffer): Page {
  return { content: bytes.toString(), ...(!isUtf8(bytes) && { lossy: true }) }
}

function render({ content, nextOffset, lineCut, lossy }: z.output<typeof Result>): string {
  const notes = [
    lineCut && '[The line is too long, and was cut.]',
    lossy && '[Bytes that are not UTF-8 were replaced.]',
    nextOffset && `[Continue with offset ${nextOffset}.]`,
  ]
  return [content || '[No lines.]', ...notes.filter(Boolean)].join('\n')
}
