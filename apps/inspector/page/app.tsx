import type { VNode } from 'preact'
import { useEffect } from 'preact/hooks'
import type { Me, Waiting } from '../src/views.ts'
import { useResource } from './lib/client.ts'
import { linkToView, useRoute } from './lib/route.ts'
import { Empty } from './parts/basics.tsx'
import { Text } from './parts/text.tsx'
import { Grants } from './views/grants.tsx'
import { Inbox } from './views/inbox.tsx'
import { Session } from './views/session.tsx'
import { SessionList } from './views/session-list.tsx'
import { Tools } from './views/tools.tsx'

const VIEWS = { runs: 'Runs', inbox: 'Inbox', tools: 'Tools', grants: 'Grants' }

export function App(): VNode | null {
  const { data: me, error } = useResource<Me>('me')
  if (error?.lacks === 'sign-in') return <SignIn isFirstVisit={!me} />
  if (error?.lacks === 'link') {
    return (
      <Empty title="This page needs its link">
        Open the whole link that Sluice printed when it started. You then come back to where you were.
      </Empty>
    )
  }
  if (me) return <Views key={me.user} me={me} problem={error?.message} />
  return error ? <Empty title="Sluice does not answer">{error.message}</Empty> : null
}

function Views({ me, problem }: { me: Me; problem: string | undefined }): VNode {
  const [view = 'runs', id, program] = useRoute()
  const inbox = useResource<Waiting[]>('inbox')
  const count = inbox.data?.filter(isForViewer).length ?? 0
  useEffect(() => void (document.title = count ? `(${count}) Sluice` : 'Sluice'), [count])

  const fault = problem ?? inbox.error?.message
  return (
    <>
      <header class="top">
        <img src="icon.svg" alt="" width="22" height="22" />
        <strong>Sluice</strong>
        <nav aria-label="Views">
          {Object.entries(VIEWS).map(([name, label]) => (
            <a href={linkToView(name)} class={`to-${name}`} aria-current={view === name ? 'page' : undefined}>
              {label} {name === 'inbox' && count > 0 && <span class="count">{count}</span>}
            </a>
          ))}
        </nav>
        {me.user !== undefined && (
          <span class="account">
            <Text>{me.isAdmin ? `${me.user} (admin)` : me.user}</Text>
            <a href="../auth/sign-out">Sign out</a>
          </span>
        )}
        <span class="connection" role="status" data-tone={fault ? 'bad' : 'good'}>
          {fault ? 'Offline' : 'Live'}
        </span>
      </header>
      {view === 'inbox' ? (
        <Inbox items={inbox.data} />
      ) : view === 'grants' ? (
        <Grants />
      ) : view === 'tools' ? (
        <Tools />
      ) : (
        <div class={id ? 'split picked' : 'split'}>
          <SessionList selected={id} isSignedIn={me.user !== undefined} />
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
      {/* Below the rest, so that nothing moves when it comes. */}
      {(fault ?? me.obstacle) && (
        <p class="notice banner" data-tone={fault ? 'bad' : 'warn'} role="status">
          <Text>{fault ?? me.obstacle ?? ''}</Text>
        </p>
      )}
    </>
  )
}

/** A run of theirs that waits only for someone else is listed, and not counted. */
function isForViewer({ questions }: Waiting): boolean {
  return questions.some(({ choices }) => choices.length) || questions.every(({ requestIds }) => !requestIds.length)
}

/** A page that was open stays on this link, or it would undo a sign-out in another tab. */
function SignIn({ isFirstVisit }: { isFirstVisit: boolean }): VNode {
  const href = `../auth/sign-in?${new URLSearchParams({ next: location.pathname + location.hash })}`
  useEffect(() => void (isFirstVisit && location.replace(href)), [])
  return (
    <Empty title="You are not signed in">
      <a class="link" href={href}>
        Sign in
      </a>
    </Empty>
  )
}
