import type { VNode } from 'preact'
import type { SessionView } from '../../src/views.ts'
import { sessionPath, useResource } from '../lib/client.ts'
import { linkTo, linkToList } from '../lib/route.ts'
import { Answers } from '../parts/answers.tsx'
import { Empty, Origin, Problem, Status, Title } from '../parts/basics.tsx'
import { Requests } from '../parts/requests.tsx'
import { Text } from '../parts/text.tsx'
import { ProgramView } from './program.tsx'
import { Transcript } from './transcript.tsx'

/** A run, a conversation, or one program of a conversation. */
export function Session({ id, program: picked }: { id: string; program: number | undefined }): VNode | null {
  const { data, error } = useResource<SessionView>(sessionPath(id), ({ row }) => row.status === 'ok')
  const toList = (
    <a class="back to-list" href={linkToList()}>
      ← All runs
    </a>
  )
  if (!data)
    return error ? (
      <Empty title="This run cannot be shown">
        {error.message} {toList}
      </Empty>
    ) : null

  const { row, programs, language, answers, waiting, isWhole, version } = data
  const index = row.isChat ? picked : 0
  const program = index === undefined ? undefined : programs[index]
  const inChat = row.isChat ? program : undefined
  return (
    <div class="sheet" tabIndex={-1}>
      <header class="heading">
        {inChat ? (
          <a class="back" href={linkTo(id)}>
            ← <Title of={row} />
          </a>
        ) : (
          toList
        )}
        <h1>{inChat ? <Text>{inChat.description || 'A program'}</Text> : <Title of={row} />}</h1>
        <Status of={(inChat ?? row).status} />
        <p class="dim">
          <Origin of={row} /> ·{' '}
          <code>
            <Text>{id}</Text>
          </code>
        </p>
      </header>
      {waiting && <Requests waiting={waiting} />}
      {error && <Problem>{error.message}</Problem>}
      {answers.length > 0 && !inChat && <Answers session={data} />}
      {!isWhole && <p class="dim">This is another user’s run, so you see only what you are asked to approve.</p>}
      {isWhole && !program && <Transcript session={data} />}
      {program && (row.isChat || program.code || program.end?.error) && (
        <ProgramView
          key={index}
          program={program}
          language={language}
          version={version}
          path={`${sessionPath(id)}/programs/${index}`}
        />
      )}
    </div>
  )
}
