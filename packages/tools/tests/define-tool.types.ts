// Checked by tsc, and never run.
import type { JsonObject, JsonValue } from '@sluice/core'
import { z } from 'zod'
import { defineTool, type Tool, type ToolContext, type ToolDefinition } from '../src/index.ts'

const base = { name: 'refund', description: 'Refunds.', parameters: z.object({}) }
const parameters = z.object({ amount: z.number(), currency: z.string().default('EUR'), note: z.string().optional() })
const Receipt = z.object({
  id: z.string(),
  state: z.enum(['paid', 'due']),
  items: z.array(z.object({ n: z.number() })),
})
const output = { schema: Receipt }

const refund = defineTool({
  ...base,
  parameters,
  output: { schema: Receipt, render: ({ amount }, { id }) => `${id.trim()} ${amount.toFixed()}` },
  needsApproval: ({ amount }, { user }) => amount > 100 && !user.groups.includes('managers'),
  execute: async ({ amount }, { user, idempotencyKey }) => ({
    id: user.id + idempotencyKey.trim(),
    state: 'paid',
    items: [{ n: amount }],
  }),
})

const context: ToolContext = {
  callId: 'call',
  signal: new AbortController().signal,
  agent: undefined,
  session: undefined,
  addContent() {},
  addContext() {},
  concludeTurn() {},
  reportProgress() {},
}

// A tool keeps its types.
;(await refund.execute({ amount: 1 }, context)).id satisfies string
// @ts-expect-error
refund.execute({ nonsense: true }, context)
// @ts-expect-error
refund.execute({ amount: '1' }, context)
// @ts-expect-error
;(await refund.execute({ amount: 1 }, context)).id satisfies number

// A result may not contradict its schema.
// @ts-expect-error
defineTool({ ...base, output, execute: () => 'paid' })
// @ts-expect-error
defineTool({ ...base, output, execute: async () => ({ id: 1, state: 'paid', items: [] }) })
// @ts-expect-error
defineTool({ ...base, output, execute: async (_args) => ({ id: 'a', state: 'paid' }) })
// @ts-expect-error
defineTool({ ...base, output, execute: (_args) => ({ id: 'a', state: 'lost', items: [] }) })
// @ts-expect-error
defineTool({ ...base, output: { schema: Receipt, render: (_, { id }) => id }, execute: (_args) => ({ id: 1 }) })
// @ts-expect-error
defineTool({ ...base, output, execute: () => ({ id: 'a', state: 'paid', items: [{ n: 'one' }] }) })
// @ts-expect-error
defineTool({ ...base, output, execute: () => ({}) })
// @ts-expect-error
defineTool({ ...base, output, execute: async () => {} })
// @ts-expect-error
defineTool({ ...base, output: { schema: z.number() }, execute: async () => 'one' })
// @ts-expect-error
defineTool({ ...base, output: { schema: z.record(z.string(), z.number()) }, execute: () => ({ a: 'one' }) })
// @ts-expect-error
defineTool({ ...base, output: { schema: z.looseObject({ a: z.number() }) }, execute: () => ({ a: 'one' }) })

// It may be anything whose JSON could fit.
interface Row {
  id: string
  state: string
  items: readonly { n: number }[]
  more: Date
}
declare const row: Row
declare const loose: { json: JsonValue; object: JsonObject; record: Record<string, unknown>; unknown: unknown }
defineTool({ ...base, output, execute: () => row })
defineTool({ ...base, output, execute: () => ({ id: 'a', state: 'due', items: [{ n: 1 }] }) as const })
defineTool({ ...base, output, execute: async () => ({ id: 'a', state: 'due', items: [], more: 1 }) })
defineTool({ ...base, output, execute: () => ({ ...row, id: new Date(), items: new Set([{ n: 1 }]) }) })
defineTool({ ...base, output, execute: () => ({ ...row, items: loose.unknown }) })
defineTool({ ...base, output, execute: async () => loose.unknown })
defineTool({ ...base, output, execute: () => loose.json })
defineTool({ ...base, output, execute: () => loose.object })
defineTool({ ...base, output, execute: () => loose.record })
defineTool({ ...base, output, execute: () => JSON.parse('{}') })
defineTool({ ...base, output, execute: () => [row].find(Boolean) })
defineTool({ ...base, output, execute: () => Promise.reject(new Error('No.')) })
defineTool({ ...base, output: { schema: Receipt.nullable() }, execute: () => [row].find(Boolean) })
defineTool({ ...base, output: { schema: z.null() }, execute: async () => {} })
defineTool({ ...base, output: { schema: z.looseObject({ id: z.string() }) }, execute: () => row })
defineTool({ ...base, output: { schema: z.record(z.string(), z.number()) }, execute: () => new Map([['a', 1]]) })
defineTool({ ...base, output: { schema: z.tuple([z.string(), z.number()]) }, execute: () => ['a', 1] })
defineTool({ ...base, output: { schema: z.object({ n: z.number().default(1) }) }, execute: () => ({}) })
defineTool({ ...base, output: { schema: z.json() }, execute: () => row })
defineTool({ ...base, output: { schema: { type: 'number' } }, execute: () => 1 })
interface Thread {
  at: Date
  replies: Thread[]
}
type StoredThread = { at: string; replies: StoredThread[] }
declare const thread: { value: Thread; schema: z.ZodType<StoredThread, StoredThread> }
defineTool({ ...base, output: { schema: thread.schema }, execute: () => thread.value })
defineTool({ ...base, output, execute: (): object => row })
const Outcome = z.union([z.object({ ok: z.literal(true), id: z.string() }), z.object({ ok: z.literal(false) })])
defineTool({
  ...base,
  parameters,
  output: { schema: Outcome },
  execute: async ({ amount }) => (amount ? { ok: true, id: 'a' } : { ok: false }),
})

// What compiled against 0.1.0.
const dated = defineTool({
  ...base,
  parameters: z.object({ on: z.iso.date().transform((on) => new Date(on)) }),
  execute: ({ on }) => on.getTime(),
})
const plain = defineTool({
  ...base,
  parameters: { type: 'object' },
  execute: (args, _context: ToolContext) => args.any,
})
const explicit = defineTool<typeof parameters, string>({ ...base, parameters, execute: ({ currency }) => currency })
const definition: ToolDefinition<typeof parameters, number> = { ...base, parameters, execute: ({ amount }) => amount }
const wrapped: Tool = { ...refund, execute: (args, given) => refund.execute(args, given) }
definition.execute({ amount: 1, currency: 'EUR' }, context)
plain.execute({ any: 1 }, context)
export const tools: Tool[] = [
  refund,
  dated,
  plain,
  explicit,
  wrapped,
  defineTool(definition),
  defineTool(wrapped),
  defineTool({ ...refund, name: 'other' }),
]
export const generic = <P extends z.ZodType, Value>(given: ToolDefinition<P, Value>): Tool => defineTool(given)
export const withSchema = <S extends z.ZodType>(schema: S, execute: () => Promise<z.input<S>>): Tool =>
  defineTool({ ...base, output: { schema }, execute })
