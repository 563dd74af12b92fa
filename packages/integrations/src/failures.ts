export type Warn = (message: string) => void

const MAX_FAILURES = 3

export const warn: Warn = (message) => process.emitWarning(message, 'SluiceWarning')

export const isStrict = (): boolean => process.env.SLUICE_STRICT === '1'

/** Tracing failed. That costs a warning, or under `SLUICE_STRICT` an error. */
export function fail(message: string, tell = warn): void {
  if (isStrict()) throw new Error(message)
  tell(message)
}

/** Cancellation is no failure of tracing, so wherever tracing catches errors it lets this one through. */
export function isAbort(error: unknown): boolean {
  return (error as { name?: unknown } | null | undefined)?.name === 'AbortError'
}

export class CompatibilityError extends Error {
  override name = 'CompatibilityError'
}

/** A framework is not as its adapter expects. */
export function incompatible(message: string): void {
  if (isStrict() || process.env.SLUICE_STRICT_INTEGRATIONS === '1') throw new CompatibilityError(message)
  warn(message)
}

export function once(tell: Warn): Warn {
  let isTold = false
  return (message) => {
    if (!isTold) tell(message)
    isTold = true
  }
}

/** The message of anything thrown. Never throws itself. */
export function messageOf(error: unknown): string {
  try {
    return String((error as { message?: unknown } | null | undefined)?.message ?? error)
  } catch {
    return 'an error that cannot be shown'
  }
}

/** Keeps a hook's failures from its caller. The first is reported, and the third switches the hook off. */
export function guard<Args extends unknown[], Result>(
  name: string,
  hook: (...args: Args) => Result,
  tell = warn,
): (...args: Args) => Result | undefined {
  let failures = 0
  const failed = (error: unknown): undefined => {
    if (isStrict() || isAbort(error)) throw error
    const detail = (error instanceof Error && error.stack) || messageOf(error)
    if (++failures === 1) tell(`The tracing hook ${name} failed: ${detail}`)
    if (failures === MAX_FAILURES)
      tell(`Error: the tracing hook ${name} failed ${failures} times, and is switched off.`)
  }
  return (...args) => {
    if (failures >= MAX_FAILURES) return undefined
    try {
      const result = hook(...args)
      return result instanceof Promise ? (result.catch(failed) as Result) : result
    } catch (error) {
      return failed(error)
    }
  }
}

/** For work that a timer or the exit started. Nobody could catch its cancellation, so that is reported instead. */
export function withNoCaller(work: () => void | Promise<void>): void {
  const failed = (error: unknown): void => {
    if (!isAbort(error)) throw error
    warn(`Tracing was cancelled: ${messageOf(error)}`)
  }
  try {
    void work()?.catch(failed)
  } catch (error) {
    failed(error)
  }
}
