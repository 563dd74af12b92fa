import type { VNode } from 'preact'
import type { Outcome, SessionView } from '../../src/views.ts'
import { formatTime, tally, times } from '../lib/format.ts'
import { linkTo } from '../lib/route.ts'
import { Panel, Status } from './basics.tsx'
import { Text } from './text.tsx'

const DECISIONS = { approve: 'Approved', deny: 'Denied', retry: 'Sent again', skip: 'Skipped', fail: 'Failed' }
const REACHES = { run: ' for this run', always: ' from now on', 'read-only': ' as read-only' }

const FATES: Record<Outcome['status'], string> = {
  ok: 'ran',
  failed: 'failed',
  denied: 'did not run',
  'in-doubt': 'was sent, and has no result',
  running: 'is running',
  waiting: 'has not run yet',
  planned: 'has not run yet',
  stopped: 'did not run',
}

/** What came of the calls that were answered. An approval is no promise that a call works. */
export function Outcomes({ session: { row, outcomes, isWhole } }: { session: SessionView }): VNode {
  return (
    <ol class="records" aria-label="Outcomes">
      {outcomes.map(({ name, status, count, number, error }) => (
        <li>
          <Status of={status} />
          <span class="fate">
            <code>
              <Text>{times(count, name)}</Text>
            </code>{' '}
            {FATES[status]}
          </span>
          {isWhole && (
            <a class="link" href={linkTo(row.id, { call: String(number) })}>
              Call {number}
            </a>
          )}
          {error && (
            <p class="error">
              <Text>{error}</Text>
            </p>
          )}
        </li>
      ))}
    </ol>
  )
}

/** Who answered what, through what and when, and what came of it. */
export function Answers({ session }: { session: SessionView }): VNode {
  return (
    <Panel title="Answers">
      <ol class="records">
        {session.answers.map(({ decision, for: reach, stop, tools, reason, by, via, admin, time }) => {
          const origin = [
            by && `by ${by}${admin ? ', as an admin' : ''}`,
            via && `through ${via}`,
            formatTime(Date.parse(time)),
          ]
          return (
            <li>
              <strong>
                {DECISIONS[decision] + (reach ? REACHES[reach] : '') + (stop ? ', and stopped the run' : '')}
              </strong>
              <code>
                <Text>{tally(tools)}</Text>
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
      <Outcomes session={session} />
    </Panel>
  )
}
