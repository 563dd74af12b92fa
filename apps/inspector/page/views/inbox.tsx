import type { VNode } from 'preact'
import type { Waiting } from '../../src/views.ts'
import { linkTo } from '../lib/route.ts'
import { Empty, Origin, Title } from '../parts/basics.tsx'
import { Requests, shapeOf } from '../parts/requests.tsx'

export function Inbox({ items }: { items: Waiting[] | undefined }): VNode {
  const contents = items?.map(shapeOf) ?? []
  return (
    <main>
      {items?.length === 0 ? (
        <Empty title="Nothing waits for you">
          Calls that need approval, plans of dry runs and writes in doubt show here, from every process on this store.
        </Empty>
      ) : (
        <div class="sheet narrow">
          <header class="heading">
            <h1>Inbox</h1>
            <p class="dim">An answer covers only the calls that are shown. The run then goes on.</p>
          </header>
          {items?.map((waiting, index) => (
            <article key={waiting.run.id} class="waiting">
              <header>
                <a href={linkTo(waiting.run.id)}>
                  <Title of={waiting.run} />
                </a>
                <span class="dim">
                  <Origin of={waiting.run} />
                </span>
              </header>
              <Requests waiting={waiting} place={contents.slice(0, index).join()} />
            </article>
          ))}
        </div>
      )}
    </main>
  )
}
