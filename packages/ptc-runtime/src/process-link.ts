import type { ChildProcess } from 'node:child_process'
import type { Socket } from 'node:net'
import { type OwnedProcess, spawnOwned } from '@sluice/core'
import { encodeFrame, FrameReader, REPLY_FD } from './pipe/frames.ts'

const STDERR_KEPT = 16_000

export interface ProcessLaunch {
  command: string
  args: readonly string[]
  env: NodeJS.ProcessEnv
}

export interface ProcessEvents {
  /** `body` is valid only during the call. */
  frame(type: number, body: Buffer): void
  /** It is gone, or never started. `how` says so in words. */
  end(how: string, stderr: string): void
}

/** The host's end of an engine's process. Frames go to its standard input, and come back on `REPLY_FD`. */
export class ProcessLink {
  readonly #owned: OwnedProcess
  readonly #child: ChildProcess
  readonly #closed: Promise<void>
  #isKilled = false
  #stderr = ''

  constructor({ command, args, env }: ProcessLaunch, events: ProcessEvents) {
    // It has a process group of its own, so Ctrl-C reaches the host alone, which decides what ends.
    this.#owned = spawnOwned(command, args, { env, stdio: ['pipe', 'ignore', 'pipe', 'pipe'] })
    const { child } = this.#owned
    const reader = new FrameReader(events.frame)
    this.#child = child
    this.#closed = new Promise((resolve) => child.once('close', () => resolve()))
    child.on('error', (error) => events.end(error.message, ''))
    child.on('close', (code, signal) => {
      events.end(`its process ended with ${signal ?? `code ${code}`}`, this.#stderr.trim())
    })
    child.stdio?.[REPLY_FD]?.on('data', (chunk: Buffer) => reader.push(chunk))
    child.stderr?.on('data', (chunk: Buffer) => (this.#stderr = (this.#stderr + chunk).slice(0, STDERR_KEPT)))
    // A write to a child that has died fails, and `close` reports that.
    child.stdin?.on('error', () => {})
  }

  send(type: number, text?: string): void {
    this.#child.stdin?.write(encodeFrame(type, text))
  }

  /** Lets the host process end while this one lives. */
  unref(): void {
    if (!this.#isKilled) this.#keepHostAlive('unref')
  }

  /** Resolves when it is gone. */
  async kill(): Promise<void> {
    this.#isKilled = true
    this.#keepHostAlive('ref')
    await this.#owned.kill()
    await this.#closed
  }

  #keepHostAlive(method: 'ref' | 'unref'): void {
    for (const handle of [this.#child, ...((this.#child.stdio ?? []) as (Socket | null)[])]) handle?.[method]()
  }
}
