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
