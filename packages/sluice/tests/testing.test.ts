import { expect, it } from 'vitest'
import { defineTool, z } from '../src/index.ts'
import { callTool } from '../src/testing.ts'

const refund = defineTool({
  name: 'refund',
  description: 'Refunds.',
  parameters: z.object({ amount: z.number(), currency: z.string().default('EUR') }),
  output: { schema: z.looseObject({ amount: z.number().positive() }) },
  needsApproval: ({ amount }) => amount > 100 && 'it is large',
  execute(args, { user, appContext, reportProgress }) {
    if (args.amount === 13) throw Object.assign(new Error('Declined.'), { code: 'DECLINED', status: 402 })
    reportProgress({ progress: 1 })
    return { ...args, to: user.id, appContext, at: new Date(0) }
  },
})

it('gives the value as a program would get it', async () => {
  const updates = []
  const options = { user: { id: 'ada' }, appContext: 'app', onProgress: (update) => updates.push(update) }
  const value = { amount: 5, currency: 'EUR', to: 'ada', appContext: 'app', at: '1970-01-01T00:00:00.000Z' }
  expect(await callTool(refund, { amount: 5 }, options)).toEqual(value)
  expect(updates).toEqual([{ progress: 1 }])
  expect(await callTool(refund, { amount: 500 }, { approve: true })).toMatchObject({ amount: 500, to: 'local' })
})

it.each([
  [{ amount: '5' }, {}, { code: 'INVALID_ARGS' }],
  [{ amount: -5 }, {}, { code: 'INVALID_OUTPUT' }],
  [{ amount: 13 }, {}, { code: 'DECLINED', status: 402, message: 'Declined.' }],
  [{ amount: 500 }, {}, { code: 'NEEDS_APPROVAL', message: expect.stringContaining('it is large') }],
  [{ amount: 500 }, { approve: false }, { code: 'DENIED' }],
  [{ amount: 5 }, { policy: { deny: [{ tool: 'refund', when: 'user.id == "local"' }] } }, { code: 'DENIED' }],
])('rejects %j with %j', async (args, options, error) => {
  await expect(callTool(refund, args, options)).rejects.toMatchObject(error)
})
