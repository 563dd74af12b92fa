const LENGTH = 100
/** A narrow row shows about this much, so what tells a call apart must come sooner. */
const VISIBLE = 24
const FIRST_KEY = /^\{"[^"]{1,16}":"?/
const FIRST_FOLDER = /^\{"[^"]*":"[^" ]*[/\\](?=[^"])/

/** A line of each call's arguments. Where they begin like another call's, as long paths do, it skips to what differs. */
export function previewsOf(calls: readonly { name: string; argumentsJson: string }[]): string[] {
  const texts = calls.map(({ name, argumentsJson }) => ({ name, text: argumentsJson, preview: '' }))
  for (const ofTool of Map.groupBy(texts, ({ name }) => name).values()) {
    const alike = Map.groupBy(ofTool, ({ text }) => text)
    // In sorted order, a text has the most in common with one of its neighbours.
    const sorted = [...alike.keys()].sort()
    for (const [index, text] of sorted.entries()) {
      const shared = Math.max(sharedLength(text, sorted[index - 1]), sharedLength(text, sorted[index + 1]))
      const preview = around(text, sorted.length > 1 ? shared : (FIRST_FOLDER.exec(text)?.[0].length ?? 0))
      for (const each of alike.get(text) ?? []) each.preview = preview
    }
  }
  return texts.map(({ preview }) => preview)
}

function sharedLength(text: string, other = ''): number {
  let length = 0
  while (length < other.length && text[length] === other[length]) length++
  return length
}

function around(text: string, at: number): string {
  const head = FIRST_KEY.exec(text)?.[0] ?? ''
  if (at < head.length + VISIBLE) return cut(text, 0)
  const boundary = text.slice(at - VISIBLE, at).search(/([/\\][^/\\]*|"\w+":[^:]*)$/)
  return `${head}…${cut(text, boundary < 0 ? at - VISIBLE / 2 : at - VISIBLE + boundary)}`
}

/** It leaves out half of a character at either end. */
function cut(text: string, from: number): string {
  return text.slice(from, from + LENGTH).replace(/\p{Cs}/gu, '')
}
