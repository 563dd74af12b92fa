import { constants } from 'node:os'

/** One Ctrl-C can arrive twice: from the terminal, and from a launcher that passes it on. */
const REPEAT_MS = 500

const controller = new AbortController()
let firstAt: number | undefined
let exitCode: number | undefined

/** Aborts on the first Ctrl-C or termination signal. */
export const interrupted: AbortSignal = controller.signal

/** The exit code that says which signal ended the command, if one did. */
export function interruptExitCode(): number | undefined {
  return exitCode
}

export function interrupt(signal: 'SIGINT' | 'SIGTERM' | 'SIGHUP' = 'SIGINT'): void {
  exitCode = 128 + constants.signals[signal]
  firstAt ??= performance.now()
  // `process.exit` still ends servers and engines, just less gently.
  if (performance.now() - firstAt > REPEAT_MS) process.exit(exitCode)
  controller.abort(new Error('It was interrupted.'))
}

export function handleInterrupts(): void {
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) process.on(signal, () => interrupt(signal))
}
