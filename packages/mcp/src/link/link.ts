import { AsyncLocalStorage } from 'node:async_hooks'
import type { Client, Transport } from '@modelcontextprotocol/client'
import type { Patience } from '@sluice/upstream/internal'

/** Opens a session: with `legacy` in the 2025 protocol, with `auto` in the newest that the server offers. */
export type Handshake = (transport: Transport, mode: 'legacy' | 'auto') => Promise<Client>

export type Protocol = 2025 | 2026

/** The way to a server: a process, or HTTP requests. */
export interface Link {
  /** Aborts, with the reason, as soon as nothing more can be sent. The link then closes itself. */
  readonly ended: AbortSignal
  /** Resolves when nothing of the link is left. */
  readonly closed: Promise<void>
  /** Finds the transport and the protocol generation that the server speaks. It tries `protocol` first. */
  connect(handshake: Handshake, protocol?: Protocol): Promise<Client>
  stderr(): string
  close(): Promise<void>
}

/** The call that an HTTP request, or a message on its stream, belongs to. The SDK passes nothing of ours that far. */
export const currentCall = new AsyncLocalStorage<Patience>()
