import { type JsonValue, SluiceError } from '@sluice/core'
import type { Tool, ToolContext } from '@sluice/tools'
import { originOf } from '@sluice/tools/internal'
import type { Context, Events } from 'cordis'

// Other frameworks' tools are recognised by their shape, so that Sluice loads none of those frameworks.

type Maybe<T> = T | PromiseLike<T>
type Checked = { value?: unknown; issues?: readonly { message: string }[] | undefined }
type Standard = { validate(value: unknown): Maybe<Checked>; jsonSchema?: { input(options: object): object } }
type Schema = {
  '~standard'?: Standard
  jsonSchema?: Maybe<object>
  validate?(value: unknown): Maybe<{ success: true; value: unknown } | { success: false; error: Error }>
}

interface AiSdkTool {
  description?: string
  inputSchema: Schema | (() => Schema)
  contextSchema?: Schema | (() => Schema)
  needsApproval?: boolean | ((input: unknown, options: object) => Maybe<boolean>)
  execute?(input: unknown, options: object): unknown
}

interface LangChainTool {
  name: string
  description?: string
  schema: Schema
  invoke(input: unknown, config: object): unknown
}

interface OpenAiTool {
  name: string
  description: string
  parameters: object
  inputGuardrails?: unknown[]
  outputGuardrails?: unknown[]
  isEnabled?(runContext: object, agent: undefined): Maybe<boolean>
  needsApproval(runContext: object, input: unknown, callId: string): Maybe<boolean>
  invoke(runContext: object, input: string, details: object): unknown
}

type NamedTool = Tool | { name: string; invoke(...args: never[]): unknown }
type AiSdkToolSet = Readonly<Record<string, { inputSchema: unknown }>>

/** Tools made by `defineTool`, LangChain or OpenAI Agents, and tool sets of the AI SDK. */
export type GivenTools = readonly (NamedTool | AiSdkToolSet)[] | AiSdkToolSet

/** What a framework passed to `run_code`. All three have the app's own value as `context`. */
type FrameworkCall = Readonly<Record<string, unknown>>

/** The parts of a call that hold for the tools inside it too. Its id and its callbacks do not. */
const AI_SDK_KEYS = ['messages', 'context', 'experimental_context', 'experimental_sandbox']
const LANGCHAIN_KEYS = ['context', 'configurable', 'metadata', 'tags', 'state', 'store', 'writer']

interface Adopted {
  tool: Tool
  /** What its own framework would decide before it ran the tool. */
  decide?(args: JsonValue, callId: string, call: FrameworkCall): Promise<'allow' | 'ask' | 'deny'>
}

/**
 * Registers tools that were passed in code. They are trusted, but never more than by their own framework: one that asks
 * for approval there asks here, whatever the policy allows.
 */
export async function registerGivenTools(ctx: Context, given: GivenTools): Promise<void> {
  const adopted = await Promise.all([given].flat().flatMap(adopt))
  for (const { tool } of adopted) ctx.tools.register(tool, { trusted: true })
  const deciders = new Map(adopted.flatMap(({ tool, decide }) => (decide ? [[tool.name, decide]] : [])))
  const consult: Events['tools/pre-execute'] = async ({ name, arguments: args, callId, agent }, next) => {
    const verdict = await deciders.get(name)?.(args, callId, callOf(agent))
    if (verdict === 'deny') return { kind: 'deny', reason: `${name} is switched off by its own isEnabled.` }
    const others = await next()
    return verdict === 'ask' && others.kind === 'allow' ? { kind: 'ask', reason: 'the tool asks for approval' } : others
  }
  if (deciders.size) ctx.on('tools/pre-execute', consult)
}

function adopt(item: object): Maybe<Adopted>[] {
  if ('invoke' in item && 'schema' in item) return [fromLangChain(item as LangChainTool)]
  if ('invoke' in item && 'parameters' in item) return [fromOpenAi(item as OpenAiTool)]
  if ('inputSchema' in item && !('parameters' in item)) {
    throw refusal('An AI SDK tool has no name of its own. Pass it as { name: tool }.')
  }
  const entries = Object.entries(item)
  if (entries.every(([, tool]) => tool?.inputSchema)) return entries.map(([name, tool]) => fromAiSdk(name, tool))
  return [{ tool: item as Tool }]
}

