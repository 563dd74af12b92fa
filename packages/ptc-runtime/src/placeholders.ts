/**
 * A part of a planned call's result, which the program passed on without knowing it. It leaves the guest as a marker:
 * `⟦=PREFIX:PATH⟧` for the value itself, and `⟦PREFIX:PATH⟧` for its text. PATH is percent-encoded JSON, so a marker
 * survives JSON escaping unchanged.
 */
export interface Placeholder {
  /** What the binding gave to `markPlanned`. */
  prefix: string
  /** The keys that the program read from the result. An index is a string of digits. */
  path: string[]
  /** The program passed the value itself, and did not turn it into text. */
  isWhole: boolean
}

const MARKER = /(⟦[^⟦⟧]*⟧)/
const MARKER_PARTS = /^⟦(=?)(.*):(%5B[^:]*)⟧$/s

export function formatPlaceholder({ prefix, path, isWhole }: Placeholder): string {
  return `⟦${isWhole ? '=' : ''}${prefix}:${encodeURIComponent(JSON.stringify(path))}⟧`
}

/**
 * Splits a text into its placeholders and the plain texts between them, none of which is empty.
 * Anyone can write a marker, so the caller must check that it gave out the prefix.
 */
export function splitPlaceholders(text: string): (string | Placeholder)[] {
  return text.split(MARKER).flatMap((part) => (part ? [parseMarker(part) ?? part] : []))
}

function parseMarker(marker: string): Placeholder | undefined {
  const [, sign, prefix = '', encoded] = MARKER_PARTS.exec(marker) ?? []
  if (!encoded) return undefined
  try {
    const path: unknown[] = JSON.parse(decodeURIComponent(encoded))
    return path.every((key) => typeof key === 'string') ? { prefix, path, isWhole: sign === '=' } : undefined
  } catch {
    return undefined
  }
}
