import type { ChildProcessWithoutNullStreams } from 'node:child_process'
import { once } from 'node:events'
import { existsSync } from 'node:fs'
import { setTimeout as sleep } from 'node:timers/promises'
import type { Client, JSONRPCMessage, RequestId, Transport } from '@modelcontextprotocol/client'
import { getDefaultEnvironment } from '@modelcontextprotocol/client/stdio'
import { type OwnedProcess, spawnOwned } from '@sluice/core'
import { codeOf, messageOf, stringifyJson } from '@sluice/core/internal'
import { networkVariables } from '@sluice/upstream/internal'
import spawn from 'cross-spawn'
import type { LocalTarget } from '../target.ts'
import type { Handshake, Link, Protocol } from './link.ts'
import { MESSAGE_TOO_LARGE, MessageText, noAnswer, readMessage } from './messages.ts'

const STDERR_KEPT = 32_768
/** A process that left the group can hold the pipes open for ever. */
const DRAIN_MS = 100
/** Unsupported protocol version, invalid request, method not found and invalid params. */
const HANDSHAKE_REFUSALS: unknown[] = [-32_022, -32_600, -32_601, -32_602]

/** A server in a process group of its own. The SDK's stdio transport cannot start one, and ends only the leader. */
export class StdioLink implements Link {
  readonly #end = new AbortController()
  readonly ended: AbortSignal = this.#end.signal
  readonly closed: Promise<void>
  readonly #process: OwnedProcess
  readonly #child: ChildProcessWithoutNullStreams
  #transport: Transport | undefined
  #stderr = ''
  #line = new MessageText()
  readonly #unanswered = new Set<RequestId>()
  #lastSent: RequestId | undefined

  constructor(target: LocalTarget) {
    const options = { cwd: target.cwd, env: { ...getDefaultEnvironment(), ...networkVariables(), ...target.env } }
    this.#process = spawnOwned(target.command, target.args, options, spawn)
    const child = this.#process.child as ChildProcessWithoutNullStreams
    this.#child = child
    this.closed = this.#cleanUpWhenEnded()

    child.on('error', (error) => this.#stop(explainSpawnError(error, target)))
    child.on('exit', (code, signal) =>
      this.#stop(signal ? `it was killed by ${signal}` : `it exited with code ${code}`),
    )
    // Usually the process is exiting, and its exit code is the better reason.
    const onBrokenPipe = (): unknown => setTimeout(() => this.#stop('it closed its input or output'), 500).unref()
    child.stdin.on('error', onBrokenPipe)
    child.stdout.setEncoding('utf8').on('close', onBrokenPipe)
    child.stdout.on('data', (chunk: string) => this.#read(chunk))
    child.stderr.setEncoding('utf8').on('data', (text: string) => {
      this.#stderr = (this.#stderr + text).slice(-STDERR_KEPT)
    })
  }

  /**
   * Offers the 2025 handshake first, because some servers exit or stay silent on anything else. One that speaks
   * only the newer protocol refuses it with a JSON-RPC error, and is then asked again, in the same process.
   */
  async connect(handshake: Handshake, protocol?: Protocol): Promise<Client> {
    if (protocol === 2026) return handshake(this.#newTransport(), 'auto')
    try {
      return await handshake(this.#newTransport(), 'legacy')
    } catch (error) {
      if (!HANDSHAKE_REFUSALS.includes((error as { code?: unknown }).code)) throw error
      return handshake(this.#newTransport(), 'auto')
    }
  }

  stderr(): string {
    return this.#stderr
  }

  close(): Promise<void> {
    this.#stop('it was shut down')
    return this.closed
  }

  #stop(reason: string): void {
    this.#end.abort(new Error(reason))
  }

  /** Closing a transport leaves the process running, for the next handshake. */
  #newTransport(): Transport {
    const transport: Transport = {
      start: async () => {},
      send: async (message) => this.#write(message),
      close: async () => transport.onclose?.(),
    }
    return (this.#transport = transport)
  }

  async #cleanUpWhenEnded(): Promise<void> {
    const child = this.#child
    const drained = new Promise((resolve) => child.once('close', resolve))
    await once(this.ended, 'abort')
    await this.#process.end()
    await Promise.race([drained, sleep(DRAIN_MS, undefined, { ref: false })])
    for (const pipe of [child.stdin, child.stdout, child.stderr]) pipe?.destroy()
    await this.#transport?.close()
  }

  #write(message: JSONRPCMessage): void {
    const { id, method, params } = message as { id?: RequestId; method?: string; params?: { requestId: RequestId } }
    this.#lastSent = method ? id : undefined
    if (this.#lastSent !== undefined) this.#unanswered.add(this.#lastSent)
    if (method === 'notifications/cancelled' && params) this.#unanswered.delete(params.requestId)
    this.#child.stdin.write(`${stringifyJson(message)}\n`)
  }

  #read(chunk: string): void {
    for (const [index, piece] of chunk.split('\n').entries()) {
      if (index > 0) this.#endLine()
      this.#line.add(piece)
    }
  }

  #endLine(): void {
    const line = this.#line
    this.#line = new MessageText()
    if (line.isTooLarge) {
      const id = line.answers()
      // If there is no telling whose answer it was, no call may be left waiting for it.
      for (const lost of id === undefined ? this.#unanswered : [id]) this.#deliver(noAnswer(lost, MESSAGE_TOO_LARGE))
      return
    }
    const message = parseLine(line.toString(), this.#unanswered.size === 1 ? this.#lastSent : undefined)
    if (message) this.#deliver(message)
  }

  /** The SDK throws on some messages that it cannot place. In a stream's listener, that would end this process. */
  #deliver(message: JSONRPCMessage): void {
    if (!('method' in message)) this.#unanswered.delete(Number(message.id))
    try {
      this.#transport?.onmessage?.(message)
    } catch (error) {
      this.#stop(`it sent a message that cannot be handled (${messageOf(error)})`)
    }
  }
}

/** Skips banners and logs, also one that lacks its own line break. The SDK checks the rest of the message's shape. */
function parseLine(line: string, lastRequest: RequestId | undefined): JSONRPCMessage | undefined {
  const start = line.search(/^\s*\{|\{\s*"(jsonrpc|result|id)"/)
  if (start < 0) return undefined
  try {
    // A log may be JSON too, and have an `error`.
    const message = readMessage(line.slice(start), line.includes('"jsonrpc"') ? lastRequest : undefined)
    // After other text, a request is a log's echo of one of ours.
    return start > 0 && 'method' in message ? undefined : message
  } catch {
    return undefined
  }
}

function explainSpawnError(error: Error, { command, cwd }: LocalTarget): string {
  if (!existsSync(cwd)) return `its cwd ${cwd} does not exist`
  if (codeOf(error) === 'ENOENT') return `the command ${command} was not found. Install it, or give its full path`
  return `the command ${command} cannot be run (${codeOf(error) ?? error.message})`
}
