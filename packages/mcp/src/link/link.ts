import type { Client, Transport } from '@modelcontextprotocol/client'

export const MAX_MESSAGE_BYTES = 64 * 2 ** 20
export const MESSAGE_TOO_LARGE = `it sent a message of over ${MAX_MESSAGE_BYTES / 2 ** 20} MiB`

/** Marks the error response that stands in for one that never came. No server can send it. */
export const STREAM_CUT = Symbol('stream cut')

/** Opens a session: with `legacy` in the 2025 protocol, with `auto` in the newest that the server offers. */
export type Handshake = (transport: Transport, mode: 'legacy' | 'auto') => Promise<Client>

/** The way to a server: a process, or HTTP requests. */
export interface Link {
  /** Aborts, with the reason, as soon as nothing more can be sent. The link then closes itself. */
  readonly ended: AbortSignal
  /** Resolves when nothing of the link is left. */
  readonly closed: Promise<void>
  /** Finds the transport and the protocol generation that the server speaks. */
  connect(handshake: Handshake): Promise<Client>
  stderr(): string
  close(): Promise<void>
}
