import type { JsonValue } from '@sluice/core'
import type { CallStatus } from '@sluice/tools'

/** What became of one call of a program. */
export interface CallRecord {
  name: string
  arguments: JsonValue
  status: CallStatus
  /** It is a write, and its tool was run. */
  wrote: boolean
}
