import { formatJson, stringifyJson, textOf } from '@sluice/core'
import type { RunResult, SessionEvent } from 'sluice'
import { ExitCode } from './exit-codes.ts'
import { oneLine, printJson, printNote, printResult } from './terminal.ts'

const INDENTED_LEVELS = 12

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
      printNote(
        `The program failed${place}. ${error.kind === 'exception' ? `${error.name}: ` : ''}${error.message}`,
        'red',
      )
    }
  }
  return status === 'ok' ? ExitCode.ok : ExitCode.failed
}
