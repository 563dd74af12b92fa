import { randomUUID } from 'node:crypto'
import { bindScopeParent, createScope, type ScopeKey, SluiceError, scopeOf, textOf } from '@sluice/core'
import { codeOf } from '@sluice/core/internal'
import { PtcExecutor } from '@sluice/executor-ptc'
import type { RunDetails, RunReport, RunResult } from '@sluice/runs'
import { SEARCH_TOOLS } from '@sluice/sdk/internal'
import type { SessionEvent, User, UserInput } from '@sluice/session'
import { accountOf, checkUser, LOCAL, ownerOf } from '@sluice/session/internal'
import { renderPrompt } from '@sluice/system-prompt'
import { RUN_CODE } from '@sluice/tools'
import { type LiveEvent, RunState } from '@sluice/tools/internal'
import type { Context } from 'cordis'
import { z } from 'zod'
import { askInChat, type ChatApproval } from './chat-approval.ts'
import { type Extras, type Runner, type RunResultWithText, withText } from './runner.ts'

const RESUME_RUN = 'resume_run'

// OpenAI's strict mode takes an optional field only if it can be null.
const RunArguments = z.object({
  code: z.string().describe('The program.'),
  description: z.string().describe('What it does, for the user.'),
})
const SearchArguments = z.object({
  query: z.string().describe("What you want to do, or a tool's name."),
  limit: z.number().nullish().describe('Default 5.'),
})
const ResumeArguments = z.object({ runId: z.string() })

/** Whom a description is made for if it serves many users. They have no learned types and no saved programs. */
const ANYONE = checkUser({ id: 'anyone', iss: 'sluice:description' })

/** What a framework passes to a tool: the AI SDK's options, LangChain's config or the run context of OpenAI Agents. */
export interface FrameworkCall<AppContext = unknown> {
  readonly context: AppContext
  readonly configurable?: Readonly<Record<string, unknown>>
  readonly [other: string]: unknown
}

type Found = UserInput | null | undefined

export interface CodeToolsOptions<AppContext = unknown, Call = FrameworkCall<AppContext>> {
  /** Offers the tools, policy and runtime of this preset. */
  preset?: string
  /** Whom the runs are for. If a function finds nobody, the call is refused. */
  user?: UserInput | ((call: Call) => Found | Promise<Found>) | undefined
  /** Lets the AI SDK take a `toolsContext` for these tools, and check it. */
  contextSchema?: z.ZodType<AppContext>
  /** Hears `call`, `progress` and `log` as `stream` gives them, and each event of the run's log as `run` does. */
  onEvent?(event: LiveEvent | SessionEvent, call: Call): void
  /** Hears how each run ended. This is where you learn of a run that paused for a person. */
  onResult?(result: RunResultWithText, call: Call): void
}

/** The same options, with an `onResult` that the app can also call itself, with any result. */
export interface AsToolOptions extends CodeToolsOptions {
  onResult?(result: RunResult): void
}

/** A tool with its schema under the name that each framework looks for. */
export interface FrameworkTool<Arguments extends z.ZodType, AppContext> {
  name: string
  /** That of `run_code` holds the SDK, as it was when the tool was made. */
  description: string
  /** For the AI SDK. */
  inputSchema: Arguments
  contextSchema?: z.ZodType<AppContext>
  /** For LangChain. */
  schema: Arguments
  /** For OpenAI Agents. */
  parameters: Arguments
  /** Gives what a model should read. A program that fails does not reject. */
  execute(args: z.output<Arguments>, ...context: unknown[]): Promise<string>
}

export interface CodeTool<AppContext = unknown> extends FrameworkTool<typeof RunArguments, AppContext> {}

/** It is `run_code` for a model that has no other tool of Sluice. Most apps pass `tools` in its place. */
export interface CodeTools<AppContext = unknown> extends CodeTool<AppContext> {
  /** They name each other, so give a model all three. */
  tools: {
    run_code: CodeTool<AppContext>
    search_tools: FrameworkTool<typeof SearchArguments, AppContext>
    resume_run: FrameworkTool<typeof ResumeArguments, AppContext>
  }
  /** As the AI SDK's `toolApproval`, it lets the user answer in the chat each question that names no `approvers`. */
  toolApproval: { resume_run: ChatApproval }
}

/** One call from a framework. */
interface Request {
  call: FrameworkCall
  user: User
  signal: AbortSignal | undefined
}

