import type { ComponentChildren, VNode } from 'preact'
import { useState } from 'preact/hooks'
import type { SessionRow } from '../../src/views.ts'
import { formatTime } from '../lib/format.ts'
import { useParam } from '../lib/route.ts'
import { Text } from './text.tsx'

const TONES: Record<string, string[]> = {
  good: ['ok', 'completed', 'allow', 'ready'],
  bad: ['failed', 'denied', 'deny'],
  warn: ['paused', 'waiting', 'in-doubt', 'interrupted', 'input-needed', 'ask'],
  busy: ['running', 'starting'],
  plan: ['planned'],
}

export function toneOf(status: string): string {
  return Object.keys(TONES).find((tone) => TONES[tone]?.includes(status)) ?? 'plain'
}

export function Status({ of }: { of: string }): VNode {
  return (
    <span class="status" data-tone={toneOf(of)}>
      {of.replaceAll('-', ' ')}
    </span>
  )
}

export function Title({ of }: { of: SessionRow }): VNode {
  return <Text>{of.title || (of.isChat ? 'A conversation' : 'A run')}</Text>
}

/** Who began it, when, and under what. */
export function Origin({ of }: { of: SessionRow }): VNode {
  const words = [
    of.user && `for ${of.user}`,
    formatTime(of.createdAt),
    of.isChat && 'conversation',
    of.preset && `preset ${of.preset}`,
  ]
  return <Text>{words.filter(Boolean).join(' · ')}</Text>
}

export function Empty({ title, children }: { title: string; children?: ComponentChildren }): VNode {
  return (
    <div class="empty">
      <h2>{title}</h2>
      <div>{children}</div>
    </div>
  )
}

export function Problem({ children }: { children: string }): VNode {
  return (
    <p class="notice" data-tone="bad" role="alert">
      <Text>{children}</Text>
    </p>
  )
}

export function Panel(props: { title: string; aside?: ComponentChildren; children: ComponentChildren }): VNode {
  return (
    <section class="panel" aria-label={props.title}>
      <header>
        <h2>{props.title}</h2>
        {props.aside}
      </header>
      {props.children}
    </section>
  )
}

/** Its text is the parameter `name` of the address. */
export function Search({ label, name }: { label: string; name: string }): VNode {
  const [text, setText] = useParam(name)
  return (
    <input
      type="search"
      aria-label={label}
      placeholder={label}
      maxLength={200}
      value={text}
      onInput={(event) => setText(event.currentTarget.value)}
    />
  )
}

/** Its value is the parameter `name` of the address. `options` are pairs of a value and its label. */
export function Select(props: { label: string; name: string; options: (readonly [string, string])[] }): VNode {
  const [value, setValue] = useParam(props.name)
  return (
    <select aria-label={props.label} onChange={(event) => setValue(event.currentTarget.value)}>
      {props.options.map(([each, label]) => (
        <option value={each} selected={each === value}>
          {label}
        </option>
      ))}
    </select>
  )
}

export function Command({ children }: { children: string }): VNode {
  const [isCopied, setCopied] = useState(false)
  // A page that is not secure has no clipboard. A click on the command selects it.
  const copy = isSecureContext && (() => navigator.clipboard.writeText(children).then(() => setCopied(true)))
  return (
    <span class="command">
      <code>
        <Text>{children}</Text>
      </code>
      {copy && (
        <button type="button" onClick={copy}>
          {isCopied ? 'Copied' : 'Copy'}
        </button>
      )}
    </span>
  )
}
