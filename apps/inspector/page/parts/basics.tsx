import type { ComponentChildren, VNode } from 'preact'
import type { SessionRow } from '../../src/views.ts'
import { formatTime } from '../lib/format.ts'
import { Text } from './text.tsx'

const TONES: Record<string, string[]> = {
  good: ['ok', 'completed', 'allow'],
  bad: ['failed', 'denied', 'deny'],
  warn: ['paused', 'waiting', 'in-doubt', 'interrupted', 'input-needed', 'ask'],
  busy: ['running'],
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

/** When it began, and under what. */
export function Origin({ of }: { of: SessionRow }): VNode {
  const words = [formatTime(of.createdAt), of.isChat && 'conversation', of.preset && `preset ${of.preset}`]
  return <Text>{words.filter(Boolean).join(' · ')}</Text>
}

export function Empty({ title, children }: { title: string; children?: ComponentChildren }): VNode {
  return (
    <div class="empty">
      <h2>{title}</h2>
      <p>{children}</p>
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

export function Search({ label, onSearch }: { label: string; onSearch(text: string): void }): VNode {
  return (
    <input
      type="search"
      aria-label={label}
      placeholder={label}
      maxLength={200}
      onInput={(event) => onSearch(event.currentTarget.value)}
    />
  )
}
