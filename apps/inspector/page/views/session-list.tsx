import type { VNode } from 'preact'
import { useState } from 'preact/hooks'
import type { SessionList as List } from '../../src/views.ts'
import { useResource } from '../lib/client.ts'
import { formatNumber } from '../lib/format.ts'
import { linkTo } from '../lib/route.ts'
import { Empty, Origin, Search, Status, Title } from '../parts/basics.tsx'

const PAGE = 100
const RUN_STATUSES = ['running', 'paused', 'planned', 'interrupted', 'failed', 'ok']
const CHAT_STATUSES = ['completed', 'input-needed', 'stopped', 'cancelled']

export function SessionList({ selected }: { selected: string | undefined }): VNode {
  const [search, setSearch] = useState('')
  const [status, setStatus] = useState('')
  const [limit, setLimit] = useState(PAGE)
  const query = new URLSearchParams({ search, limit: String(limit), ...(status && { status }) })
  const { data } = useResource<List>(`sessions?${query}`)
  const tabStop = data?.rows.find(({ id }) => id === selected) ?? data?.rows[0]

  return (
    <aside class="sessions" aria-label="Runs" onKeyDown={step}>
      <div class="filters">
        <Search label="Search runs" onSearch={setSearch} />
        <select aria-label="Status" onChange={(event) => setStatus(event.currentTarget.value)}>
          <option value="">Any status</option>
          {[...RUN_STATUSES, ...CHAT_STATUSES].map((name) => (
            <option>{name}</option>
          ))}
        </select>
      </div>
      <div class="scroll">
        {data?.rows.map((row) => (
          <a
            key={row.id}
            href={linkTo(row.id)}
            aria-current={row.id === selected ? 'page' : undefined}
            tabIndex={row === tabStop ? 0 : -1}
          >
            <span class="title">
              <Title of={row} />
            </span>
            <span class="dim">
              <Origin of={row} />
            </span>
            <Status of={row.status} />
          </a>
        ))}
        {data?.rows.length === 0 &&
          (search || status ? (
            <Empty title="No run matches">The search looks at descriptions, ids and presets.</Empty>
          ) : (
            <Empty title="No runs yet">
              Start one with <code>sluice run</code>, or from an MCP client. It shows here as it runs.
            </Empty>
          ))}
        {data?.searched && <p class="nothing">Only the newest {formatNumber(data.searched)} were searched.</p>}
        {data?.hasMore && (
          <button type="button" class="more" onClick={() => setLimit(limit + PAGE)}>
            Show older runs
          </button>
        )}
      </div>
    </aside>
  )
}

/** The arrow keys lead from the search box through the list, and open each run. */
function step(event: KeyboardEvent): void {
  const by = { ArrowDown: 1, ArrowUp: -1 }[event.key]
  if (!by || event.target instanceof HTMLSelectElement) return
  event.preventDefault()
  const stops = [...(event.currentTarget as HTMLElement).querySelectorAll<HTMLElement>('input, a, button')]
  const next = stops[stops.indexOf(event.target as HTMLElement) + by]
  next?.focus()
  if (next instanceof HTMLAnchorElement) location.replace(next.href)
}
