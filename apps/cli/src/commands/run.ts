import { createReadStream } from 'node:fs'
import { SluiceError } from '@sluice/core'
import { codeOf, messageOf } from '@sluice/core/internal'
import { type Command, Option } from 'commander'
import type { SluiceOptions } from 'sluice'
import { answerApprovals } from '../approvals.ts'
import { positiveInteger } from '../arguments.ts'
import { action } from '../command.ts'
import { interrupted } from '../interrupts.ts'
import { reportRun, showCall } from '../run-output.ts'
import { type GlobalOptions, withSluice } from '../with-sluice.ts'

/** The most that `limits.sourceBytes` can be. */
const MAX_SOURCE_BYTES = 16 * 2 ** 20

interface RunFlags extends GlobalOptions {
  runtime?: SluiceOptions['runtime']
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
    .option('--timeout <ms>', 'the wall time that it may take', positiveInteger)
    .option('--yes', 'answer yes to every question; a deny rule still holds')
    .option('--dry-run', 'run reads, and collect the writes as a plan')
    .option('--quiet', 'do not show calls as they happen')
    .action(action(run))
}

async function run(file: string, flags: RunFlags): Promise<number> {
  const code = await readProgram(file)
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

async function readProgram(file: string): Promise<string> {
  try {
    const chunks: Buffer[] = []
    let size = 0
    const stream = file === '-' ? process.stdin : createReadStream(file)
    interrupted.addEventListener('abort', () => stream.destroy())
    for await (const chunk of stream) {
      size += chunk.length
      if (size > MAX_SOURCE_BYTES) throw new Error('it is far longer than limits.sourceBytes allows')
      chunks.push(chunk)
    }
    return new TextDecoder('utf-8', { fatal: true }).decode(Buffer.concat(chunks))
  } catch (error) {
    const causes: Record<string, string> = {
      ENOENT: 'there is no such file',
      EISDIR: 'it is a folder',
      ERR_ENCODING_INVALID_ENCODED_DATA: 'it is not UTF-8 text. Save it as UTF-8',
    }
    throw new SluiceError(
      `Cannot read the program ${file}: ${causes[codeOf(error) ?? ''] ?? messageOf(error)}.`,
      'BAD_USAGE',
    )
  }
}
