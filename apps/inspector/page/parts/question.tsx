import type { ComponentChildren, VNode } from 'preact'
import { useState } from 'preact/hooks'
import type { Answer, Choice, Group, Question } from '../../src/views.ts'
import { formatNumber, plural } from '../lib/format.ts'
import type { ButtonAttributes } from './actions.tsx'
import { Block, Text } from './text.tsx'

const MAX_REASON_CHARS = 2000
const EITHER = new Intl.ListFormat('en', { type: 'disjunction' })

export type Answering = (label: string, answer: Answer, attributes?: ButtonAttributes) => VNode

/** One question, with every call that its answer covers. `children` stand in for the choices once it is answered. */
export function QuestionCard(props: { question: Question; button: Answering; children: ComponentChildren }): VNode {
  const { question, button } = props
  const { kind, groups, requestIds, choices, approvers } = question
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
  const further = choices.filter(({ answer }) => answer.for)
  const notes = [
    reasons.size === 1 && why([...reasons].join()),
    approvers && `Who must answer: a member of ${EITHER.format(approvers)}, other than the one who asked.`,
    kind === 'in-doubt' &&
      choices.length > 0 &&
      'Check first whether it did. Going on without it gives the program null.',
  ]

  return (
    <Card
      heading={headingOf(question, count)}
      summary={count > 1 ? summarize(groups) : undefined}
      notes={notes.filter((note) => typeof note === 'string')}
      footer={
        choices.length
          ? [
              choices.filter((choice) => !further.includes(choice)).map(offer),
              choices.some(({ answer }) => answer.decision === 'deny') && (
                <input
                  aria-label="Reason for a denial"
                  placeholder="Why not? The model hears it"
                  maxLength={MAX_REASON_CHARS}
                  value={reason}
                  onInput={(event) => setReason(event.currentTarget.value)}
                />
              ),
            ]
          : props.children
      }
      further={further.map(offer)}
    >
      {groups.map((group) => (
        <CallGroup
          group={group}
          isNumbered={count > 1}
          showsReason={reasons.size > 1}
          aside={({ id, number, decision }) =>
            decision
              ? kind !== 'plan' && count > 1 && <span class="dim">Answered: {decision}</span>
              : requestIds.length > 1 && choices.length > 0 && alone(id, number)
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
  notes: string[]
  footer: ComponentChildren
  /** The choices that are seldom wanted, and so do not follow the reader down a long question. */
  further?: VNode[]
  children: ComponentChildren
}

export function Card({ heading, summary, notes, footer, further = [], children }: CardProps): VNode {
  return (
    <section class="request" aria-label={heading}>
      <header>
        <h3>{heading}</h3>
        {summary && <Text>{summary}</Text>}
        {notes.map((note) => (
          <p>
            <Text>{note}</Text>
          </p>
        ))}
      </header>
      <div class="body">
        {children}
        {footer && <footer>{footer}</footer>}
      </div>
      {further.length > 0 && <footer class="further">{further}</footer>}
    </section>
  )
}

function headingOf({ kind, groups, requestIds, choices }: Question, count: number): string {
  const decisions = new Set(groups.flatMap(({ calls }) => calls.map(({ decision }) => decision)))
  if (!requestIds.length) return `Answered: ${[...decisions].join(', ')}`
  if (kind === 'plan') return `A plan of ${plural(count, 'write')}`
  if (kind === 'in-doubt') return 'This write may have happened'
  return choices.length ? 'Needs your approval' : 'Waits for an approver'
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
