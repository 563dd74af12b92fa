import { StringDecoder } from 'node:string_decoder'

/** Cuts what one run prints into log entries, one for each line. */
export class PrintedLines {
  readonly #log: (line: string) => void
  readonly #decoder = new StringDecoder()
  #room: number
  #unfinished = ''

  constructor(maxBytes: number, log: (line: string) => void) {
    this.#room = maxBytes
    this.#log = log
  }

  /** A last line that has no line break, unless logs were cut before it. */
  get unfinished(): string {
    return this.#unfinished
  }

  push(bytes: Buffer): void {
    const hadRoom = this.#room >= 0
    const lines = (this.#unfinished + this.#decoder.write(bytes)).split('\n')
    this.#room -= bytes.length
    const rest = lines.pop() as string
    // A line that passes the limit is logged as it stands, since its end may never come.
    if (hadRoom && this.#room < 0 && rest) lines.push(rest)
    this.#unfinished = this.#room < 0 ? '' : rest
    for (const line of lines) this.#log(line)
  }
}
