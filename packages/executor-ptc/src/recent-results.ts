import type { JsonValue } from '@sluice/core'
import type { RecordedStep, RunError, StepInput } from '@sluice/ptc-runtime'
import type { CallRecord } from '@sluice/runs/internal'
import { describeResults, suggestsWrongShape } from '@sluice/sdk/internal'

const KEPT_PER_TOOL = 4

/** The latest results of each tool that a program has called, for when it fails on one of them. */
export class RecentResults {
  /** The tool that answered last comes last. */
  readonly #byTool = new Map<string, JsonValue[]>()
  #last: string | undefined

  add(tool: string, value: JsonValue): void {
    const values = this.#byTool.get(tool) ?? []
    if (values.push(value) > KEPT_PER_TOOL) values.shift()
    if (tool === this.#last) return
    this.#last = tool
    this.#byTool.delete(tool)
    this.#byTool.set(tool, values)
  }

  /** The error, with the real shapes of results if those may be its cause. */
  explain(error: RunError, { code, language, calls, replay = [] }: FailedProgram): RunError {
    if (!suggestsWrongShape(error, language)) return error
    const all = new RecentResults()
    const steps = replay.map(({ input }) => JSON.parse(input) as StepInput)
    const saved = new Set(steps[0]?.start?.bindings[0]?.programs)
    for (const { settled } of steps) {
      for (const [id, ok, value] of settled) {
        const name = calls[id]?.name
        if (ok === true && name && !saved.has(name)) all.add(name, value)
      }
    }
    for (const [tool, values] of this.#byTool) for (const value of values) all.add(tool, value)
    return { ...error, message: [error.message, ...describeResults(all.#byTool, code, error.line)].join('\n') }
  }
}

interface FailedProgram {
  code: string
  language: string
  calls: readonly CallRecord[]
  /** The results of earlier attempts are only here. */
  replay: readonly RecordedStep[] | undefined
}
