import { type ApprovalOutcome, type ApprovalRequest, type Context, RELOAD_QUESTION } from 'sluice'
import { askLine } from './prompt.ts'
import { isInteractive, printNote } from './terminal.ts'

/** Only a person at the terminal can confirm a file that a tool may have written. `--yes` is never asked. */
export function confirmReloads(ctx: Context): void {
  // One question at a time, or the key that approves a call would also confirm a reload.
  let last: Promise<unknown> = Promise.resolve()
  const inTurn = (request: ApprovalRequest, next: () => Promise<ApprovalOutcome>): Promise<ApprovalOutcome> => {
    const isReload = request.name === RELOAD_QUESTION
    if (!isInteractive()) return isReload ? Promise.resolve('unavailable') : next()
    const answer = last.then(() => (isReload ? ask(request) : next()))
    last = answer.catch(() => {})
    return answer
  }
  ctx.on('approval/request', inTurn, { prepend: true })
}

async function ask({ reason, signal }: ApprovalRequest): Promise<ApprovalOutcome> {
  printNote(`\n${reason}. Look at the change first: it can lift any rule.`, 'yellow')
  const answer = await askLine('Load it? [y/N] ', signal)
  if (answer === undefined) return 'cancelled'
  return /^y(es)?$/i.test(answer.trim()) ? 'allowed-once' : 'rejected'
}
