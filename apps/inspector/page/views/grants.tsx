import type { VNode } from 'preact'
import type { GrantRow } from '../../src/views.ts'
import { useResource } from '../lib/client.ts'
import { formatTime } from '../lib/format.ts'
import { useActions } from '../parts/actions.tsx'
import { Empty, Problem } from '../parts/basics.tsx'
import { Text } from '../parts/text.tsx'

const KINDS: Record<GrantRow['kind'], string> = { allow: 'Always allowed', 'read-only': 'Only reads' }

export function Grants(): VNode {
  const { data: grants, error } = useResource<GrantRow[]>('grants')
  const { button, refusal = error?.message } = useActions(grants?.map(({ id }) => id).join() ?? '')
  return (
    <main>
      {grants?.length === 0 ? (
        <Empty title="No grants">
          When you always allow a tool, or say that it only reads, that answer shows here and can be revoked.
        </Empty>
      ) : (
        <div class="sheet narrow">
          <header class="heading">
            <h1>Grants</h1>
            <p class="dim">These tools do not ask, unless a rule says so. Revoke a grant, and its tool asks again.</p>
          </header>
          {refusal && <Problem>{refusal}</Problem>}
          <ol class="panel records">
            {grants?.map(({ id, tool, kind, by, createdAt }) => (
              <li key={id}>
                <code class="name">
                  <Text>{tool}</Text>
                </code>
                <span class="dim">
                  <Text>{`${KINDS[kind]} · by ${by} · ${formatTime(Date.parse(createdAt))}`}</Text>
                </span>
                {button('Revoke', `grants/${encodeURIComponent(id)}/revoke`, {}, { 'aria-label': `Revoke ${tool}` })}
              </li>
            ))}
          </ol>
        </div>
      )}
    </main>
  )
}
