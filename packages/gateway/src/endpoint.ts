import type { ProtocolEra, Server } from '@modelcontextprotocol/server'
import type { Visitor } from '@sluice/auth/internal'
import type { Context } from 'cordis'

export const MAX_MESSAGE_BYTES = 4 * 2 ** 20

/** What an endpoint gets from the gateway that it carries. */
export interface Host {
  /** A server for one client. What its programs keep ends when it closes, which for a `request` is at once. */
  createServer(lifetime: 'connection' | 'request', era: ProtocolEra, /** @internal */ visitor?: Visitor): Server
  warn(message: string): void
  /** @internal Where an HTTP endpoint finds the config's `auth`, and the routes that plugins add. */
  readonly ctx?: Context
  /** @internal That of a user whose groups choose none. */
  readonly preset?: string | undefined
  /** @internal For an endpoint that has an address. It decides who may ask. */
  readonly operations?: Operations | undefined
}

export interface Operations {
  health(): Promise<Response>
  metrics(): Promise<Response>
}

/** Where clients reach a gateway. It is opened first, so that a taken port is known before anything else starts. */
export interface Endpoint {
  /** Present if clients reach it by an address. */
  readonly url?: URL
  /** Who its clients are, and so whose runs they may resume. It is stored. By default they are the local user. One who signs in is themselves. */
  readonly user?: string | undefined
  /** Resolves when no client can reach it any more. */
  readonly closed: Promise<void>
  /** Starts answering. Messages that came earlier have waited. */
  serve(host: Host): void
  notifyToolsChanged(/** @internal Whose list has changed. By default, everyone's. */ owner?: string): void
  /** @internal */
  notifyPromptsChanged?(owner?: string): void
  /** Ends every connection, which aborts the requests under way. */
  close(): Promise<void>
}

export function tooLarge(maxBytes: number): string {
  return `The message is over the limit of ${maxBytes} bytes. Send a shorter program, and let it fetch its data with tools.`
}
