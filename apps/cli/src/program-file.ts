import { createReadStream } from 'node:fs'
import { SluiceError } from '@sluice/core'
import { codeOf, messageOf } from '@sluice/core/internal'
import { interrupted } from './interrupts.ts'

/** The most that `limits.sourceBytes` can be. */
const MAX_SOURCE_BYTES = 16 * 2 ** 20

/** `-` is standard input. */
export async function readProgram(file: string): Promise<string> {
  try {
    const chunks: Buffer[] = []
    let size = 0
    const stream = file === '-' ? process.stdin : createReadStream(file)
    interrupted.addEventListener('abort', () => stream.destroy())
    for await (const chunk of stream) {
      size += chunk.length
      if (size > MAX_SOURCE_BYTES) throw new Error('it is far longer than limits.sourceBytes allows')
      chunks.push(chunk)
    }
    return new TextDecoder('utf-8', { fatal: true }).decode(Buffer.concat(chunks))
  } catch (error) {
    const causes: Record<string, string> = {
      ENOENT: 'there is no such file',
      EISDIR: 'it is a folder',
      ERR_ENCODING_INVALID_ENCODED_DATA: 'it is not UTF-8 text. Save it as UTF-8',
    }
    throw new SluiceError(
      `Cannot read the program ${file}: ${causes[codeOf(error) ?? ''] ?? messageOf(error)}.`,
      'BAD_USAGE',
    )
  }
}
