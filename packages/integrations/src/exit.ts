import type { Sink } from './events.ts'
import { withNoCaller } from './failures.ts'

/** What is under way, oldest first. Each entry ends one agent. */
export const openAgents = new Set<() => void>()

/** Each entry traces the events that were held back. */
export const backlogs = new Set<() => void>()

const sinks = new Set<Sink>()

/** A child starts after its parent, so the newest ends first. */
function finish(): void {
  for (const drain of backlogs) drain()
  for (const cancel of [...openAgents].reverse()) withNoCaller(cancel)
  for (const sink of sinks) withNoCaller(() => sink.flush?.())
}

/** Until the returned function is called. Only `beforeExit` can wait for the network; `exit` serves the file. */
export function flushAtExit(sink: Sink): () => void {
  if (!sinks.size) process.on('beforeExit', finish).on('exit', finish)
  sinks.add(sink)
  return () => {
    if (sinks.delete(sink) && !sinks.size) process.off('beforeExit', finish).off('exit', finish)
  }
}
