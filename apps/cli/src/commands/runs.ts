import { textOf } from '@sluice/core'
import { ageMs, stringifyJson } from '@sluice/core/internal'
import { type Command, InvalidArgumentError, Option } from 'commander'
import type { AuditRow, RunDetails, RunSummary } from 'sluice'
import { positiveInteger } from '../arguments.ts'
import { action } from '../command.ts'
import { listIds, showRequests } from '../run-output.ts'
import { oneLine, printJson, printNote, printResult } from '../terminal.ts'
import { type GlobalOptions, withStore } from '../with-sluice.ts'

const STATUSES = ['running', 'interrupted', 'paused', 'planned', 'ok', 'failed']

export function addRunsCommands(program: Command): void {
  program
    .command('runs')
    .description('list runs, newest first')
    .addOption(new Option('--status <status>', 'only runs in this state').choices(STATUSES))
    .option('--user <id>', "only this user's runs")
    .option('--limit <n>', 'the most runs to show (default: 100)', positiveInteger)
    .action(action(list))
  program
    .command('show')
    .description('show a run with its calls')
    .argument('<run>', "the run's id")
    .action(action(show))
  program
    .command('audit')
    .description('list each write and each refused call: who made it, and who or what allowed it')
    .option('--user <id>', "only this user's calls")
    .option('--since <age>', 'such as 30d or 12h', age)
    .action(action(audit))
  program
    .command('prune')
    .description('delete old runs and conversations')
    .requiredOption('--older-than <age>', 'such as 30d or 12h', age)
    .option('--keep-audit', 'keep their rows for `sluice audit`')
    .option('--all', 'also runs that are paused, planned or interrupted, and audit rows that were kept before')
    .action(action(prune))
}

function age(text: string): number {
  if (!Number.isFinite(ageMs(text))) throw new InvalidArgumentError('Expected a number and s, m, h or d, such as 30d.')
  return ageMs(text)
}

function describe({ runId, status, createdAt, description, user }: RunSummary): string {
  const whose = user === 'local' ? '' : `${oneLine(user, 40)}: `
  return `${runId}  ${new Date(createdAt).toLocaleString('sv')}  ${status.padEnd(11)}  ${whose}${oneLine(description, 60)}`
}

function list(flags: GlobalOptions & { status?: RunSummary['status']; user?: string; limit?: number }): Promise<void> {
  return withStore(flags, async ({ ctx }) => {
    const runs = await ctx.runs.list({ status: flags.status, user: flags.user, limit: flags.limit })
    if (flags.json) return printJson(JSON.stringify(runs))
    if (!runs.length) printNote(flags.status ? `No run is ${flags.status}.` : 'There are no runs.')
    for (const run of runs) printResult(describe(run))
  })
}

function show(runId: string, flags: GlobalOptions): Promise<void> {
  return withStore(flags, async ({ ctx }) => {
    const run = await ctx.runs.show(runId)
    if (flags.json) printJson(stringifyJson(run))
    else printDetails(run)
  })
}

function printDetails(run: RunDetails): void {
  const section = (title: string, text: string): void => {
    if (text) printResult(`\n${title}\n${text.replace(/^(?=.)/gm, '  ')}`)
  }
  const calls = run.calls.map(({ name, status, arguments: args, content }, index) => {
    const result = content ? `\n    → ${oneLine(textOf(content))}` : ''
    // Whoever checks on a write in doubt needs all of it.
    const call = `${name} ${stringifyJson(args)}`
    return `${index + 1}. ${status.padEnd(8)} ${status === 'in-doubt' ? call : oneLine(call, 200)}${result}`
  })
  printResult(describe(run))
  section('Program', run.code.trimEnd())
  section('Calls', calls.join('\n'))
  section('Logs', run.logs.join('\n'))
  section('Result', run.value === undefined ? '' : stringifyJson(run.value))
  section('Error', run.error?.message ?? '')
  section('Answers', run.answers.map(describeAnswer).join('\n'))
  if (!run.pending.length) return
  printResult('')
  showRequests(run.pending, run.description)
  printResult(`\nRequests\n${listIds(run.pending)}`)
}

function describeAnswer({
  time,
  decision,
  tools,
  reason,
  stop,
  by,
  via,
  ...answer
}: RunDetails['answers'][number]): string {
  const subject = [...Map.groupBy(tools, (name) => name)].map(([name, { length }]) =>
    length > 1 ? `${name} ×${length}` : name,
  )
  const details = [
    answer.for && `for ${answer.for}`,
    stop && 'and stop',
    by && `by ${oneLine(by)}`,
    answer.admin && 'as an admin',
    via && `through ${via}`,
  ]
  const line = [decision, subject.join(', '), ...details].filter(Boolean).join(' ')
  return `${new Date(time).toLocaleString('sv')}  ${line}${reason ? `: ${oneLine(reason, 2000)}` : ''}`
}

function audit(flags: GlobalOptions & { user?: string; since?: number }): Promise<void> {
  return withStore(flags, async ({ ctx }) => {
    const since = flags.since === undefined ? undefined : Date.now() - flags.since
    const rows = await ctx.runs.audit({ user: flags.user, since })
    if (flags.json) return printJson(JSON.stringify(rows))
    if (!rows.length) printNote('There are no writes and no refused calls.')
    for (const row of rows) printResult(describeRow(row))
  })
}

function describeRow({
  time,
  runId,
  user,
  tool,
  status,
  approvedBy,
  deniedBy,
  rule,
  grant,
  via,
  admin,
}: AuditRow): string {
  const basis = [
    approvedBy && (grant ? `grant ${grant} by ${approvedBy}` : `approved by ${approvedBy}`),
    deniedBy && `denied by ${deniedBy}`,
    admin && 'as an admin',
    via && `through ${via}`,
    rule && `(rule: ${rule})`,
  ]
  const columns = [new Date(time).toLocaleString('sv'), runId, user, tool, status, basis.filter(Boolean).join(' ')]
  return columns
    .map((text) => oneLine(text, 500))
    .join('  ')
    .trimEnd()
}

function prune(flags: GlobalOptions & { olderThan: number; keepAudit?: boolean; all?: boolean }): Promise<void> {
  return withStore(flags, async ({ ctx }) => {
    const removed = await ctx.runs.prune({ olderThanMs: flags.olderThan, keepAudit: flags.keepAudit, all: flags.all })
    if (flags.json) printJson(JSON.stringify({ removed }))
    else printResult(`Runs and conversations removed: ${removed}.`)
  })
}
