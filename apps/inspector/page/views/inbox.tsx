import type { ComponentChildren, VNode } from 'preact'
import { useState } from 'preact/hooks'
import type { SessionRow, SessionView, Waiting } from '../../src/views.ts'
import { sessionPath, useResource } from '../lib/client.ts'
import { linkTo } from '../lib/route.ts'
import { Outcomes } from '../parts/answers.tsx'
import { Empty, Origin, Problem, Status, Title } from '../parts/basics.tsx'
import { Requests, shapeOf } from '../parts/requests.tsx'
import { type Held, Slot, useHeld } from '../parts/slots.tsx'
import { Text } from '../parts/text.tsx'

export function Inbox({ items }: { items: Waiting[] | undefined }): VNode {
  const [held, tidy] = useHeld(items, ({ run }) => run.id)
  const [round, setRound] = useState(0)
  const answered = useResource<SessionRow[]>(`answered?round=${round}`, () => true).data ?? []
  const earlier = answered.filter(({ id }) => items && !held.some(({ item }) => item.run.id === id))
  const shapes = held.map(({ item, isGone }) => `${isGone} ${shapeOf(item)}`)
  return (
    <main tabIndex={-1}>
      <div class="sheet narrow" key={round}>
        {held.length > 0 && (
          <header class="heading">
            <h1>Inbox</h1>
            <p class="dim">An answer covers only the calls that are shown. The run then goes on.</p>
          </header>
        )}
        {held.map((each, index) => (
          <Slot key={each.item.run.id}>
            <Item {...each} place={shapes.slice(0, index).join()} />
          </Slot>
        ))}
        {held.some(({ isGone }) => isGone) && (
          <button type="button" class="more" onClick={() => [tidy(), setRound(round + 1)]}>
            Move what is done to the end
          </button>
        )}
        {items?.length === 0 && (
          <Empty title="Nothing waits for you">
            Calls that need approval, plans of dry runs, writes in doubt and runs that were cut off show here.
          </Empty>
        )}
        {earlier.length > 0 && <h2 class="earlier">What you answered lately</h2>}
        {earlier.map((run) => (
          <Run key={run.id} run={run}>
            <Sequel id={run.id} isGone />
          </Run>
        ))}
      </div>
    </main>
  )
}

/** A run stays after its answer, to show what came of it. */
function Item({ item, isGone, place }: Held<Waiting> & { place: string }): VNode {
  const [firstShape] = useState(shapeOf(item))
  const shape = isGone ? 'gone' : shapeOf(item)
  return (
    <Run run={item.run}>
      {!isGone && <Requests waiting={item} place={place} />}
      {shape !== firstShape && <Sequel key={shape} id={item.run.id} isGone={isGone} />}
    </Run>
  )
}

function Run({ run, children }: { run: SessionRow; children: ComponentChildren }): VNode {
  return (
    <article class="waiting">
      <header>
        <a class="link" href={linkTo(run.id)}>
          <Title of={run} />
        </a>
        <span class="dim">
          <Origin of={run} />
        </span>
      </header>
      {children}
    </article>
  )
}

function Sequel({ id, isGone }: { id: string; isGone: boolean }): VNode | null {
  const { data, error } = useResource<SessionView>(`${sessionPath(id)}?brief`, isSettled)
  if (error?.status === 404) return <p class="panel nothing">It no longer waits for you.</p>
  if (!data) return error ? <Problem>{error.message}</Problem> : null
  if (!isGone && !data.outcomes.length) return null
  return (
    <section class="panel sequel" aria-label="Outcome" aria-live="polite">
      <div>
        <Outcomes session={data} />
        {isGone && (
          <div class="spread">
            <span>
              The run: <Status of={data.row.status} />
            </span>
            <a class="link" href={linkTo(id)}>
              Open the run
            </a>
            {data.failure && !data.outcomes.some(({ error }) => error && data.failure?.includes(error)) && (
              <p class="error">
                <Text>{data.failure.slice(0, 1000)}</Text>
              </p>
            )}
          </div>
        )}
      </div>
    </section>
  )
}

function isSettled({ row, outcomes }: SessionView): boolean {
  return [row, ...outcomes].every(({ status }) => status !== 'running' && status !== 'waiting')
}
