import { messageOf, type ScopedEvents } from '@sluice/core/internal'
import type { RunError } from '@sluice/ptc-runtime'
import type { TypeCheck, TypeFinding } from '@sluice/sdk/internal'
import { toolsNamedIn } from '@sluice/sdk/internal'
import type { Catalog } from '@sluice/tools'

const SHOWN_FINDINGS = 10

/** One run's type check. It goes on beside the run's reads, and its first write waits for the verdict. */
export class WriteCheck {
  /** Set if the check has stopped the run. */
  error: RunError | undefined
  readonly #controller = new AbortController()
  readonly #events: ScopedEvents
  readonly #check: () => Promise<TypeFinding[]>
  #findings: Promise<TypeFinding[]> | undefined

  constructor(typeCheck: TypeCheck, code: string, catalog: Catalog, events: ScopedEvents) {
    this.#events = events
    this.#check = () => (this.#findings ??= typeCheck.check(code, catalog))
    // A program that names only reads costs nothing, unless it does reach a write some other way.
    if (toolsNamedIn(code, catalog).some(({ readOnly }) => !readOnly)) this.#check().catch(() => {})
  }

  get signal(): AbortSignal {
    return this.#controller.signal
  }

  readonly mayWrite = async (): Promise<boolean> => {
    const findings = await this.#check().catch((error: unknown) => {
      this.#events.warn(`A run goes on unchecked. ${messageOf(error)}`)
      return (this.#findings = Promise.resolve([]))
    })
    const [first] = findings
    if (!first) return true
    const lines = findings.slice(0, SHOWN_FINDINGS).map(({ line, message }) => `Line ${line}: ${message}`)
    if (findings.length > lines.length) lines.push(`And ${findings.length - lines.length} more.`)
    const message = [
      'It was stopped before its first write, so nothing has changed. Mend this, and run it again:',
      ...lines,
    ].join('\n')
    this.error ??= { kind: 'type-check', message, line: first.line, column: first.column }
    this.#controller.abort(new Error(message))
    return false
  }
}
