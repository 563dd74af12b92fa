import type { Answers, Call } from '@sluice/approval/internal'
import type { JsonValue } from '@sluice/core'
import { digestJson, stringifyJson } from '@sluice/core/internal'
import { type Placeholder, splitPlaceholders } from '@sluice/ptc-runtime/internal'
import type { Coverage } from '@sluice/tools/internal'
import type { Plan } from './events.ts'

// In a dry run, the result of the Nth write is a placeholder whose prefix is N. All of this works on JSON text, in
// which a placeholder stands unchanged wherever it is.

/** A placeholder, with any quotes around it. They are escaped once more for each `JSON.stringify` that it is inside. */
const QUOTED = /(\\{0,15}")(⟦=[^⟦⟧]*⟧)\1|(⟦[^⟦⟧]*⟧)/g

/** Fields whose value is NUL, which JSON text cannot hold, with one of the commas beside them. */
const ABSENT = new RegExp(String.raw`(?:"[^"\\]*":\0,)+(?!"[^"\\]*":\0\})|(?:,?"[^"\\]*":\0)+`, 'g')

/** The `name` of the approval request for a whole plan. */
export const THE_PLAN = 'the plan'

/** The writes of a plan, as a person is shown them. */
export function shownWrites({ writes }: Plan): Call[] {
  return showPlaceholders(writes.map(({ name, arguments: args }) => ({ name, arguments: args })))
}

export function hasPlaceholder(args: JsonValue): boolean {
  return splitPlaceholders(stringifyJson(args)).some((part) => typeof part !== 'string')
}

/** The same, with each placeholder in words, such as `⟦ticket from write 1⟧`. */
export function showPlaceholders<T extends JsonValue>(value: T): T {
  const parts = splitPlaceholders(stringifyJson(value))
  if (parts.every((part) => typeof part === 'string')) return value
  const inWords = ({ prefix, path }: Placeholder): string =>
    `⟦${path.length ? `${escaped(path.join('.'))} from` : 'the result of'} write ${prefix}⟧`
  return JSON.parse(parts.map((part) => (typeof part === 'string' ? part : inWords(part))).join(''))
}

/** Whether the program has cut up or encoded a placeholder, so that the plan cannot say what the write will hold. */
export function hasSpoiledPlaceholder({ arguments: args }: Call): boolean {
  return splitPlaceholders(stringifyJson(args)).some(
    (part) => typeof part === 'string' && /⟦=?\d|%E2%9F%A6/i.test(part),
  )
}

/** Holds the writes of a real run to its plan: those tools, with those arguments, once each, and in that order unless they were concurrent. */
export class PlanFollower {
  /** The entries that no write has used up or passed, in order. */
  readonly #open: Set<number>
  readonly #concurrent: Set<number>
  readonly #plan: Plan
  readonly #answers: Answers
  readonly #templates: string[]
  /** As JSON text, by the entry of the plan. */
  readonly #results = new Map<number, string>()

  constructor(plan: Plan, answers: Answers) {
    this.#plan = plan
    this.#open = new Set(plan.writes.keys())
    this.#concurrent = new Set(plan.concurrent)
    this.#answers = answers
    this.#templates = plan.writes.map((write) => stringifyJson(write.arguments))
  }

  has(name: string): boolean {
    return this.#plan.writes.some((write) => write.name === name)
  }

  /** `given` are the arguments before defaults were filled in, which is all that a write with a placeholder has. */
  cover({ name, arguments: args }: Call, given: JsonValue): Coverage & { index?: number } {
    const answer = this.#answers.answerTo(this.#plan.id)
    if (answer?.decision === 'deny') return { kind: 'answered', answer }
    const [checkedText, givenText] = [stringifyJson(args), stringifyJson(given)]
    for (const index of this.#open) {
      const write = this.#plan.writes[index]
      if (write?.name !== name) continue
      const template = this.#templates[index] as string
      const expected = this.#fillIn(template)
      if (expected !== (expected === template ? checkedText : givenText)) continue
      return answer
        ? { kind: 'answered', answer, index, reason: write.reason ?? '' }
        : { kind: 'ask', reason: 'the approval of the plan has expired' }
    }
    return { kind: 'ask', reason: 'it differs from the plan' }
  }

  /** What the plan shows for the writes that are still to come, and that the program made just like this call. */
  open({ name, arguments: args }: Call): JsonValue[] {
    const given = digestJson(args)
    const writes = [...this.#open].flatMap((index) => this.#plan.writes[index] ?? [])
    return writes.filter((write) => write.name === name && write.given === given).map((write) => write.arguments)
  }

  use(used: number | undefined): void {
    if (used === undefined) return
    for (const index of this.#open) {
      if (index > used) break
      if (index === used || !this.#concurrent.has(index) || !this.#concurrent.has(used)) this.#open.delete(index)
    }
  }

  noteResult(index: number | undefined, json: string | undefined): void {
    if (index !== undefined && json !== undefined) this.#results.set(index, json)
  }

  /** Gives nothing if a result that it needs is not there. */
  #fillIn(template: string): string | undefined {
    let isComplete = true
    const text = template.replace(QUOTED, (match, quote = '"', whole?: string, inText?: string) => {
      const [placeholder] = splitPlaceholders(whole ?? inText ?? '')
      if (typeof placeholder !== 'object') return match
      const value = this.#valueOf(placeholder)
      isComplete &&= this.#results.has(Number(placeholder.prefix) - 1)
      if (!whole) return escaped(String(value))
      if (value === undefined) return '\0'
      let json = stringifyJson(value)
      for (let length = quote.length; length > 1; length >>= 1) json = escaped(json)
      return json
    })
    // A field that the result lacks is left out of the call, as `undefined` always is.
    if (!isComplete) return undefined
    return text.includes('\0') ? text.replace(ABSENT, '') : text
  }

  #valueOf({ prefix, path }: Placeholder): unknown {
    const json = this.#results.get(Number(prefix) - 1)
    const field = (value: unknown, key: string): unknown =>
      Object.hasOwn(Object(value), key) ? (value as Record<string, unknown>)[key] : undefined
    return json === undefined ? undefined : path.reduce(field, JSON.parse(json))
  }
}

/** Text as it stands inside a JSON string. */
function escaped(text: string): string {
  return JSON.stringify(text).slice(1, -1)
}
