const QUOTED = [
  /(```|~~~)[\s\S]*?(\1|$)/g,
  /^[ \t]*>.*$/gm,
  /`[^`\n]*`/g,
  /(?<!\d)"[^"]*"/g,
  /“[^“”]*”/g,
  /«[^«»]*»/g,
  // An apostrophe inside a word neither opens nor closes a quotation.
  /(?<!\w)'(?:[^'\n]|(?<=\w)'(?=\w)){1,400}'(?!\w)/g,
]

const CONTRACTIONS: [RegExp, string][] = [
  [/\b(can'?t|cannot)\b/g, 'can not'],
  [/\bwon't\b/g, 'will not'],
  [/\b(do|does|did|should|must|need|would|could|are|is|have)n'?t\b/g, '$1 not'],
  [/'ll\b/g, ' will'],
  [/'d\b/g, ' would'],
  [/'re\b/g, ' are'],
  [/'ve\b/g, ' have'],
  [/\bi'm\b/g, 'i am'],
  [/\bw\/o\b/g, 'without'],
]

/** The writer's own sentences, in lower case and with contractions spelt out. Quotations and code become `…`. */
export function ownSentences(text: string): string[] {
  const plain = text.toLowerCase().replace(/[‘’ʼ]/g, "'")
  const unquoted = QUOTED.reduce((rest, quotation) => rest.replace(quotation, '…'), plain)
  return CONTRACTIONS.reduce((rest, [short, long]) => rest.replace(short, long), unquoted)
    .replace(/\*+|(?<![a-z\d])_|_(?![a-z\d])/g, '')
    .split(/(?<=[.!?;])\s|\n/)
    .map((sentence) => sentence.replace(/\s+/g, ' ').trim())
    .filter(Boolean)
}

/** A pattern that matches any of the alternatives. */
export function any(...alternatives: string[]): string {
  return `(?:${alternatives.join('|')})`
}

/** A test for any of the phrases, as whole words. */
export function phrases(...alternatives: string[]): RegExp {
  return new RegExp(`\\b${any(...alternatives)}(?![\\w-])`)
}

/** Up to `most` words, each with the space after it. It stops at punctuation. */
export function words(most: number): string {
  return `(?:[\\w'…/-]{1,40} ){0,${most}}?`
}
