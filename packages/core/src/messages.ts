import type { JsonObject } from './json.ts'

export interface TextBlock {
  type: 'text'
  text: string
}

export interface ImageBlock {
  type: 'image'
  /** Base64. */
  data: string
  mimeType: string
}

export type ContentBlock = TextBlock | ImageBlock

export interface ToolCall {
  type: 'tool-call'
  id: string
  name: string
  /** JSON text, as the model wrote it. */
  arguments: string
}

export interface UserMessage {
  role: 'user'
  content: ContentBlock[]
  /** Who wrote it, when that was not the person: a plugin's name, or `ptc-mode`. */
  source?: string
}

export interface AssistantMessage {
  role: 'assistant'
  content: (TextBlock | ToolCall)[]
}

export interface ToolMessage {
  role: 'tool'
  callId: string
  content: ContentBlock[]
  isError: boolean
}

export type Message = UserMessage | AssistantMessage | ToolMessage

export function textContent(text: string): ContentBlock[] {
  return [{ type: 'text', text }]
}

export function textOf(content: readonly ContentBlock[]): string {
  return content
    .filter((block) => block.type === 'text')
    .map(({ text }) => text)
    .join('\n')
}

export type JsonSchema = JsonObject

/** A tool as a model or a policy sees it: everything but its code. */
export interface ToolSchema {
  readonly name: string
  readonly description: string
  readonly parameters: JsonSchema
  /** The schema of its result, if it declares one. */
  readonly output?: JsonSchema
  readonly readOnly: boolean
}
