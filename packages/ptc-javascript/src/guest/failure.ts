import type { GuestError } from '@sluice/ptc-runtime'
import { encodeResult } from './encode.ts'
import { slice, stringify, toText } from './intrinsics.ts'

const MAX_TEXT = 16_000

/** A `GuestError` as JSON text. */
export function encodeError(kind: GuestError['kind'], name = 'Error', message = '', stack = ''): string {
  const text = (value: string): string => stringify(value.length > MAX_TEXT ? `${slice(value, 0, MAX_TEXT)}…` : value)
  return `{"kind":"${kind}","name":${text(name)},"message":${text(message)},"stack":${text(stack)}}`
}

/** Anything can be thrown, and reading it can throw again. `explain` may add to the message of an error. */
export function encodeThrown(thrown: unknown, explain: (name: string, message: string) => string): string {
  try {
    if (typeof thrown !== 'object' || thrown === null) return encodeError('exception', 'Error', toText(thrown))
    const { name, message, stack } = thrown as Partial<Error>
    if (typeof name !== 'string' || typeof message !== 'string') {
      const json = encodeResult(
        thrown,
        () => undefined,
        () => null,
      )
      return encodeError('exception', 'Error', json)
    }
    return encodeError('exception', name, explain(name, message), typeof stack === 'string' ? stack : '')
  } catch {
    return encodeError('exception', 'Error', 'The program threw a value that cannot be shown.')
  }
}
