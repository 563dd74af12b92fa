import type { Redactor } from './secrets.ts'

const MAX_CHARACTERS = 2000
const MAX_QUOTED_LINES = 15
const STDERR_HEADING = '\nThe end of its stderr:\n'

export interface Health {
  status: 'starting' | 'ready' | 'failed' | 'disabled'
  /** What is wrong, as a whole message that is safe to print. */
  problem?: string
}

/** How one service is doing, and the messages about it. None of them shows a secret. */
export class Status {
  health: Health = { status: 'starting' }
  readonly #subject: string
  readonly #redactor: Redactor
  readonly #warn: (message: string) => void

  /** Each message starts with `subject`, such as `MCP server "fs"`. */
  constructor(subject: string, redactor: Redactor, warn: (message: string) => void) {
    this.#subject = subject
    this.#redactor = redactor
    this.#warn = warn
  }

  /** A whole message, from what follows the subject. It quotes the end of `stderr`, if there is any. */
  describe(what: string, stderr = ''): string {
    // Secrets are removed before a text is cut, or the cut could leave half of one.
    const message = `${this.#subject} ${this.#redactor.printable(what).slice(0, MAX_CHARACTERS)}`
    const tail = this.#redactor.printable(stderr).trim().slice(-MAX_CHARACTERS)
    const lines = tail.split('\n').slice(-MAX_QUOTED_LINES)
    return tail ? `${message}${STDERR_HEADING}${lines.map((line) => `  ${line}`).join('\n')}` : message
  }

  /** The problem without the quoted stderr. */
  get headline(): string | undefined {
    return this.health.problem && headlineOf(this.health.problem)
  }

  warn(what: string): void {
    this.#warn(this.describe(what))
  }

  /** Records a problem, and warns of it unless it is the one that was already there. */
  report(status: 'failed' | 'disabled', what: string, stderr?: string): void {
    const problem = this.describe(what, stderr)
    const isNew = headlineOf(problem) !== this.headline
    this.health = { status, problem }
    if (isNew) this.#warn(problem)
  }
}

function headlineOf(message: string): string {
  return message.split(STDERR_HEADING)[0] as string
}

/** The message of a failed call. Others add advice to it, which must not read as more of the quoted stderr. */
export function closeQuote(message: string): string {
  return message.includes(STDERR_HEADING) ? `${message}\n(End of stderr.)` : message
}
