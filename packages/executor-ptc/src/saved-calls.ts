import type { JsonValue } from '@sluice/core'
import type { PtcRuntime } from '@sluice/ptc-runtime'
import type { Catalog } from '@sluice/tools'
import { type CallOutcome, errorResult, isProgram, type ProgramTool } from '@sluice/tools/internal'

const namesByCatalog = new WeakMap<Catalog['schemas'], string[]>()

export function needsTypeScript(name: string): string {
  return `${name} is a saved program in TypeScript, which this runtime cannot run. Call the tools directly instead.`
}

/**
 * One run's calls of saved programs. The result of such a call is the program's code, for the caller's guest to run.
 * So the journal records it as it does any result, and a resumed run goes on with the source that it began with.
 */
export class SavedCalls {
  readonly #catalog: Catalog
  readonly #runtime: PtcRuntime
  readonly #isDryRun: boolean
  readonly #sent = new Set<string>()

  constructor(catalog: Catalog, runtime: PtcRuntime, isDryRun: boolean) {
    this.#catalog = catalog
    this.#runtime = runtime
    this.#isDryRun = isDryRun
  }

  /** For the binding. */
  get names(): string[] | undefined {
    const { entries } = this.#catalog
    const names = namesByCatalog.get(this.#catalog.schemas) ?? [...entries.keys().filter((name) => this.has(name))]
    namesByCatalog.set(this.#catalog.schemas, names)
    return names.length && this.#runtime.prepareSaved ? names : undefined
  }

  has(name: string): boolean {
    return isProgram(this.#catalog.entries.get(name)?.tool)
  }

  /** How the call ends, given what the gate made of it. */
  outcomeOf(name: string, outcome: CallOutcome): CallOutcome {
    if (!this.#runtime.prepareSaved) {
      return {
        status: 'failed',
        result: errorResult(needsTypeScript(name), { name: 'Error', code: 'RUNTIME_UNAVAILABLE' }),
      }
    }
    // The gate cannot check a dry run's placeholders. The program can still run on them, and plan its writes.
    return outcome.status === 'planned' ? { ...outcome, status: 'ok', json: 'null' } : outcome
  }

  /** What the guest gets for a call that was admitted. */
  valueOf(name: string, args: JsonValue): JsonValue {
    if (this.#sent.has(name)) return { args }
    this.#sent.add(name)
    const tool = this.#catalog.entries.get(name)?.tool as ProgramTool
    return { args, code: this.#runtime.prepareSaved?.(tool.savedSource, this.#isDryRun) ?? null }
  }
}
