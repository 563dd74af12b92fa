import type { VNode } from 'preact'
import type { AnswerRow } from '../../src/views.ts'
import { formatTime } from '../lib/format.ts'
import { Panel } from './basics.tsx'
import { Text } from './text.tsx'

const DECISIONS = { approve: 'Approved', deny: 'Denied', retry: 'Sent again', skip: 'Skipped', fail: 'Failed' }
const REACHES = { run: ' for this run', always: ' from now on', 'read-only': ' as read-only' }

/** Who answered what, through what and when. */
export function Answers({ answers }: { answers: AnswerRow[] }): VNode {
  return (
    <Panel title="Answers">
      <ol class="records">
        {answers.map(({ decision, for: reach, stop, tools, reason, by, via, at }) => {
          const counts = [...Map.groupBy(tools, String)].map(([name, { length }]) =>
            length > 1 ? `${length} × ${name}` : name,
          )
          const origin = [by && `by ${by}`, via && `through ${via}`, formatTime(Date.parse(at))]
          return (
            <li>
              <strong>
                {DECISIONS[decision] + (reach ? REACHES[reach] : '') + (stop ? ', and stopped the run' : '')}
              </strong>
              <code>
                <Text>{counts.join(', ')}</Text>
              </code>
              <span class="dim">
                <Text>{origin.filter(Boolean).join(' · ')}</Text>
              </span>
              {reason && (
                <p>
                  <Text>{`Reason: ${reason}`}</Text>
                </p>
              )}
            </li>
          )
        })}
      </ol>
    </Panel>
  )
}
