import { hash } from 'node:crypto'
import type { ToolSchema } from '@sluice/core'

const digests = new WeakMap<ToolSchema, string>()

/** Changes when a call could mean something else. A tool's own description is not part of that. Runs store it. */
export function digestOf(schema: ToolSchema): string {
  if (!digests.has(schema)) {
    digests.set(schema, hash('sha256', flatten([schema.parameters, schema.output, schema.readOnly]), 'base64url'))
  }
  return digests.get(schema) as string
}

/** The same text whatever the order of keys, which some servers change at each start. */
function flatten(root: unknown): string {
  const parts: unknown[] = []
  const pending = [root]
  while (pending.length) {
    const item = pending.pop()
    if (typeof item === 'object' && item !== null) {
      const keys = Object.keys(item).sort()
      parts.push([Array.isArray(item), keys])
      for (const key of keys) pending.push((item as Record<string, unknown>)[key])
    } else parts.push(item)
  }
  return JSON.stringify(parts)
}
