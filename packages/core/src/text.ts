import { hash } from 'node:crypto'

/** The longest start of `text` that fits in `maxBytes` of UTF-8. It never ends inside a character. */
export function truncateBytes(text: string, maxBytes: number): string {
  const room = new Uint8Array(Math.max(0, Math.min(maxBytes, text.length * 3)))
  return text.slice(0, new TextEncoder().encodeInto(text, room).read)
}

/** Spells out control and direction characters, so that a terminal shows the text and does not obey it. */
export function printable(text: string): string {
  return text
    .replaceAll('\r\n', '\n')
    .replace(/(?![\n\t])[\p{Cc}\p{Bidi_Control}]/gu, (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`)
}

/** Counts bytes only when the length leaves it open: a UTF-16 unit takes one to three. */
export function exceedsBytes(text: string, maxBytes: number): boolean {
  return text.length * 3 > maxBytes && Buffer.byteLength(text) > maxBytes
}

/** `text`, or as much of its start as fits with a note of how much is missing. */
export function fitText(text: string, maxBytes: number): string {
  const size = Buffer.byteLength(text)
  if (size <= maxBytes) return text
  const note = (bytes: number): string => `… [${bytes} more bytes left out]`
  const kept = truncateBytes(text, maxBytes - Buffer.byteLength(note(size)))
  return kept + note(size - Buffer.byteLength(kept))
}

const MAX_COMPARED_LENGTH = 80

/** The name that `wanted` was most likely meant to be, if any is close enough to suggest. */
export function nearestName(wanted: string, given: Iterable<string>): string | undefined {
  const target = fold(wanted)
  if (!target) return undefined
  const names = [...given]
  const namesake = underOtherNamespace(wanted, names)
  let best = namesake?.name
  let bestCost = namesake?.cost ?? Math.max(2, target.length / 3) + 0.5
  for (const name of names) {
    const whole = fold(name)
    const last = fold(name.slice(name.lastIndexOf('.') + 1))
    const isPart = whole.startsWith(target) || target.endsWith(last || whole)
    // A slip in the whole name beats a forgotten namespace, which beats a name that is only partly there.
    const cost = Math.min(
      editDistance(target, whole, bestCost),
      editDistance(target, last, bestCost) + 0.25,
      isPart ? 2.25 : Infinity,
    )
    if (cost < bestCost) [best, bestCost] = [name, cost]
  }
  return best
}

/** For `github.get_me`, that is `gh.get_me`. It yields to a slip of one letter, unless there is no `github` at all. */
function underOtherNamespace(wanted: string, names: string[]): { name: string; cost: number } | undefined {
  const split = (name: string): string[] => /^([^.]*)\.(.*)$/s.exec(name)?.slice(1).map(fold) ?? []
  const [guess = '', member] = split(wanted)
  const distanceOf = (name: string): number => {
    const [namespace = ''] = split(name)
    // Less the difference in length, an abbreviation costs nothing.
    const distance = editDistance(guess, namespace, Infinity)
    return distance - 0.9 * Math.abs(guess.length - namespace.length)
  }
  const namesakes = member ? names.filter((name) => split(name)[1] === member) : []
  const [name] = namesakes.sort((a, b) => distanceOf(a) - distanceOf(b))
  return name ? { name, cost: names.some((each) => split(each)[0] === guess) ? 1.1 : 0.1 } : undefined
}

/** Letter case and separators are the commonest slips, so they do not count. */
function fold(name: string): string {
  return name
    .slice(0, MAX_COMPARED_LENGTH)
    .toLowerCase()
    .replace(/[-_. ]/g, '')
}

function editDistance(a: string, b: string, limit: number): number {
  if (Math.abs(a.length - b.length) >= limit) return Infinity
  const row = Array.from({ length: b.length + 1 }, (_, index) => index)
  for (let i = 1; i <= a.length; i++) {
    let diagonal = i - 1
    row[0] = i
    for (let j = 1; j <= b.length; j++) {
      const above = row[j] as number
      row[j] = Math.min(above + 1, (row[j - 1] as number) + 1, diagonal + (a[i - 1] === b[j - 1] ? 0 : 1))
      diagonal = above
    }
  }
  return row[b.length] as number
}

/** A UUID that is always the same for the same text. */
export function uuidOf(text: string): string {
  const hex = hash('sha256', text)
  return `${hex.slice(0, 8)}-${hex.slice(8, 12)}-8${hex.slice(13, 16)}-a${hex.slice(17, 20)}-${hex.slice(20, 32)}`
}

const UNIT_MS: Record<string, number> = { s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000 }

/** Reads an age such as `30d` or `12h`. Any other text gives NaN. */
export function ageMs(text: string): number {
  const [, count, unit = ''] = /^(\d+)([smhd])$/.exec(text) ?? []
  return Number(count) * Number(UNIT_MS[unit])
}
