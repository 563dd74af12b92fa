import { textContent, textOf } from '@sluice/core'
import { truncateBytes } from '@sluice/core/internal'
import type { Session, SessionMessage } from '@sluice/session'
import type { Trim } from './turn.ts'

const BYTES_PER_TOKEN = 4
const IMAGE_BYTES = 1600 * BYTES_PER_TOKEN
const STUB_BYTES = 300
const NOTE_BYTES = 120
/** Each trim costs the provider's prompt cache, so it makes room for many steps at once. */
const TRIM_TO = 0.65

const LEFT_OUT: SessionMessage = {
  role: 'user',
  source: 'context',
  content: textContent('[The start of this conversation was left out to fit the context.]'),
}

/** The part of a session's conversation that fits the model. Trims are logged, so every later request repeats them. */
export class ContextWindow {
  readonly #session: Session
  #start = 0
  readonly #cuts = new Map<number, number>()
  #bytesPerToken = BYTES_PER_TOKEN

  constructor(session: Session) {
    this.#session = session
    for (const { type, data } of session.snapshotEvents()) if (type === 'context/trimmed') this.#apply(data)
  }

  messages(): SessionMessage[] {
    const kept = this.#session.deriveMessages().map(this.#asShown).slice(this.#start)
    return this.#start ? [LEFT_OUT, ...kept] : kept
  }

  bytes(): number {
    return sizeOfAll(this.messages())
  }

  bytesFor(tokens: number): number {
    return tokens * this.#bytesPerToken
  }

  /** Learns from the provider's count, when the text turns out denser than assumed. */
  calibrate(bytes: number, tokens: number): void {
    if (tokens) this.#bytesPerToken = Math.min(BYTES_PER_TOKEN, bytes / tokens)
  }

  /** If the conversation is over `maxBytes`, trims what it can, and says what it did. */
  fit(maxBytes: number): string | undefined {
    const whole = this.#session.deriveMessages()
    const shown = whole.map(this.#asShown)
    let size = sizeOfAll(shown.slice(this.#start))
    if (size <= maxBytes) return undefined

    const trim: Trim = { start: this.#start, cuts: [] }
    const positions = [...whole.keys()].slice(this.#start)
    const results = positions.filter((position) => isFromTool(whole[position] as SessionMessage))
    const lastReply = whole.findLastIndex(({ role }) => role === 'assistant')
    const cut = (position: number, bytes: number): void => {
      const shorter = shorten(whole[position] as SessionMessage, bytes)
      const saved = sizeOf(shown[position] as SessionMessage) - sizeOf(shorter)
      if (saved <= 0) return
      shown[position] = shorter
      size -= saved
      trim.cuts.push([position, bytes])
    }

    // First the results that the model has already read, then whole earlier turns, and last the newest results.
    for (const position of results) if (position < lastReply && size > maxBytes * TRIM_TO) cut(position, STUB_BYTES)
    const turnStarts = size > maxBytes ? positions.filter((position) => startsTurn(whole, position)) : []
    for (const position of turnStarts) {
      if (size <= maxBytes * TRIM_TO) break
      size -= sizeOfAll(shown.slice(trim.start, position))
      trim.start = position
    }
    const newest = size > maxBytes ? results.filter((position) => position > Math.max(lastReply, trim.start)) : []
    const room = maxBytes - size + sizeOfAll(newest.map((position) => shown[position] as SessionMessage))
    for (const position of newest) cut(position, Math.max(STUB_BYTES, Math.floor(room / newest.length) - NOTE_BYTES))

    const done = [
      trim.cuts.length > 0 && `shortened ${trim.cuts.length} tool ${trim.cuts.length > 1 ? 'results' : 'result'}`,
      trim.start > this.#start && `left out the oldest ${trim.start - this.#start} messages`,
    ].filter(Boolean)
    if (!done.length) return undefined
    this.#session.append('context/trimmed', trim)
    this.#apply(trim)
    return `The context is nearly full, so Sluice ${done.join(' and ')}.`
  }

  #apply({ start, cuts }: Trim): void {
    this.#start = start
    for (const [position, bytes] of cuts) this.#cuts.set(position, bytes)
  }

  readonly #asShown = (message: SessionMessage, position: number): SessionMessage => {
    const bytes = this.#cuts.get(position)
    return bytes === undefined ? message : shorten(message, bytes)
  }
}

function startsTurn(messages: SessionMessage[], position: number): boolean {
  const message = messages[position]
  return message?.role === 'user' && message.source === undefined
}

/** A result, or a message that came with one. */
function isFromTool(message: SessionMessage): boolean {
  return message.role === 'tool' || (message.role === 'user' && message.source !== undefined)
}

function shorten(message: SessionMessage, bytes: number): SessionMessage {
  if (message.role === 'assistant') return message
  const start = truncateBytes(textOf(message.content), bytes)
  const note = '[The rest was left out to fit the context. If you need it, fetch a smaller part.]'
  return { ...message, content: textContent(`${start}\n${note}`) }
}

function sizeOfAll(messages: SessionMessage[]): number {
  return messages.reduce((sum, message) => sum + sizeOf(message), 0)
}

function sizeOf({ content }: SessionMessage): number {
  const sizeOfBlock = (block: SessionMessage['content'][number]): number =>
    block.type === 'image' ? IMAGE_BYTES : Buffer.byteLength(block.type === 'tool-call' ? block.arguments : block.text)
  return content.reduce((sum, block) => sum + sizeOfBlock(block), 0)
}
