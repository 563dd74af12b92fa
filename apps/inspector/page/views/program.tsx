import type { VNode } from 'preact'
import { useMemo } from 'preact/hooks'
import type { Program } from '../../src/views.ts'
import { formatBytes, formatDuration, formatNumber, plural, tally } from '../lib/format.ts'
import { setParams } from '../lib/route.ts'
import { Panel } from '../parts/basics.tsx'
import { Calls } from '../parts/calls.tsx'
import { Block, Source, Text, Value } from '../parts/text.tsx'

interface ProgramProps {
  program: Program
  language: string
  path: string
  version: number
}

export function ProgramView({ program, language, path, version }: ProgramProps): VNode {
  const { code, calls, end, status } = program
  // A pause ends the attempt, which is no failure of the program.
  const error = status === 'paused' ? undefined : end?.error
  const logs = useMemo(() => end?.logs.join('\n'), [end])
  return (
    <>
      <Figures program={program} />
      {(status === 'failed' || status === 'interrupted') && <FinishedWrites program={program} />}
      <Panel title="Program">
        <Source code={code} language={language} failure={error} />
      </Panel>
      <Calls calls={calls} path={path} version={version} />
      <div class="outputs">
        {error && (
          <Panel title="Error" aside={<span class="dim">{error.kind}</span>}>
            <Block text={error.message} />
          </Panel>
        )}
        {end?.value !== undefined && (
          <Panel title="Result">
            <Value text={end.value} />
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

/** What a program that did not reach its end has changed all the same. */
function FinishedWrites({ program }: { program: Program }): VNode | null {
  const names = program.calls.flatMap(({ kind, status, name }) => (kind === 'write' && status === 'ok' ? name : []))
  if (!names.length) return null
  function show(): void {
    setParams({ show: 'finished-writes', filter: '' })
    document.querySelector('[aria-label=Calls]')?.scrollIntoView({ block: 'nearest' })
  }
  return (
    <p class="notice spread" data-tone="warn">
      <Text>{`Before it stopped, it finished ${plural(names.length, 'write')}: ${tally(names)}.`}</Text>
      <button type="button" onClick={show}>
        Show the writes
      </button>
    </p>
  )
}

function Figures({ program: { calls, toolBytes, workedMs, end } }: { program: Program }): VNode {
  const kept = end && Math.max(0, toolBytes - end.modelBytes)
  // Rounded down, so that it never says that all was kept.
  const share = kept ? ` (${Math.floor((1000 * kept) / toolBytes) / 10}%)` : ''
  const figures = {
    Calls: formatNumber(calls.length),
    Time: end && formatDuration(workedMs),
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
