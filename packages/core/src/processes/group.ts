import { setTimeout as sleep } from 'node:timers/promises'
import { processTable } from './table.ts'

/** Holds a value of its own for each launch, which descendants inherit. */
export const TOKEN_VARIABLE = 'SLUICE_LAUNCH'

const TERM_GRACE_MS = 800
const POLL_MS = 5

/** What is recorded at launch. The leader's id is also that of its group. */
export interface Identity {
  pid: number
  start: string
  token: string
}

/**
 * A process group that Sluice started. Its id can pass to a stranger once it is empty, so no signal is sent
 * unless a member proves that it is still the same group: one seen in it before, or one that has the launch's token.
 */
export class Group {
  readonly #id: number
  readonly #variable: string
  /** Start times, by process id. */
  #known: Map<number, string>

  constructor({ pid, start, token }: Identity) {
    this.#id = pid
    this.#variable = `${TOKEN_VARIABLE}=${token}`
    this.#known = new Map([[pid, start]])
  }

  /** Takes the present members on trust. That is sound only while the id cannot have changed hands. */
  adoptMembers(): void {
    const members = this.#send(0) ? processTable.members(this.#id) : []
    this.#known = new Map(members.map(({ pid, start }) => [pid, start]))
  }

  isAlive(): boolean {
    if (!this.#send(0)) return false
    for (const [pid, start] of this.#known) {
      const now = processTable.find(pid)
      if (now?.start === start && now.group === this.#id) return true
    }
    return processTable.members(this.#id).some(({ pid }) => processTable.hasVariable(pid, this.#variable))
  }

  /** Returns whether anyone was there to receive it. */
  signal(signal: NodeJS.Signals): boolean {
    if (!this.isAlive()) return false
    // The member that gave the proof may be the first to go.
    this.adoptMembers()
    return this.#send(signal)
  }

  /** Asks, and then insists. Returns whether there was anything to end. */
  async end(first: 'SIGTERM' | 'SIGKILL' = 'SIGTERM'): Promise<boolean> {
    const isGone = (): Promise<boolean> => waitFor(() => !this.isAlive(), TERM_GRACE_MS)
    if (!this.signal(first)) return false
    if (!(await isGone()) && this.signal('SIGKILL')) await isGone()
    return true
  }

  #send(signal: NodeJS.Signals | 0): boolean {
    try {
      return process.kill(-this.#id, signal)
    } catch {
      return false
    }
  }
}

/** Polls, because no event tells when a group is empty. */
export async function waitFor(condition: () => boolean, timeoutMs: number): Promise<boolean> {
  const deadline = performance.now() + timeoutMs
  while (!condition()) {
    if (performance.now() > deadline) return false
    await sleep(POLL_MS)
  }
  return true
}
