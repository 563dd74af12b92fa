import { Writable } from 'node:stream'
import { finished } from 'node:stream/promises'

/** How long the end waits for a client that has stopped reading. */
const FLUSH_MS = 1000

/** Returns the only stream that still reaches standard output. What else is written there goes to standard error. */
export function claimStdout(): Writable {
  const { stdout, stderr } = process
  const write = stdout.write.bind(stdout)
  stdout.write = (...args: unknown[]) => {
    Reflect.apply(stderr.write, stderr, args)
    // Standard output would never emit the `drain` that a writer waits for after false.
    return true
  }
  // The SDK adds listeners for each message that waits.
  return new Writable({ write: (chunk, _encoding, done) => write(chunk, done) }).setMaxListeners(0)
}

export async function flush(stream: Writable): Promise<void> {
  // It fails only if the client has gone.
  await finished(stream.end(), { signal: AbortSignal.timeout(FLUSH_MS) }).catch(() => {})
}
