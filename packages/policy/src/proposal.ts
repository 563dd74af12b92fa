import type { JsonObject, JsonValue } from '@sluice/core'
import { isJsonObject } from '@sluice/core/internal'

// Guesses from a tool's English words whether it only reads. A wrong `read` could let a write run unasked, and a
// wrong `unsure` costs one question, so any sign of a write outweighs every sign of a read.

export interface Described {
  /** Without its server's name. */
  readonly name: string
  readonly description: string
  readonly parameters: JsonObject
  readonly declaresWrite?: boolean | undefined
}

export interface Proposal {
  readonly proposal: 'read' | 'write' | 'unsure'
  readonly reason: string
}

interface Parameter {
  name: string
  words: string[]
  description: string
  schema: JsonObject
}

const setOf = (text: string): ReadonlySet<string> => new Set(text.split(/\s+/))

const READS = setOf(`get list read search find fetch retrieve describe view show lookup query count inspect browse
  grep glob ls cat stat peek diff compare calculate compute estimate explain whoami`)

const WRITES = setOf(`abort accept ack acknowledge activate add allocate append apply approve assign attach authenticate
  authorize ban buy cancel clear click clone close configure confirm connect consume create deactivate decline
  decrement del delete deploy dequeue destroy detach disable disconnect dismiss drag drop edit empty enable enqueue erase
  evaluate eval exec execute fill flush follow generate grant hide increment init initialize insert install invalidate
  invite invoke kick kill launch leave login logout manage mark mkdir modify move mutate navigate notify overwrite pause
  pay persist pop press provision prune publish purge put reboot redeem refresh regenerate register reject reload remove
  rename renew reopen replace reserve reset resize restart restore resume retry revert revoke rm rollback rotate save send
  set start stop submit subscribe suspend sync terminate toggle truncate unassign undo uninstall unlock unset
  unsubscribe update upgrade upload upsert wipe withdraw write`)

/** Each is a write as a verb, and as often the thing that is read: `commit`, but `get_commit`. */
const WRITES_OR_NOUNS = setOf(`archive backup block book build call change charge checkout claim comment commit complete
  copy download exchange export flag fork forward import index issue join label like link lock log merge open order
  patch pin place post pull purchase push record refund release reply request resolve return review run scale schedule
  select share sign star store switch tag trade transfer trigger type vote watch`)

/** What a description says when a read has a side effect. */
const EFFECTS =
  setOf(`acknowledges advances charges clears consumes creates creating deletes deleting executes increments
  invalidates marking marks modifies overwrites removes removing resets revokes rotates saves sends starts writes`)

const CONJUNCTIONS = setOf('and or then')
const CODE_PARAMETERS = setOf(`sql command commands cmd argv script code snippet expression expr function statement
  statements stmt shell graphql cypher javascript js python pipeline mutation`)
const ACTION_PARAMETERS = setOf('action method operation op mode verb subcommand')
const LANGUAGES = /sql|\b(?:select|cypher|graphql|sparql|gremlin|shell|bash|(?:java)?script|command|statement)s?\b/i
const PREAMBLE =
  /^(?:\W|\[[^\]]*\]|[\w ]{1,30} \| |(?:use )?(?:this|a|the) tool\b|tool\b|use this\b|(?:to|will|can|that|for)\b|(?:allows|lets) you\b|[a-z]{3,}ly\b(?<!apply|reply))+/i

/** Servers write these, so the work on one is bounded. */
const MAX_TEXT_CHARS = 4000
const MAX_SCHEMA_DEPTH = 12

