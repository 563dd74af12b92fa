import type { ProgramSupport } from '../source/instrument.ts'
import type { CallErrorClass } from './calls.ts'
import { define, hasOwn, NativePromise, promiseThen, table, toText } from './intrinsics.ts'
import { watch } from './promises.ts'

/** How deep saved programs may call each other, or themselves. */
const MAX_DEPTH = 16
const DETAILS = ['code', 'data', 'status']
const IS_PLACED = Symbol('placed')

type Prepared = (tools: object, args: unknown) => (support: ProgramSupport) => Promise<unknown>

/** The `tools` that one program sees. */
export interface ToolsView {
  namespace: object
  callee: ProgramSupport['callee']
}

export interface SavedProgramsHost {
  evaluate(code: string, file: string): unknown
  support(callee: ProgramSupport['callee']): ProgramSupport
  /** The message for an error, with its line in `file`. */
  explain(name: string, file: string, error: { name: string; message: string; stack: string }): string
}

interface Invocation {
  name: string
  args: unknown
  depth: number
  site: Error
  /** Takes the call to the gate. */
  admit(): Promise<unknown>
  view(): ToolsView
}

/** Runs saved programs inside their caller's guest, so that their calls are the caller's own, numbered among the rest. */
export class SavedPrograms {
  readonly #host: SavedProgramsHost
  readonly #ErrorClass: CallErrorClass
  readonly #prepared = table<Prepared>()

  constructor(host: SavedProgramsHost, ErrorClass: CallErrorClass) {
    this.#host = host
    this.#ErrorClass = ErrorClass
  }

  call({ name, args: given, depth, site, admit, view }: Invocation): Promise<unknown> {
    const file = `${name}.saved`
    const run = (admitted: { code?: string; args: unknown }): Promise<unknown> => {
      const prepared = (this.#prepared[name] ??= this.#host.evaluate(admitted.code as string, file) as Prepared)
      const { namespace, callee } = view()
      // Arguments that hold a dry run's placeholders do not come back from the gate.
      const result = prepared(namespace, admitted.args ?? given)(this.#host.support(callee))
      return promiseThen(result, undefined, (reason) => this.#fail(reason, name, file, site))
    }
    if (depth <= MAX_DEPTH) return watch(promiseThen(admit(), run, undefined))
    const message = `${name} was not run: saved programs may call each other ${MAX_DEPTH} deep. Look for recursion that never ends.`
    const error = new this.#ErrorClass(message, name)
    define(error, IS_PLACED, true)
    return watch(new NativePromise((_, reject) => reject(error)))
  }

  /** To its caller it is a tool, so it fails as one. An inner call's error keeps its details. */
  #fail(reason: unknown, name: string, file: string, site: Error): never {
    const cause = (typeof reason === 'object' && reason ? reason : {}) as Record<PropertyKey, unknown>
    const isCallError = reason instanceof this.#ErrorClass
    const message = toText(cause.message ?? reason)
    const facts = { name: isCallError ? '' : toText(cause.name ?? ''), message, stack: toText(cause.stack ?? '') }
    const placed = cause[IS_PLACED] ? message : this.#host.explain(name, file, facts)
    const error = new this.#ErrorClass(placed, isCallError ? (cause.toolName as string) : name)
    for (let i = 0; i < DETAILS.length; i++) {
      const key = DETAILS[i] as string
      if (hasOwn(cause, key)) define(error, key, cause[key])
    }
    define(error, IS_PLACED, true)
    define(error, 'stack', site.stack)
    throw error
  }
}
