import { codeOf, messageOf } from '@sluice/core/internal'
import { ExitCode } from './exit-codes.ts'
import { printJson, printNote } from './terminal.ts'

const USAGE_CODES = ['BAD_USAGE', 'BAD_CONFIG', 'RUNTIME_UNAVAILABLE', 'RECURSIVE_CONFIG']

/** Says why a command failed, and gives its exit code. */
export function reportFailure(error: unknown, json: boolean): number {
  const [code = 'FAILED', message] = [codeOf(error), messageOf(error)]
  printNote(`sluice: ${message}`, 'red')
  if (json) printJson(JSON.stringify({ error: { code, message } }))
  return USAGE_CODES.includes(code) ? ExitCode.usage : ExitCode.failed
}
