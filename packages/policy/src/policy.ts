import { messageOf } from '@sluice/core/internal'
import { z } from 'zod'
import { type Condition, compileCondition, type Facts, summaryOf } from './condition.ts'

const Pattern = z.string().min(1)
const When = z.string().superRefine((source, context) => {
  try {
    compileCondition(source)
  } catch (error) {
    context.addIssue({ code: 'custom', message: messageOf(error) })
  }
})
const RuleConfig = z.strictObject({ tool: Pattern, when: When.optional(), reason: z.string().min(1).optional() })
const AskRuleConfig = RuleConfig.extend({ approvers: z.array(z.string().min(1)).min(1).optional() })
const Rules = z.array(z.union([Pattern, RuleConfig])).default([])
const AskRules = z.array(z.union([Pattern, AskRuleConfig])).default([])

export const PolicyConfig = z
  .strictObject({ allow: Rules, ask: AskRules, deny: Rules, readOnly: z.array(Pattern).optional() })
  .prefault({})
export type PolicyRules = NonNullable<z.input<typeof PolicyConfig>>

export type Ruling = 'allow' | 'ask' | 'deny'

/** What the policy says of one call. With no `reason`, `ask` is the default question: no rule matched. */
export interface Verdict {
  readonly ruling: Ruling
  readonly reason?: string | undefined
  /** The rule that decided, in words. */
  readonly rule?: string
  /** The groups of each matching rule that names approvers. Each list needs an approval by one of its members. */
  readonly approvers?: readonly (readonly string[])[]
}

interface Rule {
  readonly ruling: Ruling
  readonly tool: string
  readonly matches: (name: string) => boolean
  readonly when: (Condition & { source: string }) | undefined
  /** What it says of a call that it matches. */
  readonly verdict: Verdict
}

/** The rules of one `policy` key. */
export interface CompiledRules {
  readonly rules: readonly Rule[]
  readonly readOnly: readonly string[]
}

/** The reason of an `ask` rule that gives none and has no condition. */
export const POLICY_ASKS = 'the policy asks for it'

const ALLOW: Verdict = { ruling: 'allow' }
const ASK_BY_DEFAULT: Verdict = { ruling: 'ask' }
const STRICTEST_FIRST = ['deny', 'ask', 'allow'] as const

export function compileRules(given: PolicyRules | undefined): CompiledRules {
  const config = PolicyConfig.parse(given)
  const rules = STRICTEST_FIRST.flatMap((ruling) =>
    config[ruling].map((entry): Rule => {
      const { tool, when, reason, approvers }: z.output<typeof AskRuleConfig> =
        typeof entry === 'string' ? { tool: entry } : entry
      const condition = when === undefined ? undefined : { ...compileCondition(when), source: when }
      const standard = when ? `it meets the rule \`${when}\`` : ruling === 'ask' ? POLICY_ASKS : undefined
      const verdict = {
        ruling,
        reason: ruling === 'allow' ? undefined : (reason ?? standard),
        rule: `${ruling} ${tool}${when ? ` when ${when}` : ''}`,
        ...(approvers && { approvers: [approvers] }),
      }
      return { ruling, tool, matches: matcher([tool]), when: condition, verdict }
    }),
  )
  return { rules, readOnly: config.readOnly ?? [] }
}

/** The rules that hold in one scope: a pure function of the tool, its arguments, the user and the run so far. */
export class Policy {
  readonly marksReadOnly: (name: string) => boolean
  readonly usesSeen: boolean
  readonly namesApprovers: boolean
  readonly #rules: Rule[]
  readonly #readOnly: string[]
  readonly #rulesByTool = new Map<string, Rule[]>()

