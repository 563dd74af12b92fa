import { stemmer } from 'stemmer'

/** Words that any request or description may have. Sharing one is no reason to install anything. */
const COMMON = new Set(
  `a about after all also am an and any anything are as at be because been before being best between but by can could d
  did do does don each for from get give good had has have he hello help her here hi him his how i if in into is it its
  just know let like ll look m make many may me more most much my need new no not now of ok on one only or other our out
  over please provide re s see she should show so some something specific such sure t tell than thank that the their
  them then there these they thing this those through to too try up us use user ve very want was way we were what when
  where which while who why will with would yes you your`
    .split(/\s+/)
    .map((word) => stemmer(word)),
)

const WORD = /[\p{L}\p{M}][\p{L}\p{M}\p{N}]*/gu
const UNSPACED = /[\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{scx=Thai}\p{scx=Lao}\p{scx=Khmer}\p{scx=Myanmar}]/u
const segmenter = new Intl.Segmenter('und', { granularity: 'word' })

/** The telling words of a text: each stem, with its first spelling. */
export function wordsOf(text: string): Map<string, string> {
  const words = new Map<string, string>()
  for (const run of text.normalize('NFKC').match(WORD) ?? []) {
    const parts = UNSPACED.test(run)
      ? Array.from(segmenter.segment(run), ({ segment }) => segment)
      : run.split(/(?<=\p{Ll})(?=\p{Lu})/u)
    for (const word of parts.length > 1 && !UNSPACED.test(run) ? [run, ...parts] : parts) {
      const stem = stemmer(word.toLowerCase())
      if (!COMMON.has(stem) && !words.has(stem)) words.set(stem, word.toLowerCase())
    }
  }
  return words
}
