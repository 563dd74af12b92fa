import type { VNode } from 'preact'
import { useEffect, useMemo, useState } from 'preact/hooks'
import type { CallDetails, CallRow } from '../../src/views.ts'
import { useResource } from '../lib/client.ts'
import { formatBytes, formatDuration, formatNumber } from '../lib/format.ts'
import { useParam } from '../lib/route.ts'
import { createTimeScale, timeIn } from '../lib/time-scale.ts'
import { Panel, Problem, Search, Select, Status } from './basics.tsx'
import { Images, Text, Value } from './text.tsx'
import { Timeline } from './timeline.tsx'

const TICK_MS = 1000
const SUBSETS: [value: string, label: string, has: (call: CallRow) => boolean][] = [
  ['', 'All calls', () => true],
  ['reads', 'Reads', ({ kind }) => kind === 'read'],
  ['writes', 'Writes', ({ kind }) => kind === 'write'],
  ['finished-writes', 'Finished writes', ({ kind, status }) => kind === 'write' && status === 'ok'],
  ['problems', 'Problems', ({ status }) => ['failed', 'denied', 'in-doubt'].includes(status)],
]

/** The calls of the program at `path`, and the one that is picked. */
export function Calls({ calls, path, version }: { calls: CallRow[]; path: string; version: number }): VNode {
  const search = useParam('filter')[0].trim()
  const [subset] = useParam('show')
  const [order] = useParam('sort')
  const [picked, setPicked] = useParam('call')
  const now = useNow(calls)
  const scale = useMemo(() => createTimeScale(calls, now), [calls, now])
  // Only the server has the whole arguments.
  const query = new URLSearchParams({ search, version: String(version) })
  const { data: found, error } = useResource<number[]>(search ? `${path}/calls?${query}` : undefined, () => true)
  const shown = useMemo(() => {
    const matches = found && new Set(found)
    const isInSubset = SUBSETS.find(([value]) => value === subset)?.[2] ?? (() => true)
    return sort(
      calls.filter((call) => isInSubset(call) && (!matches || matches.has(call.number))),
      order,
      now,
    )
  }, [calls, found, subset, order, now])
  const selected = calls.find(({ number }) => number === Number(picked))

  const aside = calls.length > 0 && (
    <>
      {shown.length < calls.length && (
        <span class="dim">
          {formatNumber(shown.length)} of {formatNumber(calls.length)}
        </span>
      )}
      <span class="legend">
        <i class="bar work" /> working <i class="bar wait" /> waiting for a person
      </span>
      <div class="filters">
        <Search label="Filter calls" name="filter" />
        <Select label="Kind of call" name="show" options={SUBSETS.map(([value, label]) => [value, label])} />
      </div>
    </>
  )
  return (
    <Panel title="Calls" aside={aside}>
      {error ? (
        <Problem>{`The calls cannot be searched. ${error.message}`}</Problem>
      ) : shown.length ? (
        <Timeline
          calls={shown}
          scale={scale}
          now={now}
          selected={selected}
          onSelect={({ number }) => setPicked(String(number))}
        />
      ) : (
        <p class="nothing">{calls.length ? 'No call matches.' : 'The program has made no calls.'}</p>
      )}
      {selected && (
        <Call
          key={selected.number}
          call={selected}
          path={`${path}/calls/${selected.number}?version=${version}`}
          now={now}
          onClose={() => setPicked('')}
        />
      )}
    </Panel>
  )
}

/** A minus before the order turns it round. */
function sort(calls: CallRow[], order: string, now: number): CallRow[] {
  const by = order.replace(/^-/, '')
  if (by === 'tool') calls.sort((a, b) => a.name.localeCompare(b.name))
  if (by === 'time') calls.sort((a, b) => timeIn(a.spans, 'work', now) - timeIn(b.spans, 'work', now))
  return by === order ? calls : calls.reverse()
}

/** The present, which ticks while any call is open. */
function useNow(calls: CallRow[]): number {
  const [ticks, setTicks] = useState(0)
  useEffect(() => {
    if (calls.every(({ spans }) => spans.at(-1)?.to !== undefined)) return
    const timer = setInterval(() => setTicks((count) => count + 1), TICK_MS)
    return () => clearInterval(timer)
  }, [calls])
  return useMemo(Date.now, [calls, ticks])
}

/** It is docked at the bottom of the window, so that it is in view wherever its row is. */
function Call({ call, path, now, onClose }: { call: CallRow; path: string; now: number; onClose(): void }): VNode {
  const { data, error } = useResource<CallDetails>(path, () => true)
  const [worked, waited] = [timeIn(call.spans, 'work', now), timeIn(call.spans, 'wait', now)]
  const facts = [
    `Call ${call.number}`,
    call.kind,
    call.spans.some(({ kind }) => kind === 'work') && `worked ${formatDuration(worked)}`,
    waited > 1 && `waited ${formatDuration(waited)}`,
  ]
  return (
    <section class="call-details" aria-label={`Call ${call.number}`}>
      <header>
        <code class="name">
          <Text>{call.name}</Text>
        </code>
        <Status of={call.status} />
        <span class="dim">{facts.filter(Boolean).join(' · ')}</span>
        <button type="button" onClick={onClose}>
          Close
        </button>
      </header>
      {error && <Problem>{error.message}</Problem>}
      {data && (
        <div class="pair">
          <div>
            <h3>Arguments</h3>
            <Value text={data.arguments} />
          </div>
          <div>
            <h3>Result {data.bytes ? `· ${formatBytes(data.bytes)}` : ''}</h3>
            <Images urls={data.images} />
            {data.result ? <Value text={data.result} /> : <p class="dim">None is recorded.</p>}
          </div>
        </div>
      )}
    </section>
  )
}
