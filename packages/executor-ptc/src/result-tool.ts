import { findResult } from '@sluice/runs/internal'
import type { Sessions } from '@sluice/session'
import { defineTool, type Tool } from '@sluice/tools'
import type { TransportContext } from '@sluice/tools/internal'
import { z } from 'zod'

export const GET_RESULT = 'get_result'

export function createResultTool(sessions: () => Sessions | undefined): Tool {
  return defineTool({
    name: GET_RESULT,
    description: 'Gives the whole value of an earlier run.',
    parameters: z.object({ runId: z.string() }),
    readOnly: true,
    // The value is in the store already, so the log only names it.
    output: { render: ({ runId }) => `The value of run ${runId}.` },
    async execute({ runId }, context) {
      const { session, run } = context as TransportContext
      const { value, names } = await findResult(runId, session, sessions())
      session?.append('tool/result-read', { runId, names })
      for (const name of names) run.history.addSeen(name)
      return value
    },
  })
}
