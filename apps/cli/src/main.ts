import { createRequire } from 'node:module'
import { codeOf, messageOf } from '@sluice/core/internal'
import { Command, CommanderError } from 'commander'
import { addAgentCommand } from './commands/agent.ts'
import { addCapabilitiesCommand } from './commands/capabilities.ts'
import { addCheckCommand } from './commands/check.ts'
import { addDoctorCommand } from './commands/doctor.ts'
import { addGrantsCommand } from './commands/grants.ts'
import { addInitCommand } from './commands/init.ts'
import { addLoginCommand } from './commands/login.ts'
import { addResumeCommands } from './commands/resume.ts'
import { addReviewCommand } from './commands/review.ts'
import { addRunCommand } from './commands/run.ts'
import { addRunsCommands } from './commands/runs.ts'
import { addSdkCommand } from './commands/sdk.ts'
import { addServeCommand } from './commands/serve.ts'
import { addToolsCommand } from './commands/tools.ts'
import { addUiCommand } from './commands/ui.ts'
import { ExitCode } from './exit-codes.ts'
import { handleInterrupts, interruptExitCode } from './interrupts.ts'
import { printJson, printNote } from './terminal.ts'

const USAGE_CODES = ['BAD_USAGE', 'BAD_CONFIG', 'RUNTIME_UNAVAILABLE', 'RECURSIVE_CONFIG']

export function createProgram(): Command {
  const { version } = createRequire(import.meta.url)('../package.json') as { version: string }
  const program = new Command('sluice')
    .description('Runs programs that call many tools, in a sandbox and behind one gate.')
    .version(version)
    .option('--config <file>', 'the config file (default: sluice.yml)')
    .option('--json', 'print the result as JSON')
    .configureHelp({ showGlobalOptions: true })
    .exitOverride()
  addRunCommand(program)
  addCheckCommand(program)
  addRunsCommands(program)
  addResumeCommands(program)
  addReviewCommand(program)
  addGrantsCommand(program)
  addUiCommand(program)
  addToolsCommand(program)
  addSdkCommand(program)
  addServeCommand(program)
  addAgentCommand(program)
  addCapabilitiesCommand(program)
  addInitCommand(program)
  addDoctorCommand(program)
  addLoginCommand(program)
  return program
}

export async function main(argv: string[]): Promise<void> {
  handleInterrupts()
  // A reader that leaves early, as `head` does, must not stop the cleanup.
  for (const stream of [process.stdout, process.stderr]) stream.on('error', () => {})
  const program = createProgram()
  try {
    await program.parseAsync(argv)
  } catch (error) {
    process.exitCode = report(error, program.opts().json === true)
  }
  process.exitCode = interruptExitCode() ?? process.exitCode
  // A plugin or an abandoned tool may still hold a handle. Once the output is written, nothing is worth waiting for.
  process.stdout.write('', () => process.stderr.write('', () => process.exit()))
}

function report(error: unknown, json: boolean): number {
  // commander has printed its own message.
  if (error instanceof CommanderError) return error.exitCode ? ExitCode.usage : ExitCode.ok
  const [code = 'FAILED', message] = [codeOf(error), messageOf(error)]
  printNote(`sluice: ${message}`, 'red')
  if (json) printJson(JSON.stringify({ error: { code, message } }))
  return USAGE_CODES.includes(code) ? ExitCode.usage : ExitCode.failed
}
