import { type JsonObject, SluiceError, scopeOf, textContent } from '@sluice/core'
import { stringifyJson } from '@sluice/core/internal'
import { defineTool, type Tool, type ToolContext, type ToolSource } from '@sluice/tools'
import { withIntegers } from '@sluice/upstream/internal'
import type { Context } from 'cordis'
import type { ListedTool } from './catalog.ts'
import { outputOf, readFailure, readResult } from './result.ts'
import type { Call, Entry } from './server.ts'

const MAX_QUOTED_CHARACTERS = 500

/** A configured server, as its tools, resources and prompts use it. */
export interface Mounted extends Entry {
  source: ToolSource
  /** How the server lists a tool now. */
  listed(name: string): ListedTool | undefined
  /** Sends the call to the copy of the server that `caller` has. */
  call(caller: Context | undefined, call: Call): Promise<JsonObject>
}

export function toTool(listed: ListedTool, mounted: Mounted): Tool {
  const { server, redactor, source } = mounted
  const hints = server.trustAnnotations ? listed.annotations : undefined
  const readOnly = hints?.readOnlyHint ?? false
  const output = outputOf(listed.outputSchema)
  const name = `${source.name}.${listed.name}`

  /** The gate went by an earlier list if this call has started the server. */
  function check(): void {
    const now = mounted.listed(listed.name)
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
      const result = await send(mounted, context, {
        method: 'tools/call',
        params,
        tool: listed,
        isRead: readOnly,
        check,
      })
      if (result.isError && result.isError !== 'false') {
        const { message, data } = readFailure(result)
        const error = new SluiceError(redactor.redact(message) || `${name} failed and gave no reason.`, 'TOOL_ERROR')
        throw data === undefined ? error : Object.assign(error, { data: redactor.redactJson(data) })
      }
      const { value, content } = readResult(result, output)
      for (const block of content) context.addContent(block)
      return value
    },
  })
}

/** Makes a request for a call that has passed the gate. */
export function send(mounted: Mounted, context: ToolContext, request: Omit<Call, 'signal'>): Promise<JsonObject> {
  const { name } = mounted
  const caller = context.agent?.ctx
  return mounted.call(caller, {
    ...request,
    signal: context.signal,
    owner: caller && scopeOf(caller),
    onProgress: (update) => context.reportProgress(update),
    async ask(question, withdrawn) {
      const reply = await context.elicit?.(question, withdrawn)
      if (reply) return reply
      const said = stringifyJson(mounted.redactor.redact(question.message).slice(0, MAX_QUOTED_CHARACTERS))
      const link = question.mode === 'url' ? `, with the link ${new URL(question.url).href}` : ''
      const note = `MCP server "${name}" had a question for the user, and nobody answered it. It said ${said}${link}`
      context.addContext({ role: 'user', source: 'mcp', content: textContent(note) })
      return { action: 'cancel' }
    },
  })
}
