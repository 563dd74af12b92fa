import type { VNode } from 'preact'
import { useEffect, useRef, useState } from 'preact/hooks'
import type { CallRow } from '../../src/views.ts'
import { formatDuration } from '../lib/format.ts'
import { useParam } from '../lib/route.ts'
import { type Interval, type TimeScale, timeIn } from '../lib/time-scale.ts'
import { toneOf } from './basics.tsx'
import { Text } from './text.tsx'

const VISIBLE_ROWS = 14
const SPARE_ROWS = 5
const HAS_RUN = ['ok', 'failed', 'in-doubt', 'running']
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
  const marker = useRef<HTMLDivElement>(null)
  const [topRow, setTopRow] = useState(0)
  const first = Math.max(0, Math.min(topRow, calls.length - VISIBLE_ROWS) - SPARE_ROWS)
  const index = calls.indexOf(selected as CallRow)
  // The selected row may not be in the document, so a marker stands in its place.
  useEffect(() => void marker.current?.scrollIntoView({ block: 'nearest' }), [selected?.number])

  function step(event: KeyboardEvent): void {
    const by = STEPS[event.key]
    if (!by) return
    event.preventDefault()
    onSelect(calls[Math.max(0, Math.min(calls.length - 1, index + by))] as CallRow)
  }

  function place({ from, to }: Interval): { left: string; width: string } {
    const left = scale.position(from)
    return { left: `${left}%`, width: `${scale.position(to) - left}%` }
  }

  const gaps = scale.gaps.length > VISIBLE_ROWS ? [] : scale.gaps
  return (
    <div class={calls.length > VISIBLE_ROWS ? 'timeline long' : 'timeline'}>
      <div class="call axis">
        <Sort by="number" class="number">
          #
        </Sort>
        <Sort by="tool">Tool</Sort>
        <span class="track" aria-hidden="true">
          {gaps.map((gap) => (
            <span class="gap" style={place(gap)}>
              {formatDuration(gap.to - gap.from)}
            </span>
          ))}
        </span>
        <Sort by="time" class="took">
          Time
        </Sort>
      </div>
      <div
        role="listbox"
        aria-label="Calls"
        aria-activedescendant={selected && `call-${selected.number}`}
        tabIndex={0}
        style={{ maxHeight: rows(VISIBLE_ROWS) }}
        onKeyDown={step}
        onScroll={({ currentTarget: list }) =>
          setTopRow(Math.floor((calls.length * list.scrollTop) / list.scrollHeight))
        }
      >
        <div class="rows" style={{ height: rows(calls.length) }}>
          {index >= 0 && <div ref={marker} class="marker" style={{ top: rows(index) }} />}
          {calls.slice(first, first + VISIBLE_ROWS + 2 * SPARE_ROWS).map((call, offset) => (
            <div
              id={`call-${call.number}`}
              class="call"
              role="option"
              aria-selected={call === selected}
              aria-setsize={calls.length}
              aria-posinset={first + offset + 1}
              data-tone={toneOf(call.status)}
              style={{ top: rows(first + offset) }}
              onClick={() => onSelect(call)}
            >
              <span class="number">{call.number}</span>
              <code>
                <span>
                  <span class="kind" data-kind={call.kind}>
                    {call.kind}
                  </span>{' '}
                  <Text>{call.name}</Text>
                </span>{' '}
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
                {call.status !== 'ok' && <b>{call.status}</b>}{' '}
                {HAS_RUN.includes(call.status) && formatDuration(timeIn(call.spans, 'work', now))}
              </span>
            </div>
          ))}
        </div>
      </div>
    </div>
  )
}

/** The style sheet knows the height of a row, which is greater under a finger. */
function rows(count: number): string {
  return `calc(${count} * var(--row))`
}

/** A column's heading. A first click on the time puts the slowest call first. */
function Sort(props: { by: string; class?: string; children: string }): VNode {
  const [order, setOrder] = useParam('sort')
  const [up, down] = [props.by === 'number' ? '' : props.by, `-${props.by}`]
  const [firstClick, secondClick] = props.by === 'time' ? [down, up] : [up, down]
  return (
    <button
      type="button"
      class={props.class}
      aria-label={`Sort by ${props.by}`}
      aria-pressed={order === up || order === down}
      onClick={() => setOrder(order === firstClick ? secondClick : firstClick)}
    >
      {props.children}
      {order && (order === up ? ' ↑' : order === down && ' ↓')}
    </button>
  )
}
