import type { VNode } from 'preact'
import { useEffect } from 'preact/hooks'
import type { Waiting } from '../src/views.ts'
import { useResource } from './lib/client.ts'
import { useRoute } from './lib/route.ts'
import { Empty } from './parts/basics.tsx'
import { Grants } from './views/grants.tsx'
import { Inbox } from './views/inbox.tsx'
import { Session } from './views/session.tsx'
import { SessionList } from './views/session-list.tsx'
import { Tools } from './views/tools.tsx'

export function App(): VNode {
  const [view = 'runs', id, program] = useRoute()
  const inbox = useResource<Waiting[]>('inbox')
  const count = inbox.data?.length ?? 0
  useEffect(() => void (document.title = count ? `(${count}) Sluice` : 'Sluice'), [count])

  if (inbox.error?.isUnauthorized) {
    return (
      <Empty title="This page needs its link">
        Open the whole link that <code>sluice ui</code> printed. It changes each time the command starts.
      </Empty>
    )
  }
  const current = (name: string): 'page' | undefined => (view === name ? 'page' : undefined)
  return (
    <>
      <header class="top">
        <img src="/icon.svg" alt="" width="22" height="22" />
        <strong>Sluice</strong>
        <nav aria-label="Views">
          <a href="#/runs" aria-current={current('runs')}>
            Runs
          </a>
          <a href="#/inbox" aria-current={current('inbox')}>
            Inbox {count > 0 && <span class="count">{count}</span>}
          </a>
          <a href="#/tools" aria-current={current('tools')}>
            Tools
          </a>
          <a href="#/grants" aria-current={current('grants')}>
            Grants
          </a>
        </nav>
        <span class="connection" role="status" data-tone={inbox.error ? 'bad' : 'good'}>
          {inbox.error?.message ?? 'Live'}
        </span>
      </header>
      {view === 'inbox' ? (
        <Inbox items={inbox.data} />
      ) : view === 'grants' ? (
        <Grants />
      ) : view === 'tools' ? (
        <Tools />
      ) : (
        <div class="split">
          <SessionList selected={id} />
          <main key={id}>
            {id ? (
              <Session id={id} program={program === undefined ? undefined : Number(program)} />
            ) : (
              <Empty title="Pick a run">
                See its program, its calls and what reached the model. <kbd>/</kbd> searches, and <kbd>↑</kbd>{' '}
                <kbd>↓</kbd> move through a list.
              </Empty>
            )}
          </main>
        </div>
      )}
    </>
  )
}
