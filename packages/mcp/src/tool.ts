import { type JsonObject, SluiceError } from '@sluice/core'
import { defineTool, type Tool } from '@sluice/tools'
import type { ListedTool } from './catalog.ts'
import { errorTextOf, outputOf, readResult } from './result.ts'
import type { Server } from './server.ts'

export function toTool(listed: ListedTool, upstream: Server): Tool {
  const { name: serverName, server, redactor } = upstream.entry
  const hints = server.trustAnnotations ? listed.annotations : undefined
  const output = outputOf(listed.outputSchema)
  const name = `${serverName}.${listed.name}`

  return defineTool({
    name,
    description: listed.description || listed.title,
    parameters: listed.inputSchema,
    readOnly: hints?.readOnlyHint ?? false,
    idempotent: hints?.idempotentHint ?? false,
    ...(output.schema && { output: { schema: output.schema } }),
    async execute(args: JsonObject, context) {
      const result = await upstream.call({
        tool: listed,
        args,
        signal: context.signal,
        onProgress: (update) => context.reportProgress(update),
      })
      if (result.isError) {
        throw new SluiceError(
          redactor.redact(errorTextOf(result)) || `${name} failed and gave no reason.`,
          'TOOL_ERROR',
        )
      }
      const { value, content } = readResult(result, output)
      for (const block of content) context.addContent(block)
      return value
    },
  })
}
