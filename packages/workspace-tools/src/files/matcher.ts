import { once } from 'node:events'
import { Worker } from 'node:worker_threads'

const WORKER_SOURCE = `
const { parentPort } = process.getBuiltinModule('node:worker_threads')
parentPort.on('message', ({ pattern, input, limit }) => {
  const texts = typeof input === 'string' ? input.split(/\\r?\\n/) : input
  if (texts.at(-1) === '') texts.pop()
  const hits = []
  for (let index = 0; index < texts.length && hits.length < limit; index++) {
    const at = texts[index].search(pattern)
    if (at >= 0) hits.push({ index, at, text: texts[index] })
  }
  parentPort.postMessage(hits)
})`

export interface Hit {
  /** Which of the texts matched, and where in it. */
  index: number
  at: number
  text: string
}

/** Finds the texts, or the lines of one text, that match. Only one call may be open at a time. */
export type Match = (pattern: RegExp, input: string | string[], limit: number) => Promise<Hit[]>

/** A pattern can take for ever, and only a thread can be stopped in the middle of one. */
export async function withMatcher<T>(signal: AbortSignal, work: (match: Match) => Promise<T>): Promise<T> {
  const worker = new Worker(WORKER_SOURCE, { eval: true, execArgv: [], env: {} })
  const crash = new AbortController()
  worker.on('error', (error) => crash.abort(error))
  const stopped = AbortSignal.any([signal, crash.signal])
  try {
    return await work(async (pattern, input, limit) => {
      worker.postMessage({ pattern, input, limit })
      const [hits] = await once(worker, 'message', { signal: stopped })
      return hits
    })
  } finally {
    await worker.terminate()
  }
}
