import type { Answers, Call } from '@sluice/approval/internal'
import type { JsonValue } from '@sluice/core'
import { stringifyJson } from '@sluice/core/internal'
import { type Placeholder, splitPlaceholders } from '@sluice/ptc-runtime/internal'
import type { Coverage } from '@sluice/tools/internal'
import type { Plan } from './events.ts'

// In a dry run, the result of the Nth write is a placeholder whose prefix is N. All of this works on JSON text, in
// which a placeholder stands unchanged wherever it is.

/** A placeholder, with any quotes around it. They are escaped once more for each `JSON.stringify` that it is inside. */
const QUOTED = /(\\{0,15}")(⟦=[^⟦⟧]*⟧)\1|(⟦[^⟦⟧]*⟧)/g

/** The `name` of the approval request for a whole plan. */
export const THE_PLAN = 'the plan'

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

/** Holds the writes of a real run to its plan: those tools, with those arguments, in that order, once each. */
export class PlanFollower {
  /** The first entry that no write has used up or passed. */
  position: number
  readonly #plan: Plan
  readonly #answers: Answers
  readonly #templates: string[]
  /** As JSON text, by the entry of the plan. */
  readonly #results = new Map<number, string>()

  constructor(plan: Plan, position: number, answers: Answers) {
    this.#plan = plan
    this.position = position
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
    for (let index = this.position; index < this.#templates.length; index++) {
      if (this.#plan.writes[index]?.name !== name) continue
      const template = this.#templates[index] as string
      const expected = this.#fillIn(template)
      if (expected !== (expected === template ? checkedText : givenText)) continue
      return answer
        ? { kind: 'answered', answer, index }
        : { kind: 'ask', reason: 'the approval of the plan has expired' }
    }
    return { kind: 'ask', reason: 'it differs from the plan' }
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
      isComplete &&= value !== undefined
      if (!whole) return escaped(String(value))
      let json = stringifyJson(value)
      for (let length = quote.length; length > 1; length >>= 1) json = escaped(json)
      return json
    })
    return isComplete ? text : undefined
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
