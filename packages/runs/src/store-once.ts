import type { JsonObject, JsonValue } from '@sluice/core'
import type { Session, SessionEvent } from '@sluice/session'
import { markRepeat, type Path, type Reference } from '@sluice/session/internal'
import { numberOf } from './history.ts'

/** Below this, a reference saves too little to be worth its time. */
const LONG_CHARS = 128
const LOGGED_TEXT = ['content', 0, 'text']

/** Where a call's result first stands in the log. */
type Original = { seq: number; path: Path; text: string }

/**
 * A call's result is in the log, in a step, and for a write in its outcome too. This has the store keep it once.
 * Only equal texts are merged, so content that a listener redacted stays apart from what the program got.
 */
export function storeResultsOnce(session: Session): void {
  const starts = new Map<string, SessionEvent<'tool/ptc-dispatch-start'>>()
  /** By the number of the call, until a step delivers it. */
  const originals = new Map<number, Original>()

  function note(event: SessionEvent, call: number, path: Path, text: string | undefined): void {
    if (text === undefined || text.length < LONG_CHARS) return
    const first = originals.get(call)
    const reference = first && referenceTo(first, text)
    if (reference) markRepeat(event, [path, reference])
    // An outcome has exactly the text that the step will have.
    else if (!first || event.type === 'run/outcome') originals.set(call, { seq: event.seq, path, text })
  }

  function noteStep(event: SessionEvent<'run/step'>): void {
    const { input, settled } = event.data
    const parts: (string | Reference)[] = []
    let done = 0
    for (const [call, { seq, path, text }] of originals) {
      if (call > settled) continue
      originals.delete(call)
      const opening = `[${call - 1},true,`
      const start = input.indexOf(opening, done) + opening.length
      const found = start >= done + opening.length && locate(text, input, start)
      if (!found) continue
      parts.push(input.slice(done, found.start), found.isEscaped ? [seq, path, 'stringified'] : [seq, path])
      done = found.end
    }
    if (parts.length) markRepeat(event, [['input'], ...parts, input.slice(done)])
  }

  function noteEnd(event: SessionEvent<'tool/ptc-dispatch'>): void {
    const { subCallId, arguments: args, content } = event.data
    const start = starts.size ? starts.get(subCallId) : undefined
    if (start && starts.delete(subCallId) && start.data.arguments === args)
      markRepeat(event, [['arguments'], [start.seq, ['arguments']]])
    if (content[0]?.type === 'text' && content[0].text.length >= LONG_CHARS)
      note(event, numberOf(subCallId), LOGGED_TEXT, content[0].text)
  }

  session.subscribe((event) => {
    switch (event.type) {
      case 'tool/ptc-dispatch-start':
        return mayBeLong(event.data.arguments) && starts.set(event.data.subCallId, event)
      case 'run/outcome':
        return note(event, event.data.call, ['json'], event.data.json)
      case 'tool/ptc-dispatch':
        return noteEnd(event)
      case 'run/step':
        return originals.size && noteStep(event)
    }
  })
}

/** Where a result's text stands in a step, whose JSON for it begins at `at`: as it is, in quotes, or escaped. */
function locate(
  text: string,
  input: string,
  at: number,
): { start: number; end: number; isEscaped: boolean } | undefined {
  const match = (sought: string, start: number, isEscaped = false): ReturnType<typeof locate> => {
    const end = start + sought.length
    // Several times as fast as `startsWith`, on megabytes.
    return input.slice(start, end) === sought ? { start, end, isEscaped } : undefined
  }
  return match(text, at) ?? match(text, at + 1) ?? match(JSON.stringify(text), at, true)
}

/** The log has a result that is a string as it is, and the journal has it as JSON. */
function referenceTo({ seq, path, text: first }: Original, text: string): Reference | undefined {
  if (text === first) return [seq, path]
  if (text.length > first.length) return JSON.stringify(first) === text ? [seq, path, 'stringified'] : undefined
  return JSON.stringify(text) === first ? [seq, path, 'parsed'] : undefined
}

function mayBeLong(args: JsonValue): boolean {
  for (const key in args as JsonObject) {
    const value = (args as JsonObject)[key]
    if (typeof value === 'string' ? value.length >= LONG_CHARS : typeof value === 'object') return true
  }
  return false
}
