import { formatJson } from '@sluice/core/internal'
import type { ApprovalOutcome, ApprovalRequest, Context } from 'sluice'
import { askLine } from './prompt.ts'
import { isInteractive, oneLine, printNote } from './terminal.ts'

const INDENTED_LEVELS = 8

/** Answers this command's questions: all with yes, or by asking at the terminal. With neither, nobody answers. */
export function answerApprovals(ctx: Context, { yes }: { yes?: boolean }): void {
  if (yes) ctx.on('approval/request', async () => 'allowed-once')
  else if (isInteractive()) ctx.on('approval/request', ask)
}

async function ask({ name, arguments: args, reason, signal }: ApprovalRequest): Promise<ApprovalOutcome> {
  printNote(`\n${oneLine(name, 200)} needs approval: ${reason}.`, 'yellow')
  // All of them: what is approved must be what was seen.
  printNote(formatJson(args, INDENTED_LEVELS), 'reset')
  const answer = await askLine('Run it? [y/N] ', signal)
  if (answer === undefined) return 'cancelled'
  return /^y(es)?$/i.test(answer.trim()) ? 'allowed-once' : 'rejected'
}
