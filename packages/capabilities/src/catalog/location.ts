import { realpathSync } from 'node:fs'
import { dirname, join, sep } from 'node:path'
import { messageOf } from '@sluice/core/internal'
import { proxiedFetch } from '@sluice/upstream/internal'
import { isInside, readBounded } from '../files.ts'
import { isSecureUrl } from '../formats/launch.ts'

const FETCH_TIMEOUT_MS = 10_000

export const isUrl = (location: string): boolean => /^https?:\/\//i.test(location)

/** A location without the parts of a URL that may hold a secret. */
export function labelOf(location: string): string {
  const url = isUrl(location) ? URL.parse(location) : null
  return url ? url.origin + url.pathname : location
}

/** Where `path` is, seen from an index file. It cannot leave that file's folder. */
export function beside(index: string, path: string): string {
  const relative = path.replace(/^\.\//, '').replace(/\/$/, '')
  const outside = (): Error => new Error(`${path} is not a path inside the folder of the index`)
  if (!isInside(relative)) throw outside()
  if (isUrl(index)) return new URL(relative.split('/').map(encodeURIComponent).join('/'), index).href
  const file = join(dirname(index), relative)
  if (!realpathSync(file).startsWith(join(realpathSync(dirname(index)), sep))) throw outside()
  return file
}

export async function readLocation(location: string, maxBytes: number, signal: AbortSignal): Promise<Uint8Array> {
  if (!isUrl(location)) return readBounded(location, maxBytes)
  if (!isSecureUrl(location)) throw new Error('it is not an https URL')
  if (new URL(location).username || new URL(location).password) throw new Error('its URL holds a password')
  const options = {
    redirect: 'manual',
    signal: AbortSignal.any([signal, AbortSignal.timeout(FETCH_TIMEOUT_MS)]),
  } as const
  const response = await proxiedFetch(location, options).catch((error: Error) => {
    throw new Error(messageOf(error.cause ?? error) || error.message)
  })
  if (!response.ok) {
    await response.body?.cancel()
    throw new Error(`it answered ${response.status}${response.status < 400 ? '. Give the URL that it leads to' : ''}`)
  }
  const chunks: Uint8Array[] = []
  let size = 0
  for await (const chunk of response.body ?? []) {
    size += chunk.length
    if (size > maxBytes) throw new Error(`it is over the limit of ${maxBytes} bytes`)
    chunks.push(chunk)
  }
  return Buffer.concat(chunks)
}
