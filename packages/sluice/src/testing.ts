import { Approval } from '@sluice/approval'
import { SluiceError } from '@sluice/core'
import { stringifyJson } from '@sluice/core/internal'
import { Sessions, type UserInput } from '@sluice/session'
import { SystemPrompt } from '@sluice/system-prompt'
import {
  type CallResult,
  type DefinedTool,
  NativeToolExecutor,
  type PolicyRules,
  type Tool,
  type ToolProgress,
  ToolRegistry,
} from '@sluice/tools'
import { withOrigin } from '@sluice/tools/internal'
import { Context } from 'cordis'
import type { z } from 'zod'

export interface CallToolOptions {
  user?: UserInput | undefined
  appContext?: unknown
  policy?: PolicyRules
  /** The answer, if the call asks for approval. Without one, such a call rejects with `NEEDS_APPROVAL`. */
  approve?: boolean
  signal?: AbortSignal
  onProgress?(update: ToolProgress): void
}

type ArgumentsOf<T extends Tool> = T['parameters'] extends z.ZodType ? z.input<T['parameters']> : object
type ResultOf<T> = T extends DefinedTool<infer _, infer Value> ? Json<Value> : unknown

/** What is left of a type once it has been JSON. */
type Json<T> = T extends { toJSON(): infer Plain }
  ? Plain
  : T extends ReadonlyMap<unknown, infer Item>
    ? Record<string, Json<Item>>
    : T extends ReadonlySet<infer Item> | readonly (infer Item)[]
      ? Json<Item>[]
      : T extends object
        ? { [Key in keyof T]: Json<T[Key]> }
        : T

/**
 * Calls one tool through the gate, with no engine and no store, and gives its value as a program would get it. A call
 * that fails rejects with the `code`, `data` and `status` that a program would see.
 */
export async function callTool<T extends Tool>(
  tool: T,
  args: ArgumentsOf<T>,
  { user, appContext, policy, approve, signal = new AbortController().signal, onProgress }: CallToolOptions = {},
): Promise<ResultOf<T>> {
  const ctx = new Context()
  try {
    for (const service of [Sessions, SystemPrompt, Approval]) await ctx.plugin(service)
    await ctx.plugin(ToolRegistry, { policy })
    await ctx.plugin(NativeToolExecutor)
    ctx.tools.register(tool, { trusted: true })
    ctx.on('tools/progress', (_, update) => onProgress?.(update))
    let unanswered: string | undefined
    ctx.on('approval/request', async ({ reason }) => {
      if (approve === undefined) unanswered = reason
      return approve ? 'allowed-once' : 'rejected'
    })

    const session = ctx.sessions.create('test', { user })
    const agent = { id: 'test', ctx: withOrigin(ctx, { call: { context: appContext } }), session }
    const calls = [{ type: 'tool-call', id: 'call', name: tool.name, arguments: stringifyJson(args) } as const]
    const { value, error } = ((await ctx.tools.execute({ calls, signal, agent })).results[0] as CallResult).result
    if (unanswered !== undefined) {
      throw new SluiceError(`${tool.name} needs approval: ${unanswered}. Pass approve.`, 'NEEDS_APPROVAL')
    }
    if (!error) return JSON.parse(stringifyJson(value))
    const { message, info, ...details } = error
    throw Object.assign(new SluiceError(message, info.code), { name: 'ToolCallError', toolName: tool.name }, details)
  } finally {
    await ctx.fiber.dispose()
  }
}
