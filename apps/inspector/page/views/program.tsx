import type { VNode } from 'preact'
import { useMemo } from 'preact/hooks'
import type { Program } from '../../src/views.ts'
import { formatBytes, formatDuration, formatNumber } from '../lib/format.ts'
import { Panel } from '../parts/basics.tsx'
import { Calls } from '../parts/calls.tsx'
import { Block, Source } from '../parts/text.tsx'

export function ProgramView({ program, language, path }: { program: Program; language: string; path: string }): VNode {
  const { code, calls, end, status } = program
  // A pause ends the attempt, which is no failure of the program.
  const error = status === 'paused' ? undefined : end?.error
  const logs = useMemo(() => end?.logs.join('\n'), [end])
  return (
    <>
      <Figures program={program} />
      <Panel title="Program">
        <Source code={code} language={language} failure={error} />
      </Panel>
      <Calls calls={calls} path={path} />
      <div class="outputs">
        {error && (
          <Panel title="Error" aside={<span class="dim">{error.kind}</span>}>
            <Block text={error.message} />
          </Panel>
        )}
        {end?.value !== undefined && (
          <Panel title="Result">
            <Block text={end.value} language="json" />
          </Panel>
        )}
        {logs && (
          <Panel title="Logs">
            <Block text={logs} />
          </Panel>
        )}
      </div>
      {end && (
        <Panel title="Text for the model" aside={<span class="dim">{formatBytes(end.modelBytes)}</span>}>
          <Block text={end.modelText} />
        </Panel>
      )}
    </>
  )
}

function Figures({ program: { calls, toolBytes, startedAt, end } }: { program: Program }): VNode {
  const kept = end && Math.max(0, toolBytes - end.modelBytes)
  // Rounded down, so that it never says that all was kept.
  const share = kept ? ` (${Math.floor((1000 * kept) / toolBytes) / 10}%)` : ''
  const figures = {
    Calls: formatNumber(calls.length),
    Time: end && formatDuration(end.time - startedAt),
    'From tools': formatBytes(toolBytes),
    'To the model': end && formatBytes(end.modelBytes),
    'Kept from the model': kept === undefined ? undefined : formatBytes(kept) + share,
  }
  return (
    <dl class="figures">
      {Object.entries(figures).map(([name, value]) => (
        <div>
          <dt>{name}</dt>
          <dd>{value ?? '…'}</dd>
        </div>
      ))}
    </dl>
  )
}
