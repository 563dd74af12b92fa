import type { JsonObject } from './json.ts'

export type JsonSchema = JsonObject

/** A tool as a model or a policy sees it: everything but its code. */
export interface ToolSchema {
  readonly name: string
  readonly description: string
  readonly parameters: JsonSchema
  /** The schema of its result, if it declares one. */
  readonly output?: JsonSchema
  readonly readOnly: boolean
}
