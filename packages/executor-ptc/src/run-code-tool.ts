import type { SandboxMode } from '@sluice/core'
import type { PtcRuntime } from '@sluice/ptc-runtime'
import { describeSuccess, type RunCodeValue, toRunCodeValue } from '@sluice/runs/internal'
import type { SandboxPolicyService } from '@sluice/sandbox-policy'
import { WIDENING_PARAMETERS } from '@sluice/sandbox-policy/internal'
import { findLanguage } from '@sluice/sdk/internal'
import { defineTool, RUN_CODE, type Tool } from '@sluice/tools'
import type { TransportContext } from '@sluice/tools/internal'
import { z } from 'zod'

export type RunCodeArguments = {
  code: string
  description: string
  timeoutMs?: number
  sandbox_permissions?: SandboxMode
  justification?: string
}

/** What the model should read with a value, and that is no part of the value. */
interface Notes {
  after: (string | undefined)[]
  /** How a later program gets the whole value. */
  ifCut: string | undefined
}

/** By the arguments of the call, since a listener may replace its value. */
const notes = new WeakMap<RunCodeArguments, Notes>()

export function setNotes(args: RunCodeArguments, given: Notes): void {
  notes.set(args, given)
}

function render(args: RunCodeArguments, value: unknown, maxBytes: number): string {
  const { after = [], ifCut } = notes.get(args) ?? {}
  const { logs, result } = toRunCodeValue(value)
  const note = after.some(Boolean) ? `\n\n${after.filter(Boolean).join('\n')}` : ''
  return describeSuccess(logs, result, maxBytes - Buffer.byteLength(note), ifCut) + note
}

/** `run_code` as it reads for one runtime. */
export function createRunCodeTool(
  runtime: PtcRuntime | undefined,
  outputBytes: number,
  sandboxPolicy: () => SandboxPolicyService | undefined,
  execute: (args: RunCodeArguments, context: TransportContext) => Promise<RunCodeValue>,
): Tool {
  const language = runtime && findLanguage(runtime.language)
  const timeout = runtime?.timeout
  const prose = [
    `Runs a ${language ? `${language.title} ` : ''}program that calls tools. Give the program as \`code\`, and a few words on what it does as \`description\`.`,
    runtime && language?.usage[runtime.programFormat],
    "Its working directory is the session's, fixed at launch. Each tool that it calls keeps its own policy.",
    runtime?.executionInstructions,
  ]
  const parameters = z.strictObject({
    code: z.string().describe('The program.'),
    description: z
      .string()
      .refine((text) => text.trim() !== '', 'say in a few words what the program does')
      .describe('What it does, for the user.'),
    ...(timeout && {
      timeoutMs: z.number().positive().optional().describe(`Default ${timeout.defaultMs}, at most ${timeout.maxMs}.`),
    }),
    ...(runtime?.sandboxMode && WIDENING_PARAMETERS),
  })
  return defineTool({
    name: RUN_CODE,
    description: prose.filter(Boolean).join(' '),
    parameters,
    ...(runtime?.sandboxMode && {
      needsApproval: (args, context) =>
        sandboxPolicy()?.needsApproval({ name: RUN_CODE, arguments: args as RunCodeArguments, context }) ?? false,
    }),
    presentCall: ({ description, code }) => ({ title: description, detail: code }),
    output: { render: (args, value: RunCodeValue) => render(args as RunCodeArguments, value, outputBytes) },
    execute: (args, context) => execute(args as RunCodeArguments, context as TransportContext),
  })
}
