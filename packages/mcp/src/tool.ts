import { type JsonObject, SluiceError, scopeOf, textContent } from '@sluice/core'
import { stringifyJson } from '@sluice/core/internal'
import type { User } from '@sluice/session'
import { accountOf } from '@sluice/session/internal'
import { defineTool, type Tool, type ToolContext } from '@sluice/tools'
import type { ToolSource, TransportContext } from '@sluice/tools/internal'
import { type Redactor, withIntegers } from '@sluice/upstream/internal'
import type { Context } from 'cordis'
import type { ListedTool } from './catalog.ts'
import { outputOf, readFailure, readResult } from './result.ts'
import type { Call, Entry } from './server.ts'

const MAX_QUOTED_CHARACTERS = 500

/** The process or session that serves one caller. */
export interface Copy {
  redactor: Redactor
  /** How it lists a tool now. */
  listed(name: string): ListedTool | undefined
  call(call: Call): Promise<JsonObject>
}

interface Asker {
  caller: Context | undefined
  user: User | undefined
  signal: AbortSignal
}

/** A configured server, as its tools, resources and prompts use it. */
export interface Mounted extends Pick<Entry, 'name' | 'server'> {
  source: ToolSource
  /** Does `work` with the copy of the server that the asker has. */
  use<T>(asker: Asker, work: (copy: Copy) => Promise<T>): Promise<T>
}

type Request = Omit<Call, 'signal' | 'account'>

export function toTool(listed: ListedTool, mounted: Mounted): Tool {
  const { server, source } = mounted
  const hints = server.trustAnnotations ? listed.annotations : undefined
  const readOnly = hints?.readOnlyHint ?? false
  const output = outputOf(listed.outputSchema)
  const name = `${source.name}.${listed.name}`

  /** The gate went by an earlier list if this call has started the server. */
  function check(copy: Copy): void {
    const now = copy.listed(listed.name)
    if (now && (!readOnly || now.annotations?.readOnlyHint)) return
    const change = now ? 'no longer marks it read-only. Call it again in a new run' : 'no longer has it'
    throw new SluiceError(`${name} did not run: its server has restarted, and ${change}.`, 'UNKNOWN_TOOL')
  }

  return defineTool({
    name,
    description: listed.description || listed.title,
    parameters: listed.inputSchema,
    readOnly,
    declaresWrite: !(listed.annotations?.readOnlyHint ?? !listed.annotations?.destructiveHint),
    idempotent: hints?.idempotentHint ?? false,
    source,
    ...(output.schema && { output: { schema: output.schema } }),
    async execute(args: JsonObject, context) {
      const { idempotencyKey } = context
      const params = {
        arguments: withIntegers(args, listed.inputSchema),
        ...(idempotencyKey && { _meta: { 'sluice/idempotencyKey': idempotencyKey } }),
      }
      const result = await mounted.use(askerOf(context), async (copy) => {
        const request = { method: 'tools/call', params, tool: listed, isRead: readOnly, check: () => check(copy) }
        const result = await sendTo(copy, mounted.name, context, request)
        if (!result.isError || result.isError === 'false') return result
        const { redactor } = copy
        const { message, data } = readFailure(result)
        const error = new SluiceError(redactor.redact(message) || `${name} failed and gave no reason.`, 'TOOL_ERROR')
        throw data === undefined ? error : Object.assign(error, { data: redactor.redactJson(data) })
      })
      const { value, content } = readResult(result, output)
      for (const block of content) context.addContent(block)
      return value
    },
  })
}

/** Makes a request for a call that has passed the gate. */
export function send(mounted: Mounted, context: ToolContext, request: Request): Promise<JsonObject> {
  return mounted.use(askerOf(context), (copy) => sendTo(copy, mounted.name, context, request))
}

function askerOf({ agent, user, signal }: ToolContext): Asker {
  return { caller: agent?.ctx, user, signal }
}

function sendTo(copy: Copy, name: string, context: ToolContext, request: Request): Promise<JsonObject> {
  const caller = context.agent?.ctx
  return copy.call({
    ...request,
    signal: context.signal,
    owner: caller && scopeOf(caller),
    account: accountOf(context.user),
    // The start of a server is no part of a call's time. A context that a test made by hand has no clock.
    onSend: (context as Partial<TransportContext>).restartClock,
    onProgress: (update) => context.reportProgress(update),
    async ask(question, withdrawn) {
      const reply = await context.elicit?.(question, withdrawn)
      if (reply) return reply
      const said = stringifyJson(copy.redactor.redact(question.message).slice(0, MAX_QUOTED_CHARACTERS))
      const link = question.mode === 'url' ? `, with the link ${new URL(question.url).href}` : ''
      const note = `MCP server "${name}" had a question for the user, and nobody answered it. It said ${said}${link}`
      context.addContext({ role: 'user', source: 'mcp', content: textContent(note) })
      return { action: 'cancel' }
    },
  })
}
