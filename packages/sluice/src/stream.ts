import type { RunReport } from '@sluice/runs'
import type { LiveEvent } from '@sluice/tools/internal'
import { type RunResultWithText, withText } from './runner.ts'

export type StreamEvent = LiveEvent | { type: 'result'; runId: string; result: RunResultWithText }

/** With this many events unread, a call's progress replaces its last. Calls and logs have the run's own limits. */
const MAX_UNREAD = 1000

type Attempt = (signal: AbortSignal, onEvent: (event: LiveEvent) => void) => Promise<RunReport>

/** The events of one attempt, which begins when the first is asked for. It never waits for its reader. */
export function streamOf(attempt: Attempt, given: AbortSignal | undefined): AsyncIterableIterator<StreamEvent> {
  const left = new AbortController()
  const events = read(attempt, given ? AbortSignal.any([given, left.signal]) : left.signal)
  return {
    next: () => events.next(),
    // A generator would first wait for a `next` that is pending, and so for the run.
    return() {
      left.abort(new Error('its stream was closed.'))
      return events.return()
    },
    [Symbol.asyncIterator]() {
      return this
    },
  }
}

async function* read(attempt: Attempt, signal: AbortSignal): AsyncGenerator<StreamEvent, void> {
  const unread: LiveEvent[] = []
  /** By call: the place in `unread` of its last progress. */
  const lastProgress = new Map<string, number>()
  let wake = (): void => {}
  let hasEnded = false

  const running = attempt(signal, (event) => {
    if (event.type === 'progress') {
      const place = (unread.length >= MAX_UNREAD && lastProgress.get(event.callId)) || unread.length
      lastProgress.set(event.callId, place)
      unread[place] = event
    } else unread.push(event)
    wake()
  })
  const ended = Promise.allSettled([running]).then(() => {
    hasEnded = true
    wake()
  })
  try {
    while (!hasEnded || unread.length) {
      if (!unread.length) await new Promise<void>((resolve) => (wake = resolve))
      lastProgress.clear()
      yield* unread.splice(0)
    }
    const result = withText(await running)
    yield { type: 'result', runId: result.runId, result }
  } finally {
    // Whoever leaves early can count on the run's end being stored.
    await ended
  }
}
