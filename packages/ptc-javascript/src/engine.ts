import type { JsonValue } from '@sluice/core'
import { messageOf } from '@sluice/core/internal/engine'
import { LIBRARY_GLOBALS } from './guest/library/manifest.ts'
import { createHelpers } from './helpers/index.ts'
import { explainError, explainImport, explainMiss, explainSavedError } from './hints.ts'

// The part of this package that runs in an engine's own thread or process.

export type { Guest, GuestHost } from './guest/host.ts'

/** The guest asks every millisecond of its clock, so it is never owed much more than that. */
const MAX_PAUSE_MS = 2
const ENVELOPE_BYTES = 512 * 1024

// An import would also load the module's streams and promises, in every engine.
const { readFileSync } = process.getBuiltinModule('node:fs')

const scripts = new Map<string, string>()

function guestScript(name: string): string {
  if (!scripts.has(name)) {
    // By the package's name, because this file also runs from `src`, and inside the bundle of an engine's worker.
    const file = new URL(import.meta.resolve(`@sluice/ptc-javascript/guest-scripts/${name}`))
    scripts.set(name, `(function () { ${readFileSync(file, 'utf8')}\nreturn script })()`)
  }
  return scripts.get(name) as string
}

/** An expression for the function that takes a `GuestHost` and turns its realm into a `Guest`. */
export function preludeScript(): string {
  return guestScript('prelude')
}

const sleeper = new Int32Array(new SharedArrayBuffer(4))

const BRIDGE_HELPERS = new Map<JsonValue | undefined, (...args: never[]) => JsonValue | undefined>([
  ['script', (name: string) => (Object.hasOwn(LIBRARY_GLOBALS, name) ? guestScript(name) : null)],
  ['pause', (until: number) => void Atomics.wait(sleeper, 0, 0, Math.min(until - Date.now() - 1, MAX_PAUSE_MS))],
  ['explainError', explainError],
  ['explainImport', explainImport],
  ['explainMiss', explainMiss],
  ['explainSavedError', explainSavedError],
])

/** Answers `GuestHost.ask`. It never throws: a question that makes no sense gets an error as its answer. */
export function createAnswerer(locale?: string): (question: string) => string {
  const library = createHelpers({ locale })
  return (question) => {
    try {
      const [helper, ...args] = JSON.parse(question) as JsonValue[]
      const own = BRIDGE_HELPERS.get(helper)
      return JSON.stringify([true, own ? own(...(args as never[])) : library(String(helper), args)])
    } catch (error) {
      return JSON.stringify([false, error instanceof Error ? error.name : 'Error', messageOf(error)])
    }
  }
}

/** Whether a step's output is too large to pass on. It may hold one largest value, and its envelope. */
export function isOversized(outputBytes: number, valueBytes: number): boolean {
  return outputBytes > valueBytes + ENVELOPE_BYTES
}
