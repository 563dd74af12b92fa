import { type JsonObject, SluiceError, scopeOf } from '@sluice/core'
import { withArguments } from '@sluice/ptc-javascript/internal'
import { runtimesOf } from '@sluice/ptc-runtime/internal'
import type { RunCodeValue } from '@sluice/runs/internal'
import { defineTool, type Tool } from '@sluice/tools'
import type { ProgramTool, TransportContext } from '@sluice/tools/internal'
import type { Context } from 'cordis'
import { mountedExecutors } from './executor.ts'
import { needsTypeScript } from './saved-calls.ts'

export interface SavedProgram {
  name: string
  description: string
  parameters: JsonObject
  source: string
}

/** Called from a program, it only admits the call, and the caller's guest runs it. Called directly, it is a `run_code`. */
export function defineProgramTool(ctx: Context, { source, ...definition }: SavedProgram): ProgramTool {
  const { name } = definition
  /** What the model reads of a direct call, by its arguments. */
  const texts = new WeakMap<object, string>()

  async function runDirectly(args: JsonObject, context: TransportContext): Promise<unknown> {
    const { scope = scopeOf(ctx) } = context.toolSet
    const executor = mountedExecutors(ctx).nearest(scope)
    if (!executor || !runtimesOf(ctx).nearest(scope)?.prepareSaved)
      throw new SluiceError(needsTypeScript(name), 'RUNTIME_UNAVAILABLE')
    const runCode = executor.present(context.toolSet).transports[0] as Tool
    const program = { code: withArguments(source, args), description: name }
    const value = (await runCode.execute(program, context)) as RunCodeValue
    texts.set(args, runCode.output?.render?.(program, value) as string)
    return value.result
  }

  const tool = defineTool({
    ...definition,
    output: {
      render: (args) => texts.get(args) ?? 'Started. The calls that it makes are logged as those of its caller.',
    },
    execute(args, given) {
      const context = given as TransportContext
      return context.callId === context.rootCallId ? runDirectly(args, context) : args
    },
  })
  return { ...tool, savedSource: source }
}
