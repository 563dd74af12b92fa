import { hash } from 'node:crypto'
import { isJsonObject } from '@sluice/core/internal'

export const sha256 = (data: string | Uint8Array): string => hash('sha256', data)

/** The SHA-256 of a JSON value, whatever the order of its keys. A store may hand them back in another. */
export function digestOf(value: unknown): string {
  const sorted = (_key: string, part: unknown): unknown =>
    isJsonObject(part) ? Object.fromEntries(Object.entries(part).sort(([a], [b]) => (a < b ? -1 : 1))) : part
  return sha256(JSON.stringify(value, sorted))
}
