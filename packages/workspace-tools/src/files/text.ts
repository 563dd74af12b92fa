import type { FileHandle } from 'node:fs/promises'
import { SluiceError } from '@sluice/core'

export const BOM = '\uFEFF'
export const BOM_BYTES: Buffer = Buffer.from(BOM)

/** The most that is held in memory to be written, edited or searched. */
export const MAX_FILE_BYTES = 16 * 1024 * 1024

export function isBinary(bytes: Buffer): boolean {
  return bytes.subarray(0, 8192).includes(0)
}

export function withoutBom(bytes: Buffer): Buffer {
  return bytes.subarray(0, BOM_BYTES.length).equals(BOM_BYTES) ? bytes.subarray(BOM_BYTES.length) : bytes
}

/** Up to `length` bytes. Unlike `readFile`, it stays bounded when the file grows meanwhile. */
export async function readBytes(file: FileHandle, length: number, position = 0): Promise<Buffer> {
  const buffer = Buffer.allocUnsafe(length)
  let filled = 0
  while (filled < length) {
    const { bytesRead } = await file.read(buffer, filled, length - filled, position + filled)
    if (!bytesRead) break
    filled += bytesRead
  }
  return buffer.subarray(0, filled)
}

export function notText(path: string): SluiceError {
  return new SluiceError(`${path} is not UTF-8 text. Use a shell command on it.`, 'NOT_TEXT')
}

export function checkSize(path: string, bytes: number): void {
  if (bytes <= MAX_FILE_BYTES) return
  const message = `${path} takes ${bytes} bytes, over the limit of ${MAX_FILE_BYTES}. Use a shell command on it.`
  throw new SluiceError(message, 'TOO_LARGE')
}
