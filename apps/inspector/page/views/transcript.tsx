import type { VNode } from 'preact'
import type { Program, SessionView, TranscriptEntry } from '../../src/views.ts'
import { plural } from '../lib/format.ts'
import { linkTo } from '../lib/route.ts'
import { Empty, Status } from '../parts/basics.tsx'
import { Block, Images, Text, Value } from '../parts/text.tsx'

export function Transcript({ session }: { session: SessionView }): VNode {
  if (!session.transcript.length) return <Empty title="Nothing is recorded yet" />
  return (
    <ol class="transcript">
      {session.transcript.map((entry) => (
        <li>
          <Entry entry={entry} session={session} />
        </li>
      ))}
    </ol>
  )
}

function Entry({ entry, session }: { entry: TranscriptEntry; session: SessionView }): VNode {
  if (entry.kind === 'message') {
    return (
      <div class="message">
        <h3>
          <Text>{entry.author}</Text>
        </h3>
        <Block text={entry.text} />
        <Images urls={entry.images} />
      </div>
    )
  }
  if (entry.kind === 'program') {
    const { description, calls, status } = session.programs[entry.index] as Program
    return (
      <a class="panel line" href={linkTo(session.row.id, { program: entry.index })}>
        <code class="name">run_code</code>
        <span class="summary">
          <Text>{description}</Text> · {plural(calls.length, 'call')}
        </span>
        <Status of={status} />
      </a>
    )
  }
  return (
    <details class="panel">
      <summary class="line">
        <code class="name">
          <Text>{entry.name}</Text>
        </code>
        <span class="summary">A direct call</span>
        <Status of={entry.status} />
      </summary>
      <Value text={entry.arguments} />
      {entry.result && <Block text={entry.result} />}
      <Images urls={entry.images} />
    </details>
  )
}
