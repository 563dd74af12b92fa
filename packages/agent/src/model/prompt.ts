import type {
  LanguageModelV4CallOptions,
  LanguageModelV4FilePart,
  LanguageModelV4Message,
  LanguageModelV4TextPart,
} from '@ai-sdk/provider'
import { type ContentBlock, type ToolSchema, textOf } from '@sluice/core'
import { isJsonObject } from '@sluice/core/internal'
import type { Reply, SessionMessage } from '@sluice/session'
import type { ToolSet } from '@sluice/tools'
import type { Model } from './load.ts'
import type { ToolNames } from './tool-names.ts'

/** What one request is made of, besides the conversation. */
export interface Step {
  model: Model
  toolSet: ToolSet
  system: string
  tools: readonly ToolSchema[]
  mayCall: boolean
}

type UserPart = LanguageModelV4TextPart | LanguageModelV4FilePart
type AssistantPart = Extract<LanguageModelV4Message, { role: 'assistant' }>['content'][number]

/** Any other type fails the request, and every later one of the conversation. */
const IMAGE_TYPES = ['image/png', 'image/jpeg', 'image/gif', 'image/webp']
const MAX_IMAGE_CHARS = 5 * 2 ** 20
const MAX_INPUT_DEPTH = 100

export function authorOf({ provider, name }: Model): string {
  return `${provider}/${name}`
}

export function toCallOptions(step: Step, messages: SessionMessage[], names: ToolNames): LanguageModelV4CallOptions {
  const { model, system, mayCall } = step
  const prompt = [{ role: 'system', content: system } as const, ...toConversation(messages, model, names)]
  // Some local servers ignore `tool_choice`. Elsewhere the tools stay declared, which keeps the prompt cache.
  if (!step.tools.length || (!mayCall && model.provider === 'openai-compatible')) return { ...model.settings, prompt }
  const tools = step.tools.map(({ name, description, parameters }) => {
    const inputSchema = { type: 'object', properties: {}, ...parameters } as const
    return { type: 'function', name: names.toWire(name), description, inputSchema } as const
  })
  return { ...model.settings, prompt, tools, toolChoice: { type: mayCall ? 'auto' : 'none' } }
}

function toConversation(messages: SessionMessage[], model: Model, names: ToolNames): LanguageModelV4Message[] {
  const conversation: LanguageModelV4Message[] = []
  const calledTools = new Map<string, string>()
  /** All that the user's side says between two replies becomes one message, after the results. */
  let said: UserPart[] = []
  const endUserMessage = (): void => {
    if (said.length) conversation.push({ role: 'user', content: said })
    said = []
  }

  for (const message of messages) {
    if (message.role === 'user') {
      said.push(...toUserParts(message.content, model))
    } else if (message.role === 'assistant') {
      const content = toAssistantParts(message, model, names)
      if (content.every(({ type }) => type === 'reasoning')) continue
      for (const part of content) if (part.type === 'tool-call') calledTools.set(part.toolCallId, part.toolName)
      endUserMessage()
      conversation.push({ role: 'assistant', content })
    } else {
      const { callId: toolCallId, content, isError } = message
      const toolName = calledTools.get(toolCallId) as string
      const value = textOf(content).toWellFormed() || '(no text)'
      const output = { type: isError ? 'error-text' : 'text', value } as const
      conversation.push({ role: 'tool', content: [{ type: 'tool-result', toolCallId, toolName, output }] })
      // Chat Completions has no place for an image in a result.
      const images = content.filter(({ type }) => type === 'image')
      if (images.length) said.push(...toUserParts([{ type: 'text', text: `From ${toolName}:` }, ...images], model))
    }
  }
  endUserMessage()
  return conversation
}

function toUserParts(blocks: ContentBlock[], { seesImages }: Model): UserPart[] {
  return blocks.flatMap((block): UserPart[] => {
    if (block.type === 'text') return block.text.trim() ? [{ type: 'text', text: block.text.toWellFormed() }] : []
    const { mimeType: mediaType, data } = block
    if (seesImages && IMAGE_TYPES.includes(mediaType) && data.length <= MAX_IMAGE_CHARS) {
      return [{ type: 'file', mediaType, data: { type: 'data', data } }]
    }
    return [{ type: 'text', text: `[An image (${mediaType}) that this model cannot be shown.]` }]
  })
}

function toAssistantParts(reply: Reply, model: Model, names: ToolNames): AssistantPart[] {
  const isOwn = reply.model === authorOf(model)
  return reply.content.flatMap((block): AssistantPart[] => {
    const providerOptions = isOwn ? block.providerMetadata : undefined
    if (block.type === 'tool-call') {
      const input = readInput(block.arguments)
      return [{ type: 'tool-call', toolCallId: block.id, toolName: names.toWire(block.name), input, providerOptions }]
    }
    const isWanted = block.type === 'reasoning' ? isOwn : block.text.trim() !== ''
    return isWanted ? [{ type: block.type, text: block.text, providerOptions }] : []
  })
}

/** One call that a provider cannot read would fail every later request, so it is shown without its arguments. */
function readInput(text: string): object {
  try {
    const input: unknown = JSON.parse(text)
    return isJsonObject(input) && nestsWithin(input, MAX_INPUT_DEPTH) ? input : {}
  } catch {
    return {}
  }
}

function nestsWithin(value: unknown, levels: number): boolean {
  if (typeof value !== 'object' || value === null) return true
  return levels > 0 && Object.values(value).every((item) => nestsWithin(item, levels - 1))
}
