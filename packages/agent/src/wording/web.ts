import { any, ownSentences, phrases, words } from './sentences.ts'

/** Where a clause may end, or go on with something that leaves its meaning alone. */
const END = `(?= ?$| ?[^\\w\\s]| ${any('for|to|and|or|nor|but|just|please|at all|this time|today|here|now|allowed|needed|first|when|while|if|unless|though|about|since|because|as|in this|on this|with this|anymore|again|only|is|this')}\\b)`

/** The network as a place, and not as in "web app" or "online store". */
const NET = `${any('web|internet|online|the net')}${END}`
const NET_USE = any(
  `${any('web|internet|online|google|external')}[ -]${any('search(?:es|ing)?|brows(?:ing|er)|look-?ups?|research|access|sources?|resources|results|tools?|queries|use')}${END}`,
  `search engines?${END}`,
)
const VERB = any(
  '(?:re)?search(?:ing|es)?|brows(?:e|ing)|look(?:ing|ups?)?|googl(?:e|ing)|us(?:e|ing)|go(?:ing)?|check(?:ing)?|consult(?:ing)?',
  'access(?:ing)?|fetch(?:ing)?|pull(?:ing)?|hit(?:ting)?|touch(?:ing)?|query(?:ing)?|rely(?:ing)?|connect(?:ing)?|surf(?:ing)?',
)
const PRONOUN = any('it|this|that|them|anything|things|stuff')
const ACTIVITY = any(
  `${VERB} (?:(?!(?:instead|and|but|then|just) )[\\w'…-]{1,40} ){0,7}?${any(NET, NET_USE)}`,
  `${any('search|searching|browse|browsing')} (?:on )?the ${any('web|internet')}(?! ${any('app|ui|folder|directory|server|client|package|module')})`,
  `${any('search|searching|look|looking')} online`,
  `(?:us(?:e|ing) )?googl(?:e|ing)(?: ${PRONOUN}| the ${any('answer|error')})?${END}`,
  `brows(?:e|ing)${END}`,
  `look(?:ing)? ${any(`${PRONOUN} up`, 'up anything')}${END}`,
  NET_USE,
)

/** Said of someone else, or as a question or a condition, a negation forbids nothing. */
const NOT_AN_ORDER = `(?<!\\b${any('i|they|he|she|it|who|that|which|why|users|people|if you|why you|app|tests?')} (?:\\w{1,12}ly |still |just )?)`
const NEGATION = any(
  `${NOT_AN_ORDER}${any('do|must|should|may|can|need|shall')} not`,
  `${NOT_AN_ORDER}(?<!(?:not|never) )${any('never|avoid|stop|skip|refrain from')}`,
  '(?:i|we) do not (?:want|need)(?: you)?',
  `${any('rather|prefer|prefer that|prefer if|prefer it if')} you (?:did |do )?not`,
  `${any("try|you are|prefer|remember|sure|you|let's|please")} not`,
  `not ${any('allowed|permitted|supposed')}|no need|instead of|rather than`,
)
const FILLER = `(?:,? ${any('to|you|ever|even|please|try|bother|with|go|and|need|do|doing|run|running|make|perform|any|an?|the|under any circumstances')}){0,5},?`

const FORBIDS = phrases(
  `${NEGATION}${FILLER} ${any(ACTIVITY, NET)}`,
  `${NEGATION} (?!forget|hesitate|be afraid|just|only)${words(6)}n?or ${ACTIVITY}`,
  `${any(NET_USE, 'web|internet|browsing|googling')} (?:is |are )?${any('off[ -]limits|not allowed|not permitted|forbidden|prohibited')}`,
  `${any('stay|keep')} ${any('off|away from')} (?:of )?the ${NET}`,
)

const LACKS = phrases(`${any('no|without')}${FILLER} ${any(ACTIVITY, NET)}`)
/** A lack of network that is described or is to be built for, and not asked of the reader. */
const DESCRIBES = phrases(
  `${any('has|have|had|there is|there was|with|says|shows|got|getting')} no`,
  `${any('works?|working|runs?|running|functions?|installed|starts?|pass(?:es)?|can not|could not')} ${words(4)}without`,
)

const KNOWLEDGE = any(
  `your (?:own |existing |internal |built-in |prior )?${any('knowledge|memory|training(?: data)?')}(?! ${any('tools?|server|store|base|graph|of')})`,
  'what you (?:already )?(?:know|remember)',
)
const ONLY = any('only|just|solely|purely|strictly|entirely|exclusively')
const FROM_MEMORY = phrases(
  `${any('answer|reply|respond|tell me|recite|recall|explain|go|work|do (?:it|this)')} ${words(3)}(?:from|on) ${any(`memory(?! ${any('leaks?|usage|management|limits?')})`, KNOWLEDGE)}`,
  `${ONLY} ${any('use|using|rely on|on|from|with|go by')} ${KNOWLEDGE}`,
  `${any('use|using|on|from|with')} ${ONLY} (?:on )?${KNOWLEDGE}`,
  `${any('stick to|stick with|rely on|relying on')} ${any(KNOWLEDGE, `memory${END}`)}`,
  `${any('from memory|on memory', KNOWLEDGE)} ${any('alone', 'only(?! (?:if|when|after|once))')}`,
  `^(?:${ONLY} )?from memory|off the top of your head`,
)
const OFFLINE = phrases(
  `${any('^|please |and |but |just |you (?:must |should |to )?')}${any('stay|remain|work|keep (?:it|this|things|everything)|do (?:it|this)|answer(?: this)?')} (?:\\w{1,12}ly )?offline`,
  '^offline(?: mode)? only',
)
/** Before a request to rely on memory or to stay offline, these turn it around. */
const REVERSES = phrases('not|never|instead of|rather than|no need')

/** Whether a message, in English, tells its reader to keep off the web. A heuristic, and no security boundary. */
export function rulesOutWeb(message: string): boolean {
  return ownSentences(message).some((sentence) => {
    if (FORBIDS.test(sentence)) return true
    return sentence.split(/ ?[,:(–—] ?| - | but /).some((clause) => {
      if (LACKS.test(clause)) return !DESCRIBES.test(clause)
      const request = FROM_MEMORY.exec(clause) ?? OFFLINE.exec(clause)
      return request !== null && !REVERSES.test(clause.slice(0, request.index))
    })
  })
}
