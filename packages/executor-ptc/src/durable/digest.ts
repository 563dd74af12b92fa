import { hash } from 'node:crypto'
import { stringifyJson, type ToolSchema } from '@sluice/core'

const digests = new WeakMap<ToolSchema, string>()

/** Changes when a call could mean something else. A tool's own description is not part of that. */
export function digestOf(schema: ToolSchema): string {
  if (!digests.has(schema)) {
    digests.set(schema, hash('sha256', stringifyJson([schema.parameters, schema.output, schema.readOnly]), 'base64url'))
  }
  return digests.get(schema) as string
}
