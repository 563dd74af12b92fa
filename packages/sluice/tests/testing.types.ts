// Checked by tsc, and never run.
import { defineTool, z } from '../src/index.ts'
import { callTool } from '../src/testing.ts'

const refund = defineTool({
  name: 'refund',
  description: 'Refunds.',
  parameters: z.object({ amount: z.number(), currency: z.string().default('EUR') }),
  execute: async ({ amount }) => ({ amount, at: new Date() }),
})

const receipt = await callTool(refund, { amount: 1 })
receipt satisfies { amount: number; at: string }
// @ts-expect-error
receipt.amount satisfies string
// @ts-expect-error
await callTool(refund, { nonsense: true })
