const MAX_LENGTH = 64
const MAX_EXAMINED = 4096
const UUID = '[0-9a-f]{8}(?:[-_][0-9a-f]{4}){3}[-_][0-9a-f]{12}'
const GENERATED = new RegExp(`[-_:/.]?(?:${UUID}|[0-9a-f]{16,})`, 'gi')
const LOOSE_ENDS = /^[-_:/. ]+|[-_:/. ]+$/g

/** A label that is the same on every run of an agent, so that its runs can be grouped. */
export function agentId(name: unknown): string {
  const text = typeof name === 'string' ? name.slice(0, MAX_EXAMINED) : ''
  const stable = text.replace(GENERATED, '')
  const label = stable.replace(/\s+/g, ' ').trim()
  const tidy = stable === text ? label : label.replace(LOOSE_ENDS, '')
  return tidy.slice(0, MAX_LENGTH).toWellFormed().trimEnd() || 'main'
}
