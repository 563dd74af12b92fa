import { randomUUID } from 'node:crypto'
import { NOT_CAPTURED } from './build-event.ts'
import { endingOf } from './ending.ts'
import { observe } from './patch.ts'
import { hidingAdapters, newTraceId, nextOrder, scope } from './surroundings.ts'
import { RunTracker } from './tracker.ts'

const tracker = new RunTracker()

/** Gives everything that `work` runs one session and one trace. */
export function session<Result>(id: string, work: () => Result): Result {
  return scope.run({ sessionId: id, traceId: newTraceId(), order: nextOrder() }, work)
}

/** Traces `work` as an agent. Whatever it runs, in any framework, appears under it. */
export function agent<Result>(name: string, work: () => Result): Result {
  const key = randomUUID()
  return observe(() => scope.run(tracker.placeOf(key), work), {
    before: () => tracker.startAgent(key, name),
    after: () => tracker.endAgent(key),
    // An error that leaves a framework's run may quote what that framework hides.
    onError: (error) =>
      tracker.endAgent(key, { ...endingOf(error), ...(hidingAdapters.size > 0 && { error: NOT_CAPTURED }) }),
  })()
}
