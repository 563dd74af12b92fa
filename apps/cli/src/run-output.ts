import { describeQuestion } from '@sluice/approval/internal'
import { textOf } from '@sluice/core'
import { formatJson, stringifyJson } from '@sluice/core/internal'
import { failureClassOf, showPlaceholders } from '@sluice/runs/internal'
import { PAUSED } from '@sluice/tools/internal'
import type { PendingRequest, RunResult, SessionEvent } from 'sluice'
import { ExitCode } from './exit-codes.ts'
import { oneLine, printJson, printNote, printResult } from './terminal.ts'
import type { GlobalOptions } from './with-sluice.ts'

const INDENTED_LEVELS = 12
const EXIT_CODES = { ok: ExitCode.ok, planned: ExitCode.ok, failed: ExitCode.failed, paused: ExitCode.paused }

/** Shows each call as it starts, and again if it fails or is only planned. */
export function showCall({ type, data }: SessionEvent): void {
  if (type === 'tool/ptc-dispatch-start')
    printNote(`→ ${oneLine(`${data.name} ${stringifyJson(showPlaceholders(data.arguments))}`)}`)
  if (type === 'run/outcome' && data.status === 'planned') printNote('  planned, and not run')
  // A call that a pause or an abort kept from running has not failed.
  if (
    type === 'tool/ptc-dispatch' &&
    data.isError &&
    !['ABORTED_BEFORE_DISPATCH', PAUSED].includes(data.error?.code ?? '')
  ) {
    const message = textOf(data.content)
    printNote(`✗ ${oneLine(message.startsWith(`${data.name} `) ? message : `${data.name}: ${message}`, 200)}`, 'red')
  }
}

/** Prints how a run ended, and returns the exit code for it. Without `isKept`, the run ends with this process. */
export function reportRun(result: RunResult, flags: GlobalOptions, { isKept = true, isResume = false }): number {
  const { status, logs, value, error } = result
  if (flags.json) {
    printJson(stringifyJson(result))
  } else {
    for (const line of logs) printResult(line)
    if (value !== undefined) printResult(typeof value === 'string' ? value : formatJson(value, INDENTED_LEVELS))
    if (error) {
      const place = error.line ? ` at line ${error.line}${error.column ? `, column ${error.column}` : ''}` : ''
      const failure =
        isResume && failureClassOf(error.kind) === 'refusal' ? 'The run was not resumed' : 'The run failed'
      const what = status === 'planned' ? 'The dry run stopped' : failure
      printNote(`${what}${place}. ${error.kind === 'exception' ? `${error.name}: ` : ''}${error.message}`, 'red')
    }
    if (isKept) showNextSteps(result, flags)
    else showDeadEnd(result)
  }
  return EXIT_CODES[status]
}

/** With all their arguments: what is approved must be what was seen. */
export function showRequests(calls: PendingRequest[], description?: string): void {
  // Without its headline, which would read as a prompt.
  if (calls[0]) printResult(describeQuestion({ kind: calls[0].kind, description, calls }).replace(/^.*\n+/, ''))
}

export function listIds(requests: (PendingRequest & { decision?: string })[]): string {
  const byId = [...new Map(requests.map((request) => [request.id, request])).values()]
  const state = (decision?: string): string => (decision ? ` (answered: ${decision})` : '')
  return byId
    .map(({ id, decision }, index) => `  ${byId.length > 1 ? `${index + 1}. ` : ''}${id}${state(decision)}`)
    .join('\n')
}

/** A command to paste, which finds the same store and servers as this one did. */
export function commandLine(words: string, { config }: GlobalOptions): string {
  return config === undefined ? `sluice ${words}` : `sluice ${words} --config ${quoted(config)}`
}

/** An agent's run goes on only with its conversation. */
export function continueCommand(agentId: string, flags: GlobalOptions): string {
  return commandLine(`agent --session ${quoted(agentId)} "Go on"`, flags)
}

function quoted(word: string): string {
  return /^[\w./:-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`
}

function showDeadEnd({ pending = [], calls }: RunResult): void {
  const doubts = calls.filter(({ status }) => status === 'in-doubt').map(({ name }) => name)
  if (doubts.length) printNote(`These writes may have happened: ${oneLine(doubts.join(', '), 200)}`, 'yellow')
  if (!pending.length) return
  showRequests(pending)
  const remedy = 'Pass --yes or allow it in the policy, or use `store: sqlite` to answer later.'
  printNote(`That did not run, and \`store: memory\` cannot keep the run for an answer. ${remedy}`, 'yellow')
  if (calls.some(({ status }) => status === 'ok')) printNote('A new run repeats the calls that ran.', 'yellow')
}

/** For the person at this terminal. What a model reads never names these commands. */
function showNextSteps({ runId, status, pending = [], calls, error }: RunResult, flags: GlobalOptions): void {
  const say = (text: string): void => printNote(text, 'yellow')
  const command = (name: string, options = ''): string => commandLine(`${name} ${runId}${options}`, flags)
  const [first] = pending
  if (first?.kind !== 'in-doubt' && calls.some((call) => call.status === 'in-doubt')) {
    say(`A write is in doubt: it may have happened. To see it: ${command('show')}`)
  }
  if (calls.length && failureClassOf(error?.kind) === 'interruption') say(`To go on from there: ${command('resume')}`)
  if (status === 'paused') say(`Run ${runId} waits for you:`)
  if (status === 'planned') {
    say(`Dry run ${runId} made no changes, and planned ${pending.length} ${pending.length === 1 ? 'write' : 'writes'}.`)
  }
  if (first) showRequests(pending)
  showHowToAnswer({ runId, pending }, flags, command('resume'))
}

export function showHowToAnswer(
  { runId, pending }: { runId: string; pending: PendingRequest[] },
  flags: GlobalOptions,
  toGoOn: string,
): void {
  const say = (text: string): void => printNote(text, 'yellow')
  const command = (name: string, options = ''): string => commandLine(`${name} ${runId}${options}`, flags)
  const [first] = pending
  if (!first) return
  if (first.kind === 'in-doubt') {
    say(`Check whether it happened, then: ${command('resume', ' --in-doubt CHOICE')}`)
    say('  retry  sends it again\n  skip   gives the program null for it\n  fail   gives the program an error')
    if (pending.length > 1) say(`To choose for one of them, add --request with its id:\n${listIds(pending)}`)
  } else if (first.approvers) {
    say("An approver other than the user who asked must answer it, in the inbox at the gateway's /ui.")
    say(`To go on then: ${toGoOn}`)
  } else {
    const all = first.kind === 'approval' && pending.length > 1 ? ' --all' : ''
    say(`To answer:  ${command('approve', ` --request ${first.id}${all}`)}   # or deny`)
    if (first.isDefault) say('            Add --for run or --for always, and that tool stops asking.')
    say(`To go on:   ${toGoOn}`)
  }
}
