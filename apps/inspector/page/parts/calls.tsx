import type { VNode } from 'preact'
import { useEffect, useMemo, useState } from 'preact/hooks'
import type { CallDetails, CallRow } from '../../src/views.ts'
import { useResource } from '../lib/client.ts'
import { formatBytes, formatDuration } from '../lib/format.ts'
import { createTimeScale, timeIn } from '../lib/time-scale.ts'
import { Panel, Problem, Search, Status } from './basics.tsx'
import { Block, Text } from './text.tsx'
import { Timeline } from './timeline.tsx'

const TICK_MS = 1000

/** The calls of the program at `path`, and the one that is picked. */
export function Calls({ calls, path }: { calls: CallRow[]; path: string }): VNode {
  const [filter, setFilter] = useState('')
  const [picked, setPicked] = useState<number>()
  const now = useNow(calls)
  const scale = useMemo(() => createTimeScale(calls, now), [calls, now])
  const shown = useMemo(
    () => calls.filter(({ name, status, preview }) => `${name} ${status} ${preview}`.toLowerCase().includes(filter)),
    [calls, filter],
  )
  const selected = shown.find(({ number }) => number === picked)

  const aside = calls.length > 0 && (
    <>
      <span class="legend">
        <i class="bar work" /> working <i class="bar wait" /> waiting for a person
      </span>
      <Search label="Filter calls" onSearch={(text) => setFilter(text.trim().toLowerCase())} />
    </>
  )
  return (
    <Panel title="Calls" aside={aside}>
      {shown.length ? (
        <Timeline calls={shown} scale={scale} now={now} selected={selected} onSelect={(it) => setPicked(it.number)} />
      ) : (
        <p class="nothing">{calls.length ? 'No call matches.' : 'The program has made no calls.'}</p>
      )}
      {selected && <Call call={selected} path={`${path}/calls/${selected.number}`} now={now} />}
    </Panel>
  )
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

function Call({ call, path, now }: { call: CallRow; path: string; now: number }): VNode {
  // The status is in the address so that the call is read again when it ends.
  const { data, error } = useResource<CallDetails>(`${path}?status=${call.status}`, () => true)
  const details = data?.number === call.number ? data : undefined
  const waited = timeIn(call.spans, 'wait', now)
  return (
    <section class="call-details" aria-label={`Call ${call.number}`}>
      <header>
        <code class="name">
          <Text>{call.name}</Text>
        </code>
        <Status of={call.status} />
        <span class="dim">
          Call {call.number} · worked {formatDuration(timeIn(call.spans, 'work', now))}
          {waited > 1 && ` · waited ${formatDuration(waited)}`}
        </span>
      </header>
      {error && <Problem>{error.message}</Problem>}
      <div class="pair" aria-busy={!details}>
        <div>
          <h3>Arguments</h3>
          {data && <Block text={data.arguments} language="json" />}
        </div>
        <div>
          <h3>Result {data?.bytes ? `· ${formatBytes(data.bytes)}` : ''}</h3>
          {data?.result ? (
            <Block text={data.result} language={/^[[{]/.test(data.result) ? 'json' : undefined} />
          ) : (
            <p class="dim">None is recorded.</p>
          )}
        </div>
      </div>
    </section>
  )
}
