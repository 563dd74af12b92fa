const MAX_KEY_CHARS = 48

/** Words, with at most one short number right after a letter: `html_url`, `@type`, `Content-Type`, `ipv4Address`. */
const FIELD_NAME = /^[@$_]{0,2}\p{L}[\p{L}\p{M}_-]*(?:(?<=\p{L})\d{1,2}(?:_|[_-]?\p{L}[\p{L}_-]*)?)?$/u
/** Words that have a longer number in them. */
const STANDARD = /sha(?:256|384|512)|(?:iso|rfc)_?\d{4}|x509/gi

/**
 * Whether a key is more likely a value than the name of a field: an id, an address, a path, a date or a phrase.
 * In doubt it is data, because a key that is kept gets stored and shown to models.
 */
export function isDataKey(key: string): boolean {
  if (key.length > MAX_KEY_CHARS || key === '__proto__') return true
  return !FIELD_NAME.test(key.replace(STANDARD, 'x')) || looksRandom(key)
}

/** Hexadecimal, or changing case more often than words do. */
function looksRandom(key: string): boolean {
  const humps = key.match(/[A-Z]+[a-z]/g)?.length ?? 0
  const shortestWord = /\d/.test(key) ? 6 : 4
  return (humps >= 4 && key.length / humps < shortestWord) || /^(?=.*\d)[a-f\d]{6,}$/.test(key)
}

/** Whether the keys differ only in a number, as `u1` and `u2` do. */
export function isNumberedSeries(keys: readonly string[]): boolean {
  return keys.length > 1 && new Set(keys.map((key) => key.replace(/\d+/, '0'))).size === 1
}