async function fromAiSdk(name: string, source: AiSdkTool): Promise<Adopted> {
  const { description = '', inputSchema, contextSchema, needsApproval } = source
  if (!source.execute) throw refusal(`${name} has no execute function, so only its own framework can run it.`)
  const schema = unlazy(inputSchema)
  const optionsOf = async (toolCallId: string, call: FrameworkCall): Promise<object> => {
    const options = { toolCallId, messages: [], ...pick(call, AI_SDK_KEYS) }
    if (!contextSchema || call.context === undefined) return options
    return { ...options, context: await parse(unlazy(contextSchema), call.context, `context for ${name}`) }
  }
  const execute = async (args: unknown, { callId, signal: abortSignal, agent }: ToolContext): Promise<unknown> => {
    const options = { ...(await optionsOf(callId, callOf(agent))), abortSignal }
    const output = await source.execute?.(await parse(schema, args), options)
    // A tool that streams gives its result last.
    const isStream = Symbol.asyncIterator in Object(output)
    return isStream ? (await Array.fromAsync(output as AsyncIterable<unknown>)).at(-1) : output
  }
  const tool = { name, description, parameters: await jsonSchemaOf(name, schema), execute }
  if (!needsApproval) return { tool }
  return {
    tool,
    async decide(args, callId, call) {
      if (needsApproval === true) return 'ask'
      return (await needsApproval(await parse(schema, args), await optionsOf(callId, call))) ? 'ask' : 'allow'
    },
  }
}

async function fromLangChain(source: LangChainTool): Promise<Adopted> {
  const { name, description = '', schema } = source
  const execute: Tool['execute'] = (args, { signal, agent }) =>
    source.invoke(args, { ...pick(callOf(agent), LANGCHAIN_KEYS), signal })
  return { tool: { name, description, parameters: await jsonSchemaOf(name, schema), execute } }
}

function fromOpenAi(source: OpenAiTool): Adopted {
  const { name, description, parameters } = source
  if (source.inputGuardrails?.length || source.outputGuardrails?.length) {
    throw refusal(`${name} has guardrails, which only OpenAI's runner applies. Move them into its execute function.`)
  }
  const runContextOf = (call: FrameworkCall): object =>
    'isToolApproved' in call ? call : { context: call.context ?? {} }
  const execute: Tool['execute'] = (args, { signal, agent }) =>
    source.invoke(runContextOf(callOf(agent)), JSON.stringify(args), { signal })
  return {
    tool: { name, description, parameters, execute },
    async decide(args, callId, call) {
      const runContext = runContextOf(call)
      if ((await source.isEnabled?.(runContext, undefined)) === false) return 'deny'
      return (await source.needsApproval(runContext, args, callId)) ? 'ask' : 'allow'
    },
  }
}

function callOf(agent: ToolContext['agent']): FrameworkCall {
  return originOf(agent)?.call ?? {}
}

function pick(call: FrameworkCall, keys: string[]): object {
  return Object.fromEntries(keys.flatMap((key) => (call[key] === undefined ? [] : [[key, call[key]]])))
}

function unlazy(schema: Schema | (() => Schema)): Schema {
  return typeof schema === 'function' && !('~standard' in schema) ? schema() : (schema as Schema)
}

/** The gate checks JSON Schema, and the tool's own schema then fills in and transforms, once. */
async function jsonSchemaOf(name: string, schema: Schema): Promise<object> {
  const standard = schema['~standard']
  if (!standard) return schema.jsonSchema ?? schema
  if (!standard.jsonSchema) throw refusal(`The schema of ${name} gives no JSON Schema. Use zod 4, or JSON Schema.`)
  return standard.jsonSchema.input({ target: 'draft-2020-12', libraryOptions: { unrepresentable: 'any' } })
}

async function parse(schema: Schema, args: unknown, what = 'arguments'): Promise<unknown> {
  const invalid = (problem: string): Error => new SluiceError(`Invalid ${what}: ${problem}`, 'INVALID_ARGS')
  if (schema['~standard']) {
    const { value, issues } = await schema['~standard'].validate(args)
    if (issues) throw invalid(issues.map(({ message }) => message).join('; '))
    return value
  }
  const checked = (await schema.validate?.(args)) ?? { success: true, value: args }
  if (!checked.success) throw invalid(checked.error.message)
  return checked.value
}

function refusal(message: string): SluiceError {
  return new SluiceError(message, 'INVALID_INPUT')
}
