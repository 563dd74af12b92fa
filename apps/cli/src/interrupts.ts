import { constants } from 'node:os'

/** One Ctrl-C can arrive twice: from the terminal, and from a launcher that passes it on. */
const REPEAT_MS = 500

const controller = new AbortController()
let firstAt: number | undefined
let exitCode: number | undefined
let diversion: (() => void) | undefined
let divertedAt = -Infinity

/** Aborts on the first Ctrl-C or termination signal. */
export const interrupted: AbortSignal = controller.signal

/** The exit code that says which signal ended the command, if one did. */
export function interruptExitCode(): number | undefined {
  return exitCode
}

/** Gives the next Ctrl-C to `handler`, so that it does not end the command. The one after that does. */
export function divertCtrlC(handler: () => void): Disposable {
  diversion = handler
  return { [Symbol.dispose]: () => void (diversion = undefined) }
}

export function interrupt(signal: 'SIGINT' | 'SIGTERM' | 'SIGHUP' = 'SIGINT'): void {
  if (signal === 'SIGINT' && performance.now() - divertedAt < REPEAT_MS) return
  if (signal === 'SIGINT' && diversion) {
    divertedAt = performance.now()
    diversion()
    diversion = undefined
    return
  }
  exitCode = 128 + constants.signals[signal]
  firstAt ??= performance.now()
  // `process.exit` still ends servers and engines, just less gently.
  if (performance.now() - firstAt > REPEAT_MS) process.exit(exitCode)
  controller.abort(new Error('It was interrupted.'))
}

export function handleInterrupts(): void {
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) process.on(signal, () => interrupt(signal))
}
