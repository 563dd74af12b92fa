import { z } from 'zod'
import { matcher } from './patterns.ts'

const patterns = z.array(z.string().min(1)).default([])

export const PolicyConfig = z.strictObject({ allow: patterns, ask: patterns, deny: patterns }).prefault({})
export type PolicyRules = NonNullable<z.input<typeof PolicyConfig>>

export type Ruling = 'allow' | 'ask' | 'deny'
export type Policy = Record<Ruling, (name: string) => boolean>

export function compilePolicy(rules: PolicyRules | undefined): Policy {
  const { allow, ask, deny } = PolicyConfig.parse(rules)
  return { allow: matcher(allow), ask: matcher(ask), deny: matcher(deny) }
}

/**
 * What the rules say about a tool. `scopes` holds each visible scope's policies, with the deployment's last.
 * Any scope can deny or ask, but only the deployment can allow, so a preset is never looser than its deployment.
 */
export function rule(scopes: readonly { policies: readonly Policy[] }[], name: string, isHarmless: boolean): Ruling {
  let asks = false
  for (const { policies } of scopes) {
    for (const policy of policies) {
      if (policy.deny(name)) return 'deny'
      asks ||= policy.ask(name)
    }
  }
  if (asks) return 'ask'
  return isHarmless || scopes.at(-1)?.policies.some((policy) => policy.allow(name)) ? 'allow' : 'ask'
}

export function stricter(a: Ruling | undefined, b: Ruling): Ruling {
  return a === 'deny' || (a === 'ask' && b === 'allow') ? a : b
}
