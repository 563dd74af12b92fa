import { createInterface } from 'node:readline/promises'
import { setTimeout as sleep } from 'node:timers/promises'
import { interrupt } from './interrupts.ts'

const DISCARD_MS = 50

/** Asks at the terminal. Gives `undefined` if the signal aborts, or on Ctrl-C or Ctrl-D. */
export async function askLine(question: string, signal: AbortSignal): Promise<string | undefined> {
  await discardTypeAhead()
  const terminal = createInterface({ input: process.stdin, output: process.stderr })
  // While it reads, Ctrl-C is a key and not a signal.
  terminal.on('SIGINT', () => interrupt())
  try {
    return await terminal.question(question, { signal })
  } catch {
    return undefined
  } finally {
    terminal.close()
  }
}

/** A key that was pressed before the question was shown must not answer it. */
async function discardTypeAhead(): Promise<void> {
  const discard = (keys: Buffer): void => void (keys.includes('\x03') && interrupt())
  process.stdin.setRawMode(true).on('data', discard).resume()
  await sleep(DISCARD_MS)
  process.stdin.off('data', discard).setRawMode(false).pause()
}
