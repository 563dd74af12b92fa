import type { ComponentChildren, VNode } from 'preact'
import { useEffect, useLayoutEffect, useState } from 'preact/hooks'
import type { Decision, Request, Waiting, Write } from '../../src/views.ts'
import { post, sessionPath } from '../lib/client.ts'
import { plural } from '../lib/format.ts'
import { Problem } from './basics.tsx'
import { Block, Text } from './text.tsx'

/** A click that was meant for what stood here a moment ago must not answer this. */
const ARMING_MS = 600
const MAX_HIGHLIGHTED_WRITES = 200

const CHOICES: Record<Request['kind'], Partial<Record<Decision, string>>> = {
  approval: { approve: 'Approve', deny: 'Deny' },
  plan: { approve: 'Approve the plan', deny: 'Deny' },
  'in-doubt': { retry: 'Send it again', skip: 'Skip it', fail: 'Fail the call' },
}

function headingOf({ kind, writes }: Request): string {
  if (kind === 'plan') return `A plan of ${plural(writes.length, 'write')}`
  return kind === 'approval' ? 'Needs your approval' : 'This write may have happened'
}

/** All that a run waits for. `place` changes whenever it may have moved on the screen. */
export function Requests({ waiting, place = '' }: { waiting: Waiting; place?: string }): VNode {
  const { run, requests, doubts, otherFolder, problem } = waiting
  const [isArmed, setArmed] = useState(false)
  const [isSending, setSending] = useState(false)
  const [refusal, setRefusal] = useState<string>()
  const shown = `${place} ${requests.map(({ id, decision }) => `${id} ${decision}`)}`
  useLayoutEffect(() => setArmed(false), [shown])
  useEffect(() => {
    const timer = setTimeout(() => setArmed(true), ARMING_MS)
    return () => clearTimeout(timer)
  }, [shown])

  function button(label: string, isPrimary: boolean, action: 'answer' | 'resume', body?: object): VNode {
    const isReady = isArmed && !isSending
    const send = (): void => {
      if (!isReady) return
      setSending(true)
      setRefusal(undefined)
      post(`${sessionPath(run.id)}/${action}`, body)
        .catch((error: Error) => setRefusal(error.message))
        .finally(() => setSending(false))
    }
    return (
      <button type="button" class={isPrimary ? 'primary' : undefined} aria-disabled={!isReady} onClick={send}>
        {label}
      </button>
    )
  }

  const resume = button('Resume', true, 'resume')
  const failure = refusal ?? problem
  return (
    <div class="requests">
      {failure && <Problem>{failure}</Problem>}
      {otherFolder && (
        <p class="notice" data-tone="warn">
          This run began in <Text>{otherFolder}</Text>. From here it goes on with this inspector’s config and servers.
        </p>
      )}
      {requests.map((request) => (
        <Card key={request.id} heading={headingOf(request)} reason={request.reason} writes={request.writes}>
          {request.decision
            ? [requests.every(({ decision }) => decision) && resume, <span>Answered: {request.decision}</span>]
            : Object.entries(CHOICES[request.kind]).map(([decision, label]) =>
                button(label, decision === 'approve', 'answer', { requestId: request.id, decision }),
              )}
          {request.kind === 'in-doubt' && !request.decision && (
            <span>Check first. Skipping gives the program null, and failing gives it an error.</span>
          )}
        </Card>
      ))}
      {!requests.length && (
        <Card
          heading={doubts.length ? 'Stopped with a write in doubt' : 'Stopped before its end'}
          reason="Resuming repeats no finished write, and asks about any in doubt unless its tool is idempotent."
          writes={doubts}
        >
          {resume}
        </Card>
      )}
    </div>
  )
}

function Card(props: { heading: string; reason: string; writes: Write[]; children: ComponentChildren }): VNode {
  const language = props.writes.length > MAX_HIGHLIGHTED_WRITES ? undefined : 'json'
  return (
    <section class="request" aria-label={props.heading}>
      <header>
        <h3>{props.heading}</h3>
        <Text>{props.reason}</Text>
      </header>
      {props.writes.map((write) => (
        <div class="write">
          <code class="name">
            <Text>{write.name}</Text>
          </code>
          <Block text={write.arguments} language={language} isWhole />
        </div>
      ))}
      <footer>{props.children}</footer>
    </section>
  )
}
