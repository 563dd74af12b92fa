import type { ComponentChildren, VNode } from 'preact'
import { useState } from 'preact/hooks'
import type { Answer, Choice, Group, Question } from '../../src/views.ts'
import { formatNumber, plural } from '../lib/format.ts'
import type { ButtonAttributes } from './actions.tsx'
import { Block, Text } from './text.tsx'

const MAX_REASON_CHARS = 2000

export type Answering = (label: string, answer: Answer, attributes?: ButtonAttributes) => VNode

/** One question, with every call that its answer covers. `children` stand in for the choices once it is answered. */
export function QuestionCard(props: { question: Question; button: Answering; children: ComponentChildren }): VNode {
  const { question, button } = props
  const { kind, groups, requestIds, choices } = question
  const [reason, setReason] = useState('')
  const count = groups.reduce((sum, { calls }) => sum + calls.length, 0)
  const reasons = new Set(groups.map((group) => group.reason))
  const withReason = (answer: Answer): Answer =>
    answer.decision === 'deny' && reason.trim() ? { ...answer, reason } : answer
  const offer = (choice: Choice): VNode =>
    button(labelOf(choice, question), withReason({ ...choice.answer, requestId: requestIds }), {
      class: choice.name === 'once' ? 'primary' : undefined,
    })
  const alone = (requestId: string, number: number): VNode[] =>
    (['approve', 'deny'] as const).map((decision) => {
      const label = decision === 'approve' ? 'Approve' : 'Deny'
      return button(label, withReason({ decision, requestId }), { 'aria-label': `${label} only call ${number}` })
    })
  const denials = choices.filter(({ answer }) => answer.decision === 'deny')

  return (
    <Card
      heading={headingOf(question, count)}
      summary={count > 1 ? summarize(groups) : undefined}
      note={reasons.size === 1 ? why([...reasons].join()) : undefined}
      footer={
        choices.length
          ? [
              <div>{choices.filter((choice) => !denials.includes(choice)).map(offer)}</div>,
              denials.length > 0 && (
                <div>
                  {denials.map(offer)}
                  <input
                    aria-label="Reason for a denial"
                    placeholder="Why not? The model hears it"
                    maxLength={MAX_REASON_CHARS}
                    value={reason}
                    onInput={(event) => setReason(event.currentTarget.value)}
                  />
                </div>
              ),
              kind === 'in-doubt' && (
                <span>Check first whether it did. Going on without it gives the program null.</span>
              ),
            ]
          : props.children
      }
    >
      {groups.map((group) => (
        <CallGroup
          group={group}
          isNumbered={count > 1}
          showsReason={reasons.size > 1}
          aside={({ id, number, decision }) =>
            decision
              ? kind !== 'plan' && count > 1 && <span class="dim">Answered: {decision}</span>
              : requestIds.length > 1 && alone(id, number)
          }
        />
      ))}
    </Card>
  )
}

interface GroupProps {
  group: Group
  isNumbered: boolean
  showsReason: boolean
  aside(call: Group['calls'][number]): ComponentChildren
}

function CallGroup({ group: { name, reason, shared, calls }, isNumbered, showsReason, aside }: GroupProps): VNode {
  return (
    <div class="group">
      <p>
        <code class="name">
          <Text>{name}</Text>
        </code>{' '}
        <span class="dim">
          {calls.length > 1 && `${plural(calls.length, 'call')}${showsReason ? '. ' : ''}`}
          {showsReason && <Text>{why(reason)}</Text>}
        </span>
      </p>
      {shared && (
        <div class="call">
          <span class="number">All</span>
          <Block text={shared} isWhole />
        </div>
      )}
      {calls.map((call) => (
        <div class="call" key={call.number}>
          {isNumbered && <span class="number">{call.number}.</span>}
          <Block text={call.arguments || (shared ? '(nothing more)' : '(no arguments)')} isWhole />
          <span class="alone">{aside(call)}</span>
        </div>
      ))}
    </div>
  )
}

interface CardProps {
  heading: string
  summary?: string | undefined
  note?: string | undefined
  footer: ComponentChildren
  children: ComponentChildren
}

export function Card({ heading, summary, note, footer, children }: CardProps): VNode {
  return (
    <section class="request" aria-label={heading}>
      <header>
        <h3>{heading}</h3>
        {summary && <Text>{summary}</Text>}
        {note && (
          <p>
            <Text>{note}</Text>
          </p>
        )}
      </header>
      <div class="body">
        {children}
        <footer>{footer}</footer>
      </div>
    </section>
  )
}

function headingOf({ kind, groups, choices }: Question, count: number): string {
  const decisions = new Set(groups.flatMap(({ calls }) => calls.map(({ decision }) => decision)))
  if (!choices.length) return `Answered: ${[...decisions].join(', ')}`
  if (kind === 'plan') return `A plan of ${plural(count, 'write')}`
  return kind === 'approval' ? 'Needs your approval' : 'This write may have happened'
}

function labelOf({ name, label }: Choice, { kind, requestIds }: Question): string {
  if (name !== 'once') return label
  if (kind === 'plan') return 'Approve the plan'
  return requestIds.length > 1 ? `Approve these ${formatNumber(requestIds.length)}` : 'Approve'
}

function summarize(groups: Group[]): string {
  return groups.map(({ name, calls }) => `${formatNumber(calls.length)} × ${name}`).join(', ')
}

function why(reason: string): string {
  return `Why it asks: ${reason.replace(/\.$/, '')}.`
}
