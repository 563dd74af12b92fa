import type { VNode } from 'preact'
import { useState } from 'preact/hooks'
import type { ToolList, ToolRow } from '../../src/views.ts'
import { useResource } from '../lib/client.ts'
import { plural } from '../lib/format.ts'
import { Empty, Problem, Search, Status } from '../parts/basics.tsx'
import { Block, Text } from '../parts/text.tsx'

const MEANINGS: Record<ToolRow['ruling'], string> = {
  allow: 'It runs without asking.',
  ask: 'Each call needs a person’s approval.',
  deny: 'It never runs, and no model is shown it.',
}

export function Tools(): VNode {
  const [search, setSearch] = useState('')
  const [preset, setPreset] = useState('')
  const presets = useResource<string[]>('presets', () => true).data ?? []
  const { data, error } = useResource<ToolList>(preset ? `tools?${new URLSearchParams({ preset })}` : 'tools')
  const words = search.toLowerCase().split(/\s+/)
  const shown = data?.tools.filter(({ name, description, ruling }) => {
    const text = `${name} ${description} ${ruling}`.toLowerCase()
    return words.every((word) => text.includes(word))
  })

  return (
    <main>
      <div class="sheet narrow">
        <header class="heading">
          <h1>Tools</h1>
          <p class="dim">
            {data ? `${plural(data.tools.length, 'tool')}, and what policy says of each.` : 'Waiting for servers…'}
          </p>
        </header>
        <div class="filters">
          <Search label="Search tools" onSearch={setSearch} />
          {presets.length > 0 && (
            <select aria-label="Preset" onChange={(event) => setPreset(event.currentTarget.value)}>
              <option value="">No preset</option>
              {presets.map((name) => (
                <option>{name}</option>
              ))}
            </select>
          )}
        </div>
        {error ? (
          <Problem>{error.message}</Problem>
        ) : data?.tools.length === 0 ? (
          <Empty title="There are no tools">
            Add <code>mcpServers</code> to <code>sluice.yml</code>, and start <code>sluice ui</code> again.
          </Empty>
        ) : shown?.length === 0 ? (
          <Empty title="No tool matches">The search looks at names, descriptions and rulings.</Empty>
        ) : (
          data && (
            <div class="panel tools">
              {shown?.map((tool) => (
                <Tool key={tool.name} tool={tool} language={data.language} />
              ))}
            </div>
          )
        )}
      </div>
    </main>
  )
}

function Tool({ tool, language }: { tool: ToolRow; language: string }): VNode {
  const [isOpen, setOpen] = useState(false)
  const { name, description, readOnly, ruling, signature } = tool
  return (
    <details onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary class="line">
        <code class="name">
          <Text>{name}</Text>
        </code>
        <span class="summary">
          <Text>{description.slice(0, 200)}</Text>
        </span>
        <span class="dim">{readOnly ? 'read' : 'write'}</span>
        <Status of={ruling} />
      </summary>
      {isOpen && (
        <div class="about">
          <strong>{MEANINGS[ruling]}</strong>
          <p>
            <Text>{description}</Text>
          </p>
          {signature && <Block text={signature} language={language} />}
        </div>
      )}
    </details>
  )
}
