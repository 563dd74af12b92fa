import type { VNode } from 'preact'
import type { GrantRow } from '../../src/views.ts'
import { useResource } from '../lib/client.ts'
import { formatTime } from '../lib/format.ts'
import { useActions } from '../parts/actions.tsx'
import { Empty, Problem } from '../parts/basics.tsx'
import { useHeld } from '../parts/slots.tsx'
import { Text } from '../parts/text.tsx'

const KINDS: Record<GrantRow['kind'], string> = { allow: 'Always allowed', 'read-only': 'Only reads' }

export function Grants(): VNode {
  const { data: grants, error } = useResource<GrantRow[]>('grants')
  const [held] = useHeld(grants, ({ id }) => id)
  const { button, refusal = error?.message } = useActions('')
  return (
    <main>
      <div class="sheet narrow">
        {held.length > 0 && (
          <>
            <header class="heading">
              <h1>Grants</h1>
              <p class="dim">These tools do not ask, unless a rule says so. Revoke a grant, and its tool asks again.</p>
            </header>
            <ol class="panel records grants">
              {held.map(({ item: { id, tool, kind, user, by, createdAt }, isGone }) => (
                <li key={id} tabIndex={-1}>
                  <code class="name">
                    <Text>{tool}</Text>
                  </code>
                  <span class="dim">
                    <Text>{`${KINDS[kind]}${user ? ` for ${user}` : ''} · by ${by} · ${formatTime(Date.parse(createdAt))}`}</Text>
                  </span>
                  {isGone ? (
                    <span class="revoked">Revoked</span>
                  ) : (
                    button('Revoke', `grants/${encodeURIComponent(id)}/revoke`, {}, { 'aria-label': `Revoke ${tool}` })
                  )}
                </li>
              ))}
            </ol>
          </>
        )}
        {refusal && <Problem>{refusal}</Problem>}
        {grants?.length === 0 && (
          <Empty title="No grants">
            When you always allow a tool, or say that it only reads, that answer shows here and can be revoked.
          </Empty>
        )}
      </div>
    </main>
  )
}
