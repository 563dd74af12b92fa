import { any, ownSentences, phrases, words } from './sentences.ts'

/** A question counts only near the end. A list of options may follow it. */
const LAST_SENTENCES = 6

const START = any('proceed|go ahead|begin|start|get started|continue|go on|carry on')
const SUPPLY = any(
  'provide|share|send|upload|attach|paste|specify|clarify|confirm|tell me|give me|point me|choose|pick',
)

/** The work waits for the reader. */
const WAITS = phrases(
  `${any('(?:can|could|would|will) you(?: please)?', 'please|kindly', 'i (?:will |would )?need you to', '(?:once|if|when|after) you (?:can |could )?')} ?${SUPPLY}`,
  `${any('shall|should|may|can')} (?:i|we) ${START}`,
  `${any('want me to|like me to|ok to|okay to|ready to|ready for me to|before i|before i can|happy to')} ${START}`,
  `${any('which|what|how|where')} ${words(5)}${any('(?:do|would) you (?:prefer|want|like|mean)|should i|shall i|did you mean')}`,
  `${any('do|would')} you ${any('prefer|rather|have a preference')}`,
  `let me know ${any('which|what|how|where|whether|when')}|your (?:go-ahead|confirmation|approval)|say the word`,
)
/** It hands back only if nothing was delivered before it. */
const OFFERS = phrases(
  `${any('would you like|do you want|want')} me to|shall i|should i|let me know if|if you (?:would )?(?:like|want)`,
)
const AFTERTHOUGHT = phrases(
  'anything else|also|as well|further|next|more|other questions|any questions|what you think|how it goes',
)
const PROMISES = phrases(
  `i ${any('can|could|will|would|plan to|am going to|am ready|am happy|propose|need')}|^sure|^certainly|^of course|^ok(?:ay)?|happy to|(?:my|the|a) plan|^\\d{1,2}|^got it`,
)

/** Whether an answer, in English, leaves the next move to the reader instead of doing the work. A heuristic. */
export function handsBack(answer: string): boolean {
  const sentences = ownSentences(answer)
  const ending = sentences.slice(-LAST_SENTENCES)
  const firstOffer = sentences.findIndex((sentence) => OFFERS.test(sentence) || WAITS.test(sentence))
  if (firstOffer === -1) return false
  const before = sentences.slice(0, firstOffer)
  const onlyPromised = before.length === 0 || before.some((sentence) => PROMISES.test(sentence))
  return ending.some((sentence) => {
    if (WAITS.test(sentence)) return onlyPromised || !AFTERTHOUGHT.test(sentence)
    return OFFERS.test(sentence) && onlyPromised && !AFTERTHOUGHT.test(sentence)
  })
}