  /** Only the deployment can allow a tool or mark it read-only, so a preset is never looser than its deployment. */
  constructor(deployment: readonly CompiledRules[], inner: readonly CompiledRules[] = []) {
    const stricter = inner.flatMap(({ rules }) => rules).filter(({ ruling }) => ruling !== 'allow')
    const all = [...stricter, ...deployment.flatMap(({ rules }) => rules)]
    this.#rules = STRICTEST_FIRST.flatMap((ruling) => all.filter((rule) => rule.ruling === ruling))
    this.#readOnly = deployment.flatMap(({ readOnly }) => readOnly)
    this.marksReadOnly = matcher(this.#readOnly)
    this.usesSeen = all.some(({ when }) => when?.usesSeen)
    this.namesApprovers = all.some(({ verdict }) => verdict.approvers)
  }

  /** What can be said before the arguments are known. It is `ask` wherever they matter. */
  ruling(name: string, isHarmless: boolean): Ruling {
    let mayAsk = false
    for (const { ruling, when } of this.#rulesFor(name)) {
      if (!when) return ruling === 'allow' && mayAsk ? 'ask' : ruling
      mayAsk ||= ruling !== 'allow'
    }
    return isHarmless && !mayAsk ? 'allow' : 'ask'
  }

  /** Without `facts`, only the rules that have no `when` count. */
  decide(name: string, isHarmless: boolean, facts?: Facts): Verdict {
    let found: Verdict | undefined
    for (const rule of this.#rulesFor(name)) {
      if (rule.ruling === 'allow' && (isHarmless || found)) break
      // An earlier rule that asks must not hide a later one's approvers.
      if (found && !rule.verdict.approvers) continue
      const verdict = verdictOf(rule, facts)
      if (verdict && verdict.ruling !== 'ask') return verdict
      if (verdict) found = found ? stricter(found, verdict) : verdict
    }
    return found ?? (isHarmless ? ALLOW : ASK_BY_DEFAULT)
  }

  /** Every tool name or pattern in the rules, with the key that it stands under and the arguments that its rule reads. */
  patterns(): { key: string; pattern: string; argumentNames?: readonly string[] }[] {
    const inRules = this.#rules.flatMap(({ ruling: key, tool, when }) => [
      { key, pattern: tool, argumentNames: when?.argumentNames },
      ...(when?.patterns ?? []).map((pattern) => ({ key, pattern })),
    ])
    return [...inRules, ...this.#readOnly.map((pattern) => ({ key: 'readOnly', pattern }))]
  }

  #rulesFor(name: string): Rule[] {
    let rules = this.#rulesByTool.get(name)
    if (!rules) this.#rulesByTool.set(name, (rules = this.#rules.filter(({ matches }) => matches(name))))
    return rules
  }
}

function verdictOf({ ruling, when, verdict }: Rule, facts: Facts | undefined): Verdict | undefined {
  try {
    return !when || (facts && when.holds(facts)) ? verdict : undefined
  } catch (error) {
    // A rule that cannot be evaluated never allows, and always denies or asks.
    const reason = `the rule \`${when?.source}\` cannot be evaluated (${summaryOf(error)})`
    return ruling === 'allow' ? undefined : { ...verdict, reason }
  }
}

/** A rule's `ask` is stricter than the default question, which a grant can answer. Approvers add up. */
export function stricter(a: Verdict, b: Verdict): Verdict {
  const rank = ({ ruling, reason, approvers }: Verdict): number =>
    3 * STRICTEST_FIRST.indexOf(ruling) - (approvers ? 2 : reason ? 1 : 0)
  if (a.approvers && b.approvers) return { ...a, approvers: [...a.approvers, ...b.approvers] }
  return rank(b) < rank(a) ? b : a
}

/** A test for tool names. In a pattern, `*` stands for any run of characters, dots included. */
export function matcher(patterns: readonly string[]): (name: string) => boolean {
  if (!patterns.length) return () => false
  const alternatives = patterns.map((pattern) => pattern.split(/\*+/).map(RegExp.escape).join('.*'))
  const expression = new RegExp(`^(?:${alternatives.join('|')})$`, 's')
  return (name) => expression.test(name)
}

/** The calls that a run has been allowed, and the tools that its conversation has called. */
export class CallHistory {
  readonly counts: Map<string, number>
  readonly #conversation: Set<string>
  readonly #matchers = new Map<string, (name: string) => boolean>()

  constructor(conversation = new Set<string>(), counts = new Map<string, number>()) {
    this.#conversation = conversation
    this.counts = counts
  }

  add(name: string): void {
    this.counts.set(name, (this.counts.get(name) ?? 0) + 1)
    this.#conversation.add(name)
  }

  /** For a tool whose result reached this run from another. */
  addSeen(name: string): void {
    this.#conversation.add(name)
  }

  count(pattern: string): number {
    const matches = this.#matcher(pattern)
    let sum = 0
    for (const [name, count] of this.counts) if (matches(name)) sum += count
    return sum
  }

  seen(pattern: string): boolean {
    const matches = this.#matcher(pattern)
    for (const name of this.#conversation) if (matches(name)) return true
    return false
  }

  /** A copy to try calls on. */
  fork(): CallHistory {
    return new CallHistory(new Set(this.#conversation), new Map(this.counts))
  }

  #matcher(pattern: string): (name: string) => boolean {
    let matches = this.#matchers.get(pattern)
    if (!matches) this.#matchers.set(pattern, (matches = matcher([pattern])))
    return matches
  }
}
