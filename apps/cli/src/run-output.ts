import { formatJson, stringifyJson, textOf } from '@sluice/core'
import type { PendingRequest, RunResult, SessionEvent } from 'sluice'
import { ExitCode } from './exit-codes.ts'
import { oneLine, printJson, printNote, printResult } from './terminal.ts'

const INDENTED_LEVELS = 12
const EXIT_CODES = { ok: ExitCode.ok, planned: ExitCode.ok, failed: ExitCode.failed, paused: ExitCode.paused }

/** Shows each call as it starts, and again if it fails. */
export function showCall({ type, data }: SessionEvent): void {
  if (type === 'tool/ptc-dispatch-start') printNote(`→ ${oneLine(`${data.name} ${stringifyJson(data.arguments)}`)}`)
  if (type === 'tool/ptc-dispatch' && data.isError)
    printNote(`✗ ${oneLine(`${data.name}: ${textOf(data.content)}`, 200)}`, 'red')
}

/** Prints how a run ended, and returns the exit code for it. */
export function reportRun(result: RunResult, { json }: { json?: boolean }): number {
  const { status, logs, value, error } = result
  if (json) {
    printJson(stringifyJson(result))
  } else {
    for (const line of logs) printResult(line)
    if (value !== undefined) printResult(typeof value === 'string' ? value : formatJson(value, INDENTED_LEVELS))
    if (error) {
      const place = error.line ? ` at line ${error.line}${error.column ? `, column ${error.column}` : ''}` : ''
      printNote(`The run failed${place}. ${error.kind === 'exception' ? `${error.name}: ` : ''}${error.message}`, 'red')
    }
    showNextSteps(result)
  }
  return EXIT_CODES[status]
}

export function showRequest({ name, arguments: args, reason }: PendingRequest): void {
  printResult(`${oneLine(name, 200)} ${formatJson(args, INDENTED_LEVELS)}\n  (${reason})`)
}

/** For the person at this terminal. What a model reads never names these commands. */
function showNextSteps({ runId, status, pending = [], calls }: RunResult): void {
  const hasDoubt = calls.some((call) => call.status === 'in-doubt')
  const choose = `sluice resume ${runId} --in-doubt retry|skip|fail`
  if (status === 'failed' && hasDoubt)
    printNote(`A write may have happened. See it with: sluice show ${runId}`, 'yellow')
  if (status !== 'paused' && status !== 'planned') return

  printNote(
    status === 'paused' ? `Run ${runId} waits for you:` : `Dry run ${runId} planned ${pending.length} writes.`,
    'yellow',
  )
  for (const request of pending) showRequest(request)
  const [first] = pending
  if (first?.kind === 'in-doubt') printNote(`Check whether it happened, then: ${choose}`, 'yellow')
  else if (first)
    printNote(`To go on: sluice approve ${runId} --request ${first.id} && sluice resume ${runId}`, 'yellow')
}
