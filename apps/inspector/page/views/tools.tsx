import type { VNode } from 'preact'
import { useState } from 'preact/hooks'
import type { Source, ToolList, ToolRow } from '../../src/views.ts'
import { useResource } from '../lib/client.ts'
import { plural } from '../lib/format.ts'
import { useParam } from '../lib/route.ts'
import { useActions } from '../parts/actions.tsx'
import { Command, Empty, Problem, Search, Select, Status } from '../parts/basics.tsx'
import { Block, Text } from '../parts/text.tsx'

const MEANINGS: Record<ToolRow['ruling'], string> = {
  allow: 'It runs without asking.',
  ask: 'A call needs a person’s approval, unless a rule about its arguments decides.',
  deny: 'It never runs, and no model is shown it.',
  hidden: 'This preset hides it, so no model is shown it and no program can call it.',
}
const PROPOSALS = {
  read: 'Review proposes that it only reads',
  unsure: 'Review is unsure',
  write: 'It looks like a write',
}

export function Tools(): VNode {
  const [preset] = useParam('preset')
  const presets = useResource<string[]>('presets', () => true).data ?? []
  return (
    <main>
      <div class="sheet narrow">
        <header class="heading">
          <h1>Tools</h1>
          <p class="dim">Where each tool comes from, and what the policy says of it.</p>
        </header>
        <div class="filters">
          <Search label="Search tools" name="search" />
          {presets.length > 0 && (
            <Select
              label="Preset"
              name="preset"
              options={[['', 'No preset'], ...presets.map((it) => [it, it] as const)]}
            />
          )}
        </div>
        <Sources key={preset} preset={preset} />
      </div>
    </main>
  )
}

function Sources({ preset }: { preset: string }): VNode {
  const words = useParam('search')[0].toLowerCase().split(/\s+/)
  const { data, error } = useResource<ToolList>(preset ? `tools?${new URLSearchParams({ preset })}` : 'tools')
  if (error) return <Problem>{error.message}</Problem>
  if (!data) return <p class="nothing">Waiting for servers…</p>
  if (!data.sources.length) {
    return (
      <Empty title="There are no tools">
        This sets up the MCP servers that you already use.
        <Command>sluice init</Command>
      </Empty>
    )
  }

  const matches = data.tools.filter((tool) => {
    const text = `${tool.name} ${tool.description} ${tool.ruling} ${hintOf(tool)}`.toLowerCase()
    return words.every((word) => text.includes(word))
  })
  const bySource = Map.groupBy(matches, ({ source }) => source)
  // The tool that is looked for may be one of a source that is down.
  const down = data.sources.filter(({ status }) => status !== 'ready')
  const up = data.sources.filter((source) => !down.includes(source) && (bySource.has(source.name) || !words.join('')))
  return (
    <>
      {[...down, ...up].map((source) => (
        <SourcePanel
          key={source.name}
          source={source}
          tools={bySource.get(source.name) ?? []}
          language={data.language}
        />
      ))}
      {!matches.length && words.join('') && (
        <Empty title="No tool matches">The search looks at names, descriptions and rulings.</Empty>
      )}
    </>
  )
}

function SourcePanel({ source, tools, language }: { source: Source; tools: ToolRow[]; language: string }): VNode {
  const { name, kind, status, problem } = source
  const title = name || 'Other tools'
  return (
    <section class="panel source-of-tools" aria-label={title}>
      <header>
        <h2>
          <Text>{title}</Text>
        </h2>
        <span class="dim">{[kind, plural(tools.length, 'tool')].filter(Boolean).join(' · ')}</span>
        {status !== 'ready' && <Status of={status} />}
      </header>
      {problem && <Block text={problem} />}
      <div class="tools">
        {tools.map((tool) => (
          <Tool key={tool.name} tool={tool} language={language} />
        ))}
      </div>
    </section>
  )
}

function Tool({ tool, language }: { tool: ToolRow; language: string }): VNode {
  const [isOpen, setOpen] = useState(false)
  const { name, description, readOnly, ruling, isGranted, signature } = tool
  return (
    <details onToggle={(event) => setOpen(event.currentTarget.open)} tabIndex={-1}>
      <summary class="line">
        <code class="name">
          <Text>{name}</Text>
        </code>
        <span class="summary">
          <Text>{description.slice(0, 200)}</Text>
        </span>
        {hintOf(tool) && <span class="hint">{hintOf(tool)}</span>}
        <span class="dim">{readOnly ? 'read' : 'write'}</span>
        <Status of={ruling} />
      </summary>
      {isOpen && (
        <div class="about">
          <strong>{isGranted ? 'A grant lets it run without asking.' : MEANINGS[ruling]}</strong>
          <p>
            <Text>{description}</Text>
          </p>
          <Block text={signature} language={language} />
          {tool.review && <Review name={name} {...tool.review} />}
        </div>
      )}
    </details>
  )
}

function Review({ name, proposal, reason, stamp }: { name: string } & NonNullable<ToolRow['review']>): VNode {
  const { button, refusal } = useActions(stamp)
  return (
    <>
      <p class="spread">
        <Text>{`${PROPOSALS[proposal]}: ${reason}.`}</Text>
        {proposal !== 'write' && button('This tool only reads', 'tools/mark', { tool: name, stamp })}
      </p>
      {refusal && <Problem>{refusal}</Problem>}
    </>
  )
}

function hintOf({ review, isGranted }: ToolRow): string {
  return review?.proposal === 'read' ? 'looks like a read' : isGranted ? 'granted' : ''
}
