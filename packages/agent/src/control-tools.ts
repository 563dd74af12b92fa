import { defineTool, type Tool } from '@sluice/tools'
import { z } from 'zod'

export const ASK_USER = 'ask_user'
export const UPDATE_PLAN = 'update_plan'

/**
 * The tools that every agent brings. They steer the conversation and do no work, so name them in a PTC executor's
 * `directTools`, and in any `allow` restriction that agents run under.
 */
export const CONTROL_TOOLS: readonly string[] = Object.freeze([ASK_USER, UPDATE_PLAN])

const PlanStep = z.object({ step: z.string().min(1).max(500), status: z.enum(['pending', 'in_progress', 'completed']) })
export type PlanStep = z.infer<typeof PlanStep>

declare module '@sluice/session' {
  interface SessionEvents {
    'turn/plan': { plan: PlanStep[] }
  }
}

/** It ends the turn instead of waiting, so an open question holds no program or process, and survives a restart. */
const askUser = defineTool({
  name: ASK_USER,
  description:
    "Asks the user something that you cannot find out or safely assume. It ends your turn; the answer is the user's next message.",
  parameters: z.object({ question: z.string().trim().min(1) }),
  readOnly: true,
  execute(_, { concludeTurn }) {
    concludeTurn()
    return 'The question was passed on.'
  },
})

const updatePlan = defineTool({
  name: UPDATE_PLAN,
  description: 'Shows the user your plan for a long task, in place of the last one. It does none of the work.',
  parameters: z.object({ plan: z.array(PlanStep).max(50) }),
  readOnly: true,
  execute({ plan }, { session }) {
    session?.append('turn/plan', { plan })
    return 'The plan was updated.'
  },
})

export const controlTools: readonly Tool[] = [askUser, updatePlan]
