import type { CallRow, Span } from '../../src/views.ts'

const MIN_GAP_MS = 1000
/** The width of all the gaps together, as a share of the rest. */
const GAPS_SHARE = 0.25
/** Beside very little work, they are as wide as this much of it. */
const MIN_GAPS_WIDTH_MS = 50

export type Interval = { from: number; to: number }

export interface TimeScale {
  /** Long stretches in which no call worked. They are drawn short, or a wait of an hour would hide all else. */
  gaps: Interval[]
  /** A percentage of the width. */
  position(time: number): number
}

export function timeIn(spans: Span[], kind: Span['kind'], now: number): number {
  return spans.reduce((sum, span) => (span.kind === kind ? sum + (span.to ?? now) - span.from : sum), 0)
}

export function createTimeScale(calls: CallRow[], now: number): TimeScale {
  const spans = calls.flatMap((call) => call.spans).sort((a, b) => a.from - b.from)
  const start = spans[0]?.from ?? now
  const end = spans.reduce((latest, { to = now }) => Math.max(latest, to), start)

  const gaps: Interval[] = []
  let busyUntil = start
  for (const { from, to = now } of [...spans.filter(({ kind }) => kind === 'work'), { from: end, to: end }]) {
    if (from - busyUntil >= MIN_GAP_MS) gaps.push({ from: busyUntil, to: from })
    busyUntil = Math.max(busyUntil, to)
  }

  const busy = Math.max(1, end - start - gaps.reduce((sum, { from, to }) => sum + to - from, 0))
  const gapWidth = gaps.length && Math.min(MIN_GAP_MS, Math.max(MIN_GAPS_WIDTH_MS, busy * GAPS_SHARE) / gaps.length)
  const width = busy + gaps.length * gapWidth
  const position = (time: number): number => {
    let offset = time - start
    for (const { from, to } of gaps) {
      if (time > from) offset -= (Math.min(time, to) - from) * (1 - gapWidth / (to - from))
    }
    return (100 * offset) / width
  }
  return { gaps, position }
}
