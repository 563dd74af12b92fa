// Each customer's conversation is a file of messages, one on a line.
import { appendFileSync, existsSync, mkdirSync, readFileSync } from 'node:fs'
import { type ModelMessage, modelMessageSchema } from 'ai'

const fileOf = (customer: string): string => `conversations/${encodeURIComponent(customer)}.jsonl`

export function readConversation(customer: string): ModelMessage[] {
  const lines = existsSync(fileOf(customer)) ? readFileSync(fileOf(customer), 'utf8').trim().split('\n') : []
  return lines.map((line) => modelMessageSchema.parse(JSON.parse(line)))
}

export function addToConversation(customer: string, messages: ModelMessage[]): void {
  mkdirSync('conversations', { recursive: true })
  for (const message of messages) appendFileSync(fileOf(customer), `${JSON.stringify(message)}\n`)
}
