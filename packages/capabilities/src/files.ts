import { readdirSync, readFileSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { digestOf, sha256 } from './digest.ts'

const MAX_FILES = 1000
const MAX_DEPTH = 16
export const MAX_CONTENT_BYTES = 16 * 2 ** 20

/** What a capability consists of, by paths with forward slashes. */
export type Files = ReadonlyMap<string, Uint8Array>

/** The digest that identifies a content: that of its paths, each with the SHA-256 of its bytes. */
export function contentOf(files: Files): string {
  return digestOf(Object.fromEntries([...files].map(([path, bytes]) => [path, sha256(bytes)])))
}

/** Whether a path stays inside its folder, on every platform. */
export function isInside(path: string): boolean {
  return path.split('/').every((part) => /^[^\\:\p{Cc}]+$/u.test(part) && !/^[. ]+$/.test(part))
}

/** Version control, editors and package managers leave these, and they are no part of a catalog. */
export function isLitter(name: string): boolean {
  return name.startsWith('.') || name === 'node_modules' || name === '__pycache__'
}

export function readBounded(file: string, maxBytes: number): Buffer {
  const stats = statSync(file)
  if (!stats.isFile()) throw new Error('it is not a regular file')
  if (stats.size > maxBytes) throw new Error(`it is over the limit of ${maxBytes} bytes`)
  return readFileSync(file)
}

export function checkSize(fileCount: number, bytes: number): void {
  if (fileCount > MAX_FILES) throw new Error(`it has more than ${MAX_FILES} files`)
  if (bytes > MAX_CONTENT_BYTES) throw new Error(`its files are over the limit of ${MAX_CONTENT_BYTES} bytes`)
}

/** A link could lead anywhere, so a folder that holds one is refused. */
export function readFolder(root: string): Files {
  const files = new Map<string, Uint8Array>()
  let bytes = 0
  const visit = (parents: string[]): void => {
    if (parents.length > MAX_DEPTH) throw new Error(`its folders are nested more than ${MAX_DEPTH} deep`)
    for (const entry of readdirSync(join(root, ...parents), { withFileTypes: true })) {
      const parts = [...parents, entry.name]
      const path = parts.join('/')
      if (isLitter(entry.name)) continue
      if (!isInside(path)) throw new Error(`${path} is not a portable file name. Rename it`)
      if (entry.isDirectory()) visit(parts)
      else if (!entry.isFile()) throw new Error(`${path} is a link or a special file. Put a copy in its place`)
      else {
        bytes += statSync(join(root, path)).size
        checkSize(files.size + 1, bytes)
        files.set(path, readFileSync(join(root, path)))
      }
    }
  }
  visit([])
  return files
}

/** Without its byte order mark. */
export function decode(bytes: Uint8Array): string {
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes)
  } catch {
    throw new Error('it is not UTF-8 text. Save it as UTF-8')
  }
}
