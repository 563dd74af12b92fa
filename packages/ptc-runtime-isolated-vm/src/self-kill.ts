import { writeSync } from 'node:fs'
import { LIMIT_MARK } from './frames.ts'

/** Ends this process from any of its threads. `process.exit` can hang after an isolate was disposed. */
export function killSelf(reason = ''): never {
  try {
    if (reason) writeSync(2, `${reason}\n`)
  } finally {
    process.kill(process.pid, 'SIGKILL')
  }
  throw new Error('SIGKILL did not end the process.')
}

export function stopAtLimit(limit: 'memory-limit' | 'output-limit'): never {
  killSelf(LIMIT_MARK + limit)
}
