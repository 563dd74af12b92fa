import { createRequire } from 'node:module'
import { Command, CommanderError } from 'commander'
import { ExitCode } from './exit-codes.ts'
import { handleInterrupts, interruptExitCode } from './interrupts.ts'

// Every command waits for what this file imports, so the rest of Sluice is imported only once a command is chosen.

/** Each module that adds commands, by their names, in the order of the help. */
const COMMANDS: Record<string, () => Promise<(program: Command) => void>> = {
  run: async () => (await import('./commands/run.ts')).addRunCommand,
  check: async () => (await import('./commands/check.ts')).addCheckCommand,
  'runs show audit prune': async () => (await import('./commands/runs.ts')).addRunsCommands,
  'approve deny resume': async () => (await import('./commands/resume.ts')).addResumeCommands,
  review: async () => (await import('./commands/review.ts')).addReviewCommand,
  grants: async () => (await import('./commands/grants.ts')).addGrantsCommand,
  ui: async () => (await import('./commands/ui.ts')).addUiCommand,
  tools: async () => (await import('./commands/tools.ts')).addToolsCommand,
  sdk: async () => (await import('./commands/sdk.ts')).addSdkCommand,
  serve: async () => (await import('./commands/serve.ts')).addServeCommand,
  agent: async () => (await import('./commands/agent.ts')).addAgentCommand,
  capabilities: async () => (await import('./commands/capabilities.ts')).addCapabilitiesCommand,
  init: async () => (await import('./commands/init.ts')).addInitCommand,
  doctor: async () => (await import('./commands/doctor.ts')).addDoctorCommand,
  'login logout': async () => (await import('./commands/login.ts')).addLoginCommands,
}

const RUN_PROGRAMS = ['run', 'resume', 'serve', 'agent']

/** The program with its global options, and no commands yet. */
export function createProgram(): Command {
  const { version } = createRequire(import.meta.url)('../package.json') as { version: string }
  return new Command('sluice')
    .description('Runs programs that call many tools, in a sandbox and behind one gate.')
    .version(version)
    .option('--config <file>', 'the config file (default: sluice.yml)')
    .option('--json', 'print the result as JSON')
    .configureHelp({ showGlobalOptions: true })
    .exitOverride()
}

/** Adds the chosen command. Help and a mistyped name need them all. */
export async function addCommands(program: Command, chosen = ''): Promise<Command> {
  const match = Object.entries(COMMANDS).find(([names]) => names.split(' ').includes(chosen))
  const loaders = match ? [match[1]] : Object.values(COMMANDS)
  for (const add of await Promise.all(loaders.map((load) => load()))) add(program)
  return program
}

/** The default engine takes about as long to boot as Sluice takes to load, so the two happen side by side. */
async function startEngineEarly(argv: string[]): Promise<void> {
  if (!argv.includes('--runtime')) (await import('@sluice/ptc-runtime-quickjs/internal')).startSpareThread()
}

export async function main(argv: string[]): Promise<void> {
  handleInterrupts()
  // A reader that leaves early, as `head` does, must not stop the cleanup.
  for (const stream of [process.stdout, process.stderr]) stream.on('error', () => {})
  const program = createProgram()
  try {
    // This also answers --version.
    const [chosen = ''] = program.parseOptions(argv.slice(2)).operands
    if (RUN_PROGRAMS.includes(chosen)) await startEngineEarly(argv)
    await addCommands(program, chosen)
    await program.parseAsync(argv)
  } catch (error) {
    // commander has printed its own message.
    if (error instanceof CommanderError) process.exitCode = error.exitCode ? ExitCode.usage : ExitCode.ok
    else process.exitCode = (await import('./failure.ts')).reportFailure(error, program.opts().json === true)
  }
  process.exitCode = interruptExitCode() ?? process.exitCode
  // A plugin or an abandoned tool may still hold a handle. Once the output is written, nothing is worth waiting for.
  process.stdout.write('', () => process.stderr.write('', () => process.exit()))
}
