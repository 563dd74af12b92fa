import { type ChildProcess, spawn } from 'node:child_process'
import type { Socket } from 'node:net'
import { encodeFrame, FrameReader, REPLY_FD } from './pipe/frames.ts'

const STDERR_KEPT = 16_000

export interface ProcessLaunch {
  command: string
  args: readonly string[]
  env: NodeJS.ProcessEnv
  cwd?: string
}

export interface ProcessEvents {
  /** `body` is valid only during the call. */
  frame(type: number, body: Buffer): void
  /** It is gone, or never started. `how` says so in words. */
  end(how: string, stderr: string): void
}

/** The host's end of an engine's process. Frames go to its standard input, and come back on `REPLY_FD`. */
export class ProcessLink {
  readonly #child: ChildProcess
  readonly #closed: Promise<void>
  #stderr = ''

  constructor({ command, args, env, cwd }: ProcessLaunch, events: ProcessEvents) {
    const child = spawn(command, args, {
      env,
      cwd,
      // Its own process group, so that Ctrl-C reaches the host alone, which decides what ends.
      detached: true,
      windowsHide: true,
      stdio: ['pipe', 'ignore', 'pipe', 'pipe'],
    })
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
    if (!this.#child.killed) this.#keepHostAlive('unref')
  }

  /** Resolves when it is gone. */
  kill(): Promise<void> {
    this.#keepHostAlive('ref')
    this.#child.kill('SIGKILL')
    return this.#closed
  }

  #keepHostAlive(method: 'ref' | 'unref'): void {
    for (const handle of [this.#child, ...((this.#child.stdio ?? []) as (Socket | null)[])]) handle?.[method]()
  }
}
