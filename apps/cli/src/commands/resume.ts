import { stringifyJson } from '@sluice/core/internal'
import { type Command, Option } from 'commander'
import type { ResumeOptions } from 'sluice'
import { answerApprovals } from '../approvals.ts'
import { action } from '../command.ts'
import { interrupted } from '../interrupts.ts'
import { commandLine, reportRun, showCall, showRequests } from '../run-output.ts'
import { printJson, printNote } from '../terminal.ts'
import { type GlobalOptions, withSluice, withStore } from '../with-sluice.ts'

export function addResumeCommands(program: Command): void {
  for (const decision of ['approve', 'deny'] as const) {
    program
      .command(decision)
      .description(`${decision} what a run waits for`)
      .argument('<run>', "the run's id")
      .option('--request <id>', 'answer only if the run still waits for this request')
      .action(action((runId: string, flags: AnswerFlags) => answer(decision, runId, flags)))
  }
  program
    .command('resume')
    .description('continue a run that paused, was planned or lost its host')
    .argument('<run>', "the run's id")
    .addOption(
      new Option('--in-doubt <choice>', 'for a write that may have happened').choices(['retry', 'skip', 'fail']),
    )
    .option('--yes', 'answer yes to every question; it does not choose for a write in doubt')
    .option('--quiet', 'do not show calls as they happen')
    .action(action(resume))
}

type AnswerFlags = GlobalOptions & { request?: string }
type ResumeFlags = GlobalOptions & Pick<ResumeOptions, 'inDoubt'> & { yes?: boolean; quiet?: boolean }

function answer(decision: 'approve' | 'deny', runId: string, flags: AnswerFlags): Promise<void> {
  return withStore(flags, async (sluice) => {
    const requests = await sluice[decision](runId, { requestId: flags.request })
    if (flags.json) return printJson(stringifyJson({ runId, decision, requests }))
    showRequests(requests)
    printNote(`${decision === 'approve' ? 'Approved' : 'Denied'}. To go on: ${commandLine(`resume ${runId}`, flags)}`)
  })
}

function resume(runId: string, flags: ResumeFlags): Promise<number> {
  return withSluice(flags, async (sluice) => {
    answerApprovals(sluice.ctx, flags)
    const onEvent = flags.quiet ? undefined : showCall
    return reportRun(await sluice.resume(runId, { inDoubt: flags.inDoubt, signal: interrupted, onEvent }), flags)
  })
}
