import { SluiceError } from '@sluice/core'
import { isJsonObject } from '@sluice/core/internal'
import { type Command, Option } from 'commander'
import type { SluiceOptions } from 'sluice'
import { answerApprovals } from '../approvals.ts'
import { positiveInteger } from '../arguments.ts'
import { action } from '../command.ts'
import { interrupted } from '../interrupts.ts'
import { readProgram } from '../program-file.ts'
import { reportRun, showCall } from '../run-output.ts'
import { type GlobalOptions, withSluice } from '../with-sluice.ts'

interface RunFlags extends GlobalOptions {
  runtime?: SluiceOptions['runtime']
  args?: string
  timeout?: number
  yes?: boolean
  quiet?: boolean
  dryRun?: boolean
}

export function addRunCommand(program: Command): void {
  program
    .command('run')
    .description('run a program')
    .argument('<file>', 'the program, or - for standard input')
    .addOption(new Option('--runtime <name>', 'the engine').choices(['quickjs', 'isolated-vm', 'python']))
    .option('--args <json>', "the arguments for the program's default export, as one JSON object")
    .option('--timeout <ms>', 'the wall time that it may take', positiveInteger)
    .option('--yes', 'answer yes to every question; a deny rule still holds')
    .option('--dry-run', 'run reads, and collect the writes as a plan')
    .option('--quiet', 'do not show calls as they happen')
    .action(action(run))
}

async function run(file: string, flags: RunFlags): Promise<number> {
  const source = await readProgram(file)
  const code = flags.args === undefined ? source : await withArguments(file, source, flags.args)
  const adjust = (options: SluiceOptions): SluiceOptions => ({
    ...options,
    runtime: flags.runtime ?? options.runtime,
    limits: { ...options.limits, timeoutMs: flags.timeout ?? options.limits?.timeoutMs },
  })
  return withSluice(
    flags,
    async (sluice, { store }) => {
      answerApprovals(sluice.ctx, flags)
      const description = file === '-' ? 'Run standard input' : `Run ${file}`
      const onEvent = flags.quiet ? undefined : showCall
      const result = await sluice.run(code, { description, dryRun: flags.dryRun, signal: interrupted, onEvent })
      return reportRun(result, flags, { isKept: store !== 'memory' })
    },
    adjust,
  )
}

async function withArguments(file: string, source: string, json: string): Promise<string> {
  const { explain, programWithArguments } = await import('@sluice/saved-programs/internal')
  try {
    const args = JSON.parse(json)
    if (!isJsonObject(args)) throw new Error(`They must be one JSON object, as in --args '{"id": 1}'.`)
    return await programWithArguments(source, args)
  } catch (error) {
    throw new SluiceError(`Cannot give ${file} these --args. ${explain(error)}`, 'BAD_USAGE')
  }
}
