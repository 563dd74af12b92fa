// Precision and recall of the heuristic that withholds the web, on a model-labelled set. Build first, then:
//   node bench/web-wording.ts [development|heldOut]
// With the name of a part, it lists that part's mistakes.
import { rulesOutWeb } from '../packages/agent/dist/wording/web.js'
import labelled from '../packages/agent/tests/data/web-wording.json' with { type: 'json' }

const [listed] = process.argv.slice(2)
const share = (part: number, whole: number): string => `${((100 * part) / whole).toFixed(0)}% (${part}/${whole})`

for (const part of ['development', 'heldOut'] as const) {
  if (listed && listed !== part) continue
  const { rulesOut, allows } = labelled[part]
  const missed = rulesOut.filter((message) => !rulesOutWeb(message))
  const wrong = allows.filter(rulesOutWeb)
  const found = rulesOut.length - missed.length
  console.log(`${part}: precision ${share(found, found + wrong.length)}, recall ${share(found, rulesOut.length)}`)
  if (listed) console.log({ missed, wrong })
}