export function propose(tool: Described): Proposal {
  const name = wordsOf(tool.name)
  const description = tool.description.slice(0, MAX_TEXT_CHARS)
  const byWords = judgeWords(name, description)
  if (byWords.proposal === 'write') return byWords
  const parameters = [...parametersOf(tool.parameters, 0)]
  const risk = parameters.map((parameter) => riskOf(parameter, name, description)).find(Boolean)
  if (tool.declaresWrite) {
    // Some libraries say this of every tool by default, so a tool that looks like a read is left to the person.
    return { proposal: byWords.proposal === 'read' ? 'unsure' : 'write', reason: 'its server says that it writes' }
  }
  const doubt = risk ?? (byWords.proposal === 'read' ? effectIn(description) : undefined)
  return doubt ? { proposal: 'unsure', reason: doubt } : byWords
}

/** By the verb in the name, and the verb that opens the description. */
function judgeWords(name: string[], description: string): Proposal {
  const unsure = (reason: string): Proposal => ({ proposal: 'unsure', reason })
  const says = (word: string | undefined, part = 'name'): string => `its ${part} says "${word}"`
  const opening = openingOf(description, name)
  const readAt = name.findIndex((word) => READS.has(word))
  const writeAt = name.findIndex(
    (word, at) => WRITES.has(word) || (WRITES_OR_NOUNS.has(word) && CONJUNCTIONS.has(name[at - 1] ?? '')),
  )
  if (writeAt >= 0) {
    const isVerb = readAt < 0 || writeAt < readAt ? opening.kind !== 'read' : CONJUNCTIONS.has(name[writeAt - 1] ?? '')
    return { proposal: isVerb ? 'write' : 'unsure', reason: says(name[writeAt]) }
  }
  if (opening.kind === 'write') {
    return { proposal: readAt < 0 ? 'write' : 'unsure', reason: says(opening.word, 'description') }
  }
  if (name.some((word) => CONJUNCTIONS.has(word) && word !== 'or'))
    return unsure('its name says that it does two things')

  const verbAt = name.findIndex((word) => READS.has(word) || WRITES_OR_NOUNS.has(word))
  // Further on, as in `shopping_list`, it may be a noun, and so the description must agree.
  const opensName = readAt === 0 || (readAt === 1 && verbAt === 1 && name.length > 2)
  if (opensName || (readAt > 0 && opening.kind === 'read')) return { proposal: 'read', reason: says(name[readAt]) }
  // A write too can be described by what it returns.
  if (verbAt === 0) return unsure(says(name[0]))
  if (opening.kind === 'read') return { proposal: 'read', reason: says(opening.word, 'description') }
  return unsure('neither its name nor its description says')
}

function openingOf(description: string, name: string[]): { word?: string; kind?: 'read' | 'write' } {
  const [sentence = ''] = description
    .slice(0, 300)
    .replace(PREAMBLE, '')
    .split(/\.\s|\n/)
  const [word = '', next] = wordsOf(sentence)
  const isIn = (verbs: ReadonlySet<string>): boolean => stemsOf(word).some((stem) => verbs.has(stem))
  const isQuestion = /^(?:check|verif|test)/.test(word) && /\b(?:whether|if|is|are)\b/.test(sentence)
  // A shop's "Return an item" is a write.
  const givesBack = /^(?:returns?|provides|echoes)$/.test(word) && !name.includes('return')
  if (isIn(READS) || isQuestion || givesBack || (/^looks?$/.test(word) && next === 'up')) return { word, kind: 'read' }
  return isIn(WRITES) || isIn(WRITES_OR_NOUNS) ? { word, kind: 'write' } : {}
}

function effectIn(description: string): string | undefined {
  const sentences = description.split(/[.;:!?]\s|\n/).map((sentence) => sentence.toLowerCase().match(/\w+/g) ?? [])
  for (const [index, words] of sentences.entries()) {
    const isEffect = (word: string, at: number): boolean => {
      const before = words[at - 1] ?? ''
      const isVerb = stemsOf(word).some((stem) => WRITES.has(stem))
      return (
        EFFECTS.has(word) || (isVerb && (/^(?:will|also|can)$/.test(before) || (!index && CONJUNCTIONS.has(before))))
      )
    }
    const effect = words.find(isEffect)
    if (effect) return `its description says "${effect}"`
  }
  return /\b(?:will be|is|are|gets?) (?:then )?(?:created|deleted|removed|marked|cleared|consumed|reset)\b|(?<!no |without )side.effect/i
    .exec(description)
    ?.map((phrase) => `its description says "${phrase}"`)[0]
}

