import type { VNode } from 'preact'
import type { SessionList as List } from '../../src/views.ts'
import { useResource } from '../lib/client.ts'
import { formatNumber } from '../lib/format.ts'
import { linkTo, useParam } from '../lib/route.ts'
import { Command, Empty, Origin, Search, Select, Status, Title } from '../parts/basics.tsx'

const PAGE = 100
const RUN_STATUSES = ['running', 'paused', 'planned', 'interrupted', 'failed', 'ok']
const CHAT_STATUSES = ['completed', 'input-needed', 'stopped', 'cancelled']
const STATUSES = [...RUN_STATUSES, ...CHAT_STATUSES]

export function SessionList({ selected, isSignedIn }: { selected: string | undefined; isSignedIn: boolean }): VNode {
  const [search] = useParam('search')
  const [status] = useParam('status')
  const [shown, setShown] = useParam('limit')
  const limit = Number(shown) || PAGE
  const query = new URLSearchParams({ search, limit: String(limit), ...(status && { status }) })
  const { data, error } = useResource<List>(`sessions?${query}`)
  const tabStop = data?.rows.find(({ id }) => id === selected) ?? data?.rows[0]

  return (
    <aside class="sessions" aria-label="Runs" onKeyDown={step}>
      <div class="filters">
        <Search label="Search runs" name="search" />
        <Select
          label="Status"
          name="status"
          options={[['', 'Any status'], ...STATUSES.map((it) => [it, it] as const)]}
        />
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
            <Empty title="No run matches">The search looks at descriptions, ids, users and presets.</Empty>
          ) : (
            <Empty title="No runs yet">
              {isSignedIn ? 'Connect an MCP client to this address.' : 'Start one from an MCP client, or try this.'}
              <Command>
                {isSignedIn ? new URL('../mcp', location.href).href : "echo 'return 1 + 1' | sluice run -"}
              </Command>
            </Empty>
          ))}
        {error && !data && <Empty title="The runs cannot be listed">{error.message}</Empty>}
        {data?.searched && <p class="nothing">Only the newest {formatNumber(data.searched)} were searched.</p>}
        {data?.hasMore && (
          <button type="button" class="more" onClick={() => setShown(String(limit + PAGE))}>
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
