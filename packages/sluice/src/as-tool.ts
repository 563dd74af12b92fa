import { bindScopeParent, type ScopeKey, scopeOf, textOf } from '@sluice/core'
import type { RunReport, RunResult, StartRequest } from '@sluice/runs'
import { renderPrompt } from '@sluice/system-prompt'
import { RUN_CODE } from '@sluice/tools'
import type { Context } from 'cordis'
import { z } from 'zod'

/** Nothing is optional, because OpenAI's strict mode takes no optional field. */
const Arguments = z.object({
  code: z.string().describe('The program.'),
  description: z.string().describe('What it does, for the user.'),
})

export interface AsToolOptions {
  /** Offers the tools, policy and runtime of this preset. */
  preset?: string
  /** Hears how each run ended. This is where you learn of a run that paused for a person. */
  onResult?(result: RunResult): void
}

/** `run_code`, with its schema under the name that each framework looks for. */
export interface CodeTool {
  name: string
  /** It holds the SDK, as it was when the tool was made. */
  description: string
  /** For the AI SDK. */
  inputSchema: typeof Arguments
  /** For LangChain. */
  schema: typeof Arguments
  /** For OpenAI Agents. */
  parameters: typeof Arguments
  /** Gives what a model should read. A program that fails does not reject. */
  execute(args: z.output<typeof Arguments>, ...context: unknown[]): Promise<string>
}

type Start = (request: Pick<StartRequest, 'arguments' | 'signal'>) => Promise<RunReport>

export async function createCodeTool(
  ctx: Context,
  caller: Context,
  start: Start,
  { onResult }: AsToolOptions,
): Promise<CodeTool> {
  // A scope of its own, so that it shows the result types that have been learned by now.
  const scope = {}
  bindScopeParent(scope, scopeOf(caller) as ScopeKey)
  const toolSet = await ctx.tools.resolve({ scope })
  const { tools, sections, variables } = await ctx.systemPrompt.assemble({ scope, toolSet })
  const sdk = renderPrompt({ sections: sections.filter(({ name }) => name === 'tools:sdk'), variables })
  return {
    name: RUN_CODE,
    description: [tools.find(({ name }) => name === RUN_CODE)?.description, sdk].join('\n\n'),
    inputSchema: Arguments,
    schema: Arguments,
    parameters: Arguments,
    async execute({ code, description }, ...context) {
      const { result, content } = await start({ arguments: { code, description }, signal: signalIn(context) })
      onResult?.(result)
      return textOf(content)
    },
  }
}

/** The AI SDK passes `abortSignal`, LangChain `signal`, and OpenAI Agents `signal` in a third argument. */
function signalIn(context: unknown[]): AbortSignal | undefined {
  const options = context as ({ abortSignal?: AbortSignal; signal?: AbortSignal } | undefined)[]
  return options.map((each) => each?.abortSignal ?? each?.signal).find(Boolean)
}