export async function createCodeTools<AppContext, Call>(
  runner: Runner,
  options: CodeToolsOptions<AppContext, Call>,
): Promise<CodeTools<AppContext>> {
  const { preset, user: given, contextSchema, onEvent, onResult } = options
  const fixedUser = typeof given === 'function' ? undefined : checkUser(given === undefined ? LOCAL : given)
  const caller = await runner.callerOf(preset)
  const { description, needsSearch } = await describe(caller, fixedUser ?? ANYONE)

  async function userOf(call: object): Promise<User> {
    const found = typeof given === 'function' ? await given(call as Call) : fixedUser
    if (found) return checkUser(found)
    throw new SluiceError('Nothing ran, because the user function of asTool found no user for this call.', 'NO_USER')
  }

  function toolOf<Arguments extends z.ZodType>(
    name: string,
    description: string,
    schema: Arguments,
    execute: (args: z.output<Arguments>, request: Request) => Promise<string>,
  ): FrameworkTool<Arguments, AppContext> {
    return {
      name,
      description,
      inputSchema: schema,
      schema,
      parameters: schema,
      ...(contextSchema && { contextSchema }),
      async execute(args, ...context) {
        const call: FrameworkCall = Object(context[0])
        return execute(args, { call, user: await userOf(call), signal: signalIn(context) })
      },
    }
  }

  /** Runs a program, or resumes the run with this id. */
  async function attempt(
    args: z.output<typeof RunArguments> | string,
    { call, user, signal }: Request,
  ): Promise<RunReport> {
    const hear = onEvent && ((event: LiveEvent | SessionEvent) => onEvent(event, call as Call))
    const common = { user: user === LOCAL ? undefined : user, signal, onEvent: hear }
    const extras: Extras = { call, onLiveEvent: hear, conversation: 'last-hour' }
    const report = await (typeof args === 'string'
      ? runner.resume(args, { ...common, user }, extras)
      : runner.start(args.code, { ...common, description: args.description, preset }, extras))
    onResult?.(withText(report), call as Call)
    return report
  }

  /** A run of another user, or under another preset, is not found. */
  async function ownRun(runId: string, user: User): Promise<RunDetails | undefined> {
    const isOwn = ((await runner.ownerOf(runId)) ?? ownerOf()) === ownerOf(accountOf(user), preset)
    return isOwn ? runner.runs.show(runId).catch(unlessNotFound) : undefined
  }

  return {
    ...toolOf(
      RUN_CODE,
      needsSearch ? `${description}\n\nCall ${SEARCH_TOOLS} only from a program.` : description,
      RunArguments,
      async (args, request) => textOf((await attempt(args, request)).content),
    ),
    tools: {
      run_code: toolOf(RUN_CODE, description, RunArguments, async (args, request) =>
        withNextStep(await attempt(args, request)),
      ),
      search_tools: toolOf(
        SEARCH_TOOLS,
        'Finds the tools that programs can call. Returns the exact call path and the types of each match.',
        SearchArguments,
        (args, request) => {
          runner.checkAlive()
          return search(caller, args, request)
        },
      ),
      resume_run: toolOf(
        RESUME_RUN,
        'Continues a run that paused or was cut off, repeating nothing, or gives the result of one that has ended. It cannot approve.',
        ResumeArguments,
        async ({ runId }, request) =>
          (await ownRun(runId, request.user))
            ? withNextStep(await attempt(runId, request))
            : `There is no run ${runId.slice(0, 100)}. Use the id that a result of ${RUN_CODE} names.`,
      ),
    },
    toolApproval: {
      async resume_run({ runId }, chat) {
        const user = await userOf({ ...chat, context: chat.toolContext })
        const run = await ownRun(runId, user)
        const approve = (requestId: string): Promise<unknown> =>
          runner.runs.answer(runId, 'approve', { requestId, by: user, via: 'chat' })
        return run && askInChat(run, chat, approve)
      },
    },
  }
}

async function describe(caller: Context, user: User): Promise<{ description: string; needsSearch: boolean }> {
  // A scope of its own, so that it shows the result types that have been learned by now.
  const scope = {}
  bindScopeParent(scope, scopeOf(caller) as ScopeKey)
  // Wanting nothing starts no server of a user's own.
  const toolSet = await caller.root.tools.resolve({ scope, user, wanted: user === ANYONE ? '' : undefined })
  const { tools, sections, variables } = await caller.root.systemPrompt.assemble({ scope, toolSet })
  const sdk = renderPrompt({ sections: sections.filter(({ name }) => name === 'tools:sdk'), variables })
  return {
    description: [tools.find(({ name }) => name === RUN_CODE)?.description, sdk].join('\n\n'),
    needsSearch: tools.some(({ name }) => name === SEARCH_TOOLS),
  }
}

/** By caller: a scope in which `search_tools` can be called directly, even beside a complete SDK. */
const searchers = new WeakMap<Context, Context>()

async function search(
  caller: Context,
  { query, limit }: z.output<typeof SearchArguments>,
  { user, signal = new AbortController().signal }: Request,
): Promise<string> {
  const ctx = searchers.get(caller) ?? createScope(caller, { name: 'library search' }).ctx
  if (!searchers.has(caller)) {
    const layout = { alwaysSearch: true, directTools: [] }
    ctx.tools.setExecutor({ present: (toolSet) => PtcExecutor.nearest(ctx).present(toolSet, layout) })
    searchers.set(caller, ctx)
  }
  const args = JSON.stringify({ query, limit: limit ?? undefined })
  const calls = [{ type: 'tool-call', id: randomUUID(), name: SEARCH_TOOLS, arguments: args } as const]
  const { results } = await ctx.tools.execute({ calls, signal, run: new RunState({ user }) })
  return textOf(results.flatMap(({ result }) => result.content))
}

/** The text of a result, for a model that has the resume tool. */
function withNextStep({ result: { runId, pending }, content, canResume }: RunReport): string {
  const text = textOf(content)
  const resume = `call ${RESUME_RUN} with the runId ${runId}`
  if (canResume) return `${text}\n\nTo go on, ${resume}.`
  if (!pending?.length) return text
  if (pending.some(({ kind, approvers }) => kind === 'approval' && !approvers))
    return `${text}\n\nTo go on, ${resume}. If it still waits for the same calls, do not try again until you hear of an answer.`
  return `${text}\n\nWhen you hear that it has been answered, ${resume}.`
}

/** The AI SDK passes `abortSignal`, LangChain `signal`, and OpenAI Agents `signal` in a third argument. */
function signalIn(context: unknown[]): AbortSignal | undefined {
  const options = context as ({ abortSignal?: AbortSignal; signal?: AbortSignal } | undefined)[]
  return options.map((each) => each?.abortSignal ?? each?.signal).find(Boolean)
}

function unlessNotFound(error: unknown): undefined {
  if (codeOf(error) !== 'RUN_NOT_FOUND') throw error
}
