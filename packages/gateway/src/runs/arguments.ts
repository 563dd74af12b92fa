import type { Tool } from '@modelcontextprotocol/server'
import { SluiceError } from '@sluice/core'
import { RUN_CODE } from '@sluice/tools'
import { z } from 'zod'

export const RESUME_RUN = 'resume_run'

export const DRY_RUN_SCHEMA = {
  type: 'boolean',
  description: `Runs the reads, and only plans the writes. ${RESUME_RUN} carries out the plan if a person approves.`,
}

export const RESUME_RUN_TOOL: Tool = {
  name: RESUME_RUN,
  description:
    'Continues a run that paused, was planned, was cut off or is still going, repeating nothing. It cannot approve.',
  inputSchema: {
    type: 'object',
    properties: { runId: { type: 'string' } },
    required: ['runId'],
    additionalProperties: false,
  },
}

const ResumeArguments = z.strictObject({ runId: z.string().regex(/^[\w-]{1,100}$/) })

export type Task = { runId: string } | { runId?: undefined; arguments: Record<string, unknown>; dryRun: boolean }

/** Takes the arguments that are the gateway's own. The gate checks the rest. */
export function readTask(tool: string, args: Record<string, unknown>): Task {
  if (tool === RESUME_RUN) {
    const { data } = ResumeArguments.safeParse(args)
    return data ?? refuse(RESUME_RUN, 'pass the id of a run as runId, and nothing else. Only a person can answer')
  }
  const { dryRun = false, ...rest } = args
  return typeof dryRun === 'boolean' ? { arguments: rest, dryRun } : refuse(RUN_CODE, 'dryRun must be true or false')
}

function refuse(tool: string, problem: string): never {
  throw new SluiceError(`Invalid arguments for ${tool}: ${problem}.`, 'INVALID_ARGS')
}
