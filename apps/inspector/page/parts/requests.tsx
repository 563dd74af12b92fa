import type { VNode } from 'preact'
import type { Waiting } from '../../src/views.ts'
import { sessionPath } from '../lib/client.ts'
import { linkTo } from '../lib/route.ts'
import { useActions } from './actions.tsx'
import { Command, Problem } from './basics.tsx'
import { type Answering, Card, QuestionCard } from './question.tsx'
import { Slot } from './slots.tsx'
import { Text, Value } from './text.tsx'

/** Changes whenever what a run waits for takes another shape on the screen. */
export function shapeOf({ run, requests, problem }: Waiting): string {
  return `${run.id} ${problem} ${requests.map(({ id, decision }) => `${id} ${decision}`)}`
}

/** All that a run waits for. In the inbox, `place` changes whenever it may have moved on the screen. */
export function Requests({ waiting, place }: { waiting: Waiting; place?: string }): VNode {
  const { run, questions, doubts, otherFolder, problem, conversation, mayResume } = waiting
  const { button, refusal: failure = problem } = useActions(`${place} ${shapeOf(waiting)}`)
  const path = sessionPath(run.id)
  const answering: Answering = (label, answer, attributes) => button(label, `${path}/answer`, answer, attributes)
  const goOn = conversation ? (
    <Continue id={conversation} />
  ) : (
    mayResume && button('Resume', `${path}/resume`, {}, { class: 'primary' })
  )
  const isAnswered = questions.every(({ requestIds }) => !requestIds.length)
  return (
    <div class="requests">
      {otherFolder && !conversation && (
        <p class="notice" data-tone="warn">
          This run began in <Text>{otherFolder}</Text>. From here it goes on with this inspector’s config and servers.
        </p>
      )}
      {questions.map((question) => (
        <Slot key={question.groups[0]?.calls[0]?.id}>
          <QuestionCard question={question} button={answering}>
            {isAnswered && goOn}
          </QuestionCard>
        </Slot>
      ))}
      {!questions.length && (
        <Card
          heading={doubts.length ? 'Stopped with a write in doubt' : 'Stopped before its end'}
          notes={['Resuming repeats no finished write, and asks about any in doubt unless its tool is idempotent.']}
          footer={[goOn, place !== undefined && !doubts.length && button('Dismiss', `${path}/dismiss`, {})]}
        >
          {doubts.map((write) => (
            <div class="group">
              <p>
                <code class="name">
                  <Text>{write.name}</Text>
                </code>
              </p>
              <div class="call">
                <Value text={write.arguments} isWhole />
              </div>
            </div>
          ))}
        </Card>
      )}
      {failure && <Problem>{failure}</Problem>}
    </div>
  )
}

/** An agent's run goes on only in its own process, where its turn's rules are. */
function Continue({ id }: { id: string }): VNode {
  const word = /^[\w./:-]+$/.test(id) ? id : `'${id.replaceAll("'", "'\\''")}'`
  return (
    <span>
      It goes on with{' '}
      <a class="link" href={linkTo(id)}>
        its conversation
      </a>
      :<Command>{`sluice agent --session ${word} "Go on"`}</Command>
    </span>
  )
}
