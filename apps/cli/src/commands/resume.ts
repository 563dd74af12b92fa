import { SluiceError } from '@sluice/core'
import { stringifyJson } from '@sluice/core/internal'
import { type Command, Option } from 'commander'
import type { Answer, ResumeOptions } from 'sluice'
import { answerApprovals } from '../approvals.ts'
import { action } from '../command.ts'
import { interrupted } from '../interrupts.ts'
import { commandLine, continueCommand, reportRun, showCall, showRequests } from '../run-output.ts'
import { printJson, printNote } from '../terminal.ts'
import { type GlobalOptions, withSluice, withStore } from '../with-sluice.ts'

export function addResumeCommands(program: Command): void {
  const addAnswer = (decision: 'approve' | 'deny'): Command =>
    program
      .command(decision)
      .description(`${decision} the first call that a run waits for, or its plan`)
      .argument('<run>', "the run's id")
      .option('--request <id>', 'answer this request, and only if the run still waits for it')
      .option('--all', 'answer every call that waits for approval')
      .action(action((runId: string, flags: AnswerFlags) => answer(decision, runId, flags)))
  addAnswer('approve').addOption(
    new Option('--for <reach>', 'also allow the tool for this run or always, or say that it only reads').choices([
      'run',
      'always',
      'read-only',
    ]),
  )
  addAnswer('deny')
    .option('--reason <text>', 'what the program and the model are told')
    .option('--stop', 'end the run, so that it makes no more writes')
  program
    .command('resume')
    .description('continue a run that paused, was planned or lost its host')
    .argument('<run>', "the run's id")
    .addOption(
      new Option('--in-doubt <choice>', 'for a write that may have happened').choices(['retry', 'skip', 'fail']),
    )
    .option('--request <id>', 'the one write that --in-doubt is for')
    .option('--allow-other-servers', 'go on although a server is not the one that the run began with')
    .option('--yes', 'answer yes to every question; it does not choose for a write in doubt')
    .option('--quiet', 'do not show calls as they happen')
    .action(action(resume))
}

type AnswerFlags = GlobalOptions & Pick<Answer, 'all' | 'for' | 'reason' | 'stop'> & { request?: string }
type ResumeFlags = GlobalOptions &
  Pick<ResumeOptions, 'inDoubt' | 'allowOtherServers'> & { request?: string; yes?: boolean; quiet?: boolean }

function answer(decision: 'approve' | 'deny', runId: string, flags: AnswerFlags): Promise<void> {
  return withStore(flags, async (sluice) => {
    const { request: requestId, all, reason, stop } = flags
    const requests = await sluice.ctx.runs.answer(runId, decision, {
      requestId,
      all,
      for: flags.for,
      reason,
      stop,
      via: 'cli',
      admin: true,
    })
    if (flags.json) return printJson(stringifyJson({ runId, decision, requests }))
    showRequests(requests)
    if (stop) return printNote('Denied. The run has ended.')
    if (flags.for && requests.some(({ isDefault }) => !isDefault)) {
      printNote('--for answers only the default question, so the reason above will still ask.', 'yellow')
    }
    const { agentId } = await sluice.ctx.runs.show(runId)
    const next = agentId ? continueCommand(agentId, flags) : commandLine(`resume ${runId}`, flags)
    printNote(`${decision === 'approve' ? 'Approved' : 'Denied'}. To go on: ${next}`)
  })
}

function resume(runId: string, flags: ResumeFlags): Promise<number> {
  const { inDoubt, request: requestId, allowOtherServers } = flags
  if (requestId !== undefined && !inDoubt)
    throw new SluiceError('--request needs --in-doubt. To approve a call, use `sluice approve`.', 'BAD_USAGE')
  return withSluice(flags, async (sluice) => {
    answerApprovals(sluice.ctx, flags)
    const onEvent = flags.quiet ? undefined : showCall
    const options = { inDoubt, requestId, via: 'cli', admin: true, allowOtherServers, signal: interrupted, onEvent }
    const result = await sluice.resume(runId, options)
    const code = reportRun(result, flags, { isResume: true })
    const { agentId } = result.error?.kind === 'in-conversation' ? await sluice.ctx.runs.show(runId) : {}
    if (agentId) printNote(`To go on: ${continueCommand(agentId, flags)}`, 'yellow')
    return code
  })
}
