import type { VNode } from 'preact'
import { useRef, useState } from 'preact/hooks'
import type { CallRow } from '../../src/views.ts'
import { formatDuration } from '../lib/format.ts'
import { type Interval, type TimeScale, timeIn } from '../lib/time-scale.ts'
import { toneOf } from './basics.tsx'
import { Text } from './text.tsx'

const ROW_HEIGHT = 26
const VISIBLE_ROWS = 14
const SPARE_ROWS = 5
const STEPS: Record<string, number> = {
  ArrowDown: 1,
  ArrowUp: -1,
  PageDown: VISIBLE_ROWS,
  PageUp: -VISIBLE_ROWS,
  End: Infinity,
  Home: -Infinity,
}

interface TimelineProps {
  calls: CallRow[]
  scale: TimeScale
  now: number
  selected: CallRow | undefined
  onSelect(call: CallRow): void
}

/** Only the rows in view are in the document. They have no keys, so scrolling refills them and makes no new ones. */
export function Timeline({ calls, scale, now, selected, onSelect }: TimelineProps): VNode {
  const list = useRef<HTMLDivElement>(null)
  const [topRow, setTopRow] = useState(0)
  const first = Math.max(0, Math.min(topRow, calls.length - VISIBLE_ROWS) - SPARE_ROWS)

  function step(event: KeyboardEvent): void {
    const by = STEPS[event.key]
    if (!by || !list.current) return
    event.preventDefault()
    const index = Math.max(0, Math.min(calls.length - 1, calls.indexOf(selected as CallRow) + by))
    const top = index * ROW_HEIGHT
    list.current.scrollTop = Math.min(top, Math.max(list.current.scrollTop, top - (VISIBLE_ROWS - 1) * ROW_HEIGHT))
    onSelect(calls[index] as CallRow)
  }

  function place({ from, to }: Interval): { left: string; width: string } {
    const left = scale.position(from)
    return { left: `${left}%`, width: `${scale.position(to) - left}%` }
  }

  const gaps = scale.gaps.length > VISIBLE_ROWS ? [] : scale.gaps
  return (
    <div class={calls.length > VISIBLE_ROWS ? 'timeline long' : 'timeline'}>
      <div class="call axis" aria-hidden="true">
        <span class="number">#</span>
        <span>Tool</span>
        <span class="track">
          {gaps.map((gap) => (
            <span class="gap" style={place(gap)}>
              {formatDuration(gap.to - gap.from)}
            </span>
          ))}
        </span>
        <span class="took">Time</span>
      </div>
      <div
        ref={list}
        role="listbox"
        aria-label="Calls"
        aria-activedescendant={selected && `call-${selected.number}`}
        tabIndex={0}
        style={{ maxHeight: `${VISIBLE_ROWS * ROW_HEIGHT}px` }}
        onKeyDown={step}
        onScroll={({ currentTarget }) => setTopRow(Math.floor(currentTarget.scrollTop / ROW_HEIGHT))}
      >
        <div class="rows" style={{ height: `${calls.length * ROW_HEIGHT}px` }}>
          {calls.slice(first, first + VISIBLE_ROWS + 2 * SPARE_ROWS).map((call, offset) => (
            <div
              id={`call-${call.number}`}
              class="call"
              role="option"
              aria-selected={call === selected}
              aria-setsize={calls.length}
              aria-posinset={first + offset + 1}
              data-tone={toneOf(call.status)}
              style={{ top: `${(first + offset) * ROW_HEIGHT}px`, height: `${ROW_HEIGHT}px` }}
              onClick={() => onSelect(call)}
            >
              <span class="number">{call.number}</span>
              <code>
                <Text>{call.name}</Text>{' '}
                <span class="dim">
                  <Text>{call.preview}</Text>
                </span>
              </code>
              <span class="track">
                {gaps.map((gap) => (
                  <span class="gap" style={place(gap)} />
                ))}
                {call.spans.map(({ kind, from, to = now }) => (
                  <span class={`bar ${kind}`} style={place({ from, to })} />
                ))}
              </span>
              <span class="took">
                {call.status === 'ok' ? formatDuration(timeIn(call.spans, 'work', now)) : <b>{call.status}</b>}
              </span>
            </div>
          ))}
        </div>
      </div>
    </div>
  )
}
