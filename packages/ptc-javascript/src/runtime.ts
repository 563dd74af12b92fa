import {
  type GuestError,
  type PreparedProgram,
  type RunError,
  type RunSpec,
  type StepInput,
  SupervisedRuntime,
} from '@sluice/ptc-runtime'
import { PROGRAM_FILE } from './guest/host.ts'
import { type PreparedSource, prepareSource } from './source/prepare.ts'
import { prepareSaved } from './source/saved.ts'
import { SourceError } from './source/source-error.ts'

const FRAME = new RegExp(`^ +at .*?\\b${RegExp.escape(PROGRAM_FILE)}:(\\d+)(?::(\\d+))?`, 'gm')
const STACK_OVERFLOW = /^(stack overflow|Maximum call stack size exceeded)$/

/** What the JavaScript engines share: the language, how a program is prepared, and how its errors read. */
export abstract class JavaScriptRuntime extends SupervisedRuntime {
  readonly language = 'typescript'

  /** @internal */
  override prepareSaved(source: string, isDryRun: boolean): string {
    return prepareSaved(source, isDryRun)
  }

  protected prepare({ program, journal }: RunSpec): PreparedProgram | RunError {
    try {
      let source = prepareSource(program, this.programFormat, journal?.isDryRun)
      // The real run after a dry run replays that run's code, so its errors have their positions in that.
      const recorded = journal?.replay[0] && (JSON.parse(journal.replay[0].input) as StepInput).start?.code
      if (recorded && recorded !== source.code) source = prepareSource(program, this.programFormat, true)
      return { code: source.code, explain: (error) => this.explain(error, source) }
    } catch (error) {
      if (!(error instanceof SourceError)) throw error
      const { name, message, line, column } = error
      return { kind: 'exception', name, message, ...(line && { line }), ...(column && { column }) }
    }
  }

  private explain({ name, message, stack }: GuestError, source: PreparedSource): RunError {
    const position = stack
      .matchAll(FRAME)
      .map(([, line, column]) => source.locate(Number(line), column ? Number(column) : undefined))
      .find(Boolean)
    if (!STACK_OVERFLOW.test(message)) return { kind: 'exception', name, message, ...position }
    const overflow = `The call stack grew past ${this.limits.stackKb} KB (limits.stackKb). Look for recursion that never ends.`
    return { kind: 'exception', name: 'RangeError', message: overflow, ...position }
  }
}
