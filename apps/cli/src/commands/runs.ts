import { textOf } from '@sluice/core'
import { stringifyJson } from '@sluice/core/internal'
import { type Command, InvalidArgumentError, Option } from 'commander'
import type { RunDetails, RunSummary } from 'sluice'
import { positiveInteger } from '../arguments.ts'
import { action } from '../command.ts'
import { listIds, showRequests } from '../run-output.ts'
import { oneLine, printJson, printNote, printResult } from '../terminal.ts'
import { type GlobalOptions, withStore } from '../with-sluice.ts'

const STATUSES = ['running', 'interrupted', 'paused', 'planned', 'ok', 'failed']
const UNIT_MS: Record<string, number> = { s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000 }

export function addRunsCommands(program: Command): void {
  program
    .command('runs')
    .description('list runs, newest first')
    .addOption(new Option('--status <status>', 'only runs in this state').choices(STATUSES))
    .option('--limit <n>', 'the most runs to show (default: 100)', positiveInteger)
    .action(action(list))
  program
    .command('show')
    .description('show a run with its calls')
    .argument('<run>', "the run's id")
    .action(action(show))
  program
    .command('prune')
    .description('delete old runs and conversations')
    .requiredOption('--older-than <age>', 'such as 30d or 12h', age)
    .option('--all', 'also runs that are paused, planned or interrupted')
    .action(action(prune))
}

function age(text: string): number {
  const [, count, unit = ''] = /^(\d+)([smhd])$/.exec(text) ?? []
  if (!count) throw new InvalidArgumentError('Expected a number and s, m, h or d, such as 30d.')
  return Number(count) * (UNIT_MS[unit] as number)
}

function describe({ runId, status, createdAt, description }: RunSummary): string {
  return `${runId}  ${new Date(createdAt).toLocaleString('sv')}  ${status.padEnd(11)}  ${oneLine(description, 60)}`
}

function list(flags: GlobalOptions & { status?: RunSummary['status']; limit?: number }): Promise<void> {
  return withStore(flags, async ({ ctx }) => {
    const runs = await ctx.runs.list(flags)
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
  at,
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
  const details = [answer.for && `for ${answer.for}`, stop && 'and stop', by && `by ${by}`, via && `through ${via}`]
  const line = [decision, subject.join(', '), ...details].filter(Boolean).join(' ')
  return `${new Date(at).toLocaleString('sv')}  ${line}${reason ? `: ${oneLine(reason, 2000)}` : ''}`
}

function prune(flags: GlobalOptions & { olderThan: number; all?: boolean }): Promise<void> {
  return withStore(flags, async ({ ctx }) => {
    const keepStatuses = flags.all ? [] : ['paused', 'planned', 'running']
    const removed = await ctx.sessions.prune({ olderThanMs: flags.olderThan, keepStatuses })
    if (flags.json) printJson(JSON.stringify({ removed }))
    else printResult(`Runs and conversations removed: ${removed}.`)
  })
}
