import { createInterface, type Interface } from 'node:readline'
import { addAbortSignal } from 'node:stream'
import { text } from 'node:stream/consumers'
import { setImmediate as nextTick } from 'node:timers/promises'
import { interrupt, interrupted } from '../interrupts.ts'
import { isInteractive } from '../terminal.ts'

export function readTask(): Promise<string> {
  return text(addAbortSignal(interrupted, process.stdin))
}

/** The user's messages: typed at a prompt, or a line each from a pipe. */
export class MessageReader implements Disposable {
  #history: string[] = []
  #pipe: { reader: Interface; lines: AsyncIterator<string> } | undefined

  /** The next message that is not blank, or `undefined` at the end of input. */
  async next(): Promise<string | undefined> {
    while (!interrupted.aborted) {
      const message = await (isInteractive() ? this.#prompt() : this.#nextLine())
      if (message === undefined || message.trim()) return message
    }
    return undefined
  }

  [Symbol.dispose](): void {
    this.#pipe?.reader.close()
  }

  /** It lets go of the terminal between messages, because approval prompts need it too. */
  #prompt(): Promise<string | undefined> {
    const { stdin: input, stderr: output } = process
    const terminal = createInterface({ input, output, history: this.#history, prompt: '> ', signal: interrupted })
    const lines: string[] = []
    terminal.on('history', (history) => (this.#history = history))
    terminal.on('SIGINT', () => interrupt())
    terminal.on('line', (line) => {
      // Lines that are pasted arrive together, and are one message.
      if (lines.push(line) === 1) void nextTick().then(() => terminal.close())
    })
    terminal.prompt()
    return new Promise((resolve) => {
      terminal.on('close', () => {
        if (!lines.length || terminal.line) output.write('\n')
        resolve(lines.length ? [...lines, terminal.line].join('\n').trim() : undefined)
      })
    })
  }

  async #nextLine(): Promise<string | undefined> {
    if (!this.#pipe) {
      const reader = createInterface({ input: process.stdin, signal: interrupted })
      this.#pipe = { reader, lines: reader[Symbol.asyncIterator]() }
    }
    return (await this.#pipe.lines.next()).value
  }
}
