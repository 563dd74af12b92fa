import { z } from 'zod'

/** The most rows in a plan, and so the most capabilities that are active at once. */
export const MAX_ROWS = 5

export const Digest = z.string().regex(/^[0-9a-f]{64}$/, 'expected a SHA-256 in lower-case hex')
export const Kind = z.enum(['skill', 'agent', 'mcp-server'])
export type Kind = z.infer<typeof Kind>

/** One capability, from one catalog, with exactly one content. */
export const Identity = z.object({ id: z.string(), kind: Kind, catalog: z.string(), content: Digest })
export type Identity = z.infer<typeof Identity>

export const identityOf = ({ id, kind, catalog, content }: Identity): Identity => ({ id, kind, catalog, content })

/** What a person is shown before they consent. */
const Disclosure = z.object({
  source: z.string(),
  version: z.string().optional(),
  /** Those that install it and start it. */
  commands: z.array(z.string()).optional(),
  connectsTo: z.string().optional(),
  /** The environment variables that it is given. */
  variables: z.array(z.string()).optional(),
  /** The names of the tools that it adds. */
  tools: z.string().optional(),
})
export type Disclosure = z.infer<typeof Disclosure>

/** Why a row was picked. All figures are points, where a perfect match has 1,000. */
const Why = z.object({ matched: z.array(z.string()), relevance: z.int(), history: z.int(), cost: z.int() })
export type Why = z.infer<typeof Why>

const Row = Identity.extend({
  actionability: z.enum(['load', 'install', 'manual']),
  description: z.string(),
  disclosure: Disclosure,
  /** What a person can do about a `manual` row. */
  advice: z.string().optional(),
  /** Absent when a person named the capability. */
  why: Why.optional(),
}).refine(({ id, kind }) => id.startsWith(`${kind}:`), 'an id must start with its kind')
export type Row = z.infer<typeof Row>

export const Plan = z
  .object({
    status: z.enum(['ready', 'abstained', 'degraded']),
    capabilities: z.array(Row).max(MAX_ROWS),
    /** Why it has no rows, for programs and for people. */
    code: z.string().optional(),
    reason: z.string().optional(),
    audit: z.object({
      policy: Digest,
      poolSize: z.int(),
      evaluations: z.int(),
      /** The best matches among those that could not be used. */
      dropped: z.array(z.object({ id: z.string(), reason: z.string() })),
    }),
  })
  .refine(({ status, capabilities }) => (status === 'ready') === capabilities.length > 0, 'only a ready plan has rows')
  .refine(({ status, code }) => status === 'ready' || code !== undefined, 'a plan without rows needs a code')
  .refine(({ capabilities: rows }) => new Set(rows.map(({ id }) => id)).size === rows.length, 'an id is listed twice')
export type Plan = z.infer<typeof Plan>