/** Why an argument could make the tool write, whatever it is called. */
function riskOf({ name, words, description, schema }: Parameter, tool: string[], about: string): string | undefined {
  const [first = '', last = ''] = [words[0], words.at(-1)]
  const choices = choicesOf(schema)
  if (schema.type === 'boolean') return WRITES.has(first) ? `it takes "${name}"` : undefined
  if (schema.type === 'number' || schema.type === 'integer') return undefined

  if (ACTION_PARAMETERS.has(last) || (choices && CODE_PARAMETERS.has(last))) {
    const isWrite = (choice: string): boolean => {
      const [verb = ''] = wordsOf(choice)
      return WRITES.has(verb) || /^(?:post|patch|run|new)$/.test(verb)
    }
    if (choices ? choices.some(isWrite) : last !== 'mode') return `its "${name}" chooses what it does`
  }
  if (choices) return undefined

  // `zip_code` is no program, and `source_code` is.
  const isCode = last === 'code' ? /^(?:code|source|python|js|javascript)$/.test(first) : CODE_PARAMETERS.has(last)
  const isQuery = /^(?:query|queries|q|input|text)$/.test(last)
  const context = `${tool.join(' ')} ${words.join(' ')} ${description} ${about.split(/\.\s|\n/)[0]}`
  const isSearch = /search|question|keyword|natural.language|documentation/i.test(context)
  const isProgram =
    isQuery && (LANGUAGES.test(context) || (/\bquery\b|database|\bdb\b/i.test(tool.join(' ')) && !isSearch))
  if (isCode || isProgram || /\bsql\b|shell command|to (?:execute|evaluate|run)\b/i.test(description)) {
    return `its "${name}" may be SQL, a command or a script`
  }
  const isPath = /^(?:path|file|filename|filepath|dir|directory|folder|to|as)$/.test(last)
  const isOutput =
    /^(?:out|output|save|dest|destination|download)$/.test(first) ||
    /\b(?:sav|writ)(?:e|ed|ing|ten)\b/i.test(description)
  return isPath && isOutput ? `it can write the file in "${name}"` : undefined
}

function choicesOf(schema: JsonObject): string[] | undefined {
  if (schema.const !== undefined) return [String(schema.const)]
  return Array.isArray(schema.enum) ? schema.enum.map(String) : undefined
}

/** At any depth, also inside `anyOf` and `$defs`. */
function* parametersOf(schema: JsonValue, depth: number): Generator<Parameter> {
  if (typeof schema !== 'object' || !schema || depth > MAX_SCHEMA_DEPTH) return
  if (isJsonObject(schema) && isJsonObject(schema.properties)) {
    for (const [name, property] of Object.entries(schema.properties)) {
      const own = isJsonObject(property) ? property : {}
      const description = String(own.description ?? '').slice(0, MAX_TEXT_CHARS)
      yield { name: name.slice(0, 100), words: wordsOf(name), description, schema: own }
    }
  }
  for (const part of Object.values(schema)) yield* parametersOf(part, depth + 1)
}

function wordsOf(text: string): string[] {
  return (
    text
      .replace(/([a-z\d])([A-Z])|([A-Z])(?=[A-Z][a-z])/g, '$1$3 $2')
      .toLowerCase()
      .match(/[\p{L}\d]+/gu) ?? []
  )
}

/** What `queries`, `fetches` and `lists` may be forms of. */
function stemsOf(word: string): string[] {
  return [word, word.replace(/s$/, ''), word.replace(/es$/, ''), word.replace(/ies$/, 'y')]
}
