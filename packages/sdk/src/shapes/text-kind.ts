/** Only the start of a text is looked at, because this runs on every call. */
const SAMPLE_CHARS = 2048
const SAMPLE_LINES = 6

const QUOTED = /"[^"]*(?:"|$)/g
const PYTHON_REPR = /^(?:[[(]*\{(?:'|\d+: )|\[*\((?:'|-?[\d.]+,|None,)|\['|\[(?:None|True|False)\b|\[?[A-Z]\w*\(\w+=)/

/** How a text is formatted, where that shows without its values, and else `plain`. */
export function textKindOf(text: string): string {
  const start = text.slice(0, SAMPLE_CHARS).trimStart()
  if (PYTHON_REPR.test(start)) return 'a Python repr'
  if (/^<(?:!doctype html|html)\b/i.test(start)) return 'HTML'
  if (/^<(?:\?xml|[a-z][\w:-]*[\s>])/i.test(start) && /<\/|\/>/.test(start)) return 'XML'
  if (/^\{".*\}\r?\n\{"/.test(start)) return 'JSON lines'
  if (/^(?:\[\s*)*\{\s*"[^"\n]*"\s*:|^\[\s*(?:"|-?[\d.]+\s*[,\]])/.test(start)) return 'JSON'
  if (/^\|.*\|\r?\n\|[ :|-]+\|\r?$/m.test(start)) return 'a Markdown table'

  const lines = start.replace(QUOTED, '').split('\n')
  if (text.length > SAMPLE_CHARS) lines.pop()
  const rows = lines.filter((line) => line.trim()).slice(0, SAMPLE_LINES)
  if (isTable(rows, /\t/)) return 'TSV'
  // In prose a space follows each comma.
  return isTable(rows, /,(?! )/) ? 'CSV' : 'plain'
}

function isTable(rows: string[], separator: RegExp): boolean {
  const widths = new Set(rows.map((row) => row.split(separator).length))
  return rows.length > 1 && widths.size === 1 && !widths.has(1)
}

/** What to tell a model about a result that has been text of these kinds. */
export function describeText(kinds: readonly string[]): string {
  const formats = kinds.filter((kind) => kind !== 'plain').join(' or ')
  if (!formats) return 'plain text'
  return `text, ${kinds.includes('plain') ? 'at times ' : ''}${formats}`
}
