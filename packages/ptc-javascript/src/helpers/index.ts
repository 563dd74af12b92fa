import type { JsonValue } from '@sluice/core'
import { byteHelpers } from './bytes.ts'
import { allowList, list } from './input.ts'
import { createIntlHelpers } from './intl.ts'
import { urlHelpers } from './url.ts'

const MAX_ARGUMENTS = 8

/** Answers the guest library's `ask`, in the engine's own thread. The same question always gets the same answer. */
export function createHelpers(settings: { locale?: string }): (helper: string, args: JsonValue[]) => JsonValue {
  const helperNamed = allowList('helper', { ...byteHelpers, ...urlHelpers, ...createIntlHelpers(settings.locale) })
  return (helper, args) => (helperNamed(helper)(...list(args, MAX_ARGUMENTS)) ?? null) as JsonValue
}
