import { SluiceError } from '@sluice/core'
import { untilAborted } from '@sluice/core/internal'
import type { Command } from 'commander'
import { action } from '../command.ts'
import { ExitCode } from '../exit-codes.ts'
import { interrupted } from '../interrupts.ts'
import { readProgram } from '../program-file.ts'
import { printJson, printResult } from '../terminal.ts'
import { type GlobalOptions, withSluice } from '../with-sluice.ts'

export function addCheckCommand(program: Command): void {
  program
    .command('check')
    .description("find a program's certain mistakes, without running it")
    .argument('<file>', 'the program, or - for standard input')
    .action(action(check))
}

async function check(file: string, flags: GlobalOptions): Promise<number> {
  const code = await readProgram(file)
  return withSluice(
    flags,
    async ({ ctx }) => {
      if (ctx.ptcRuntime.language !== 'typescript') {
        throw new SluiceError("Only TypeScript can be checked, and this config's runtime is not for that.", 'BAD_USAGE')
      }
      const { catalog } = await ctx.tools.resolve({ signal: interrupted })
      const findings = await untilAborted(ctx.typeCheck.check(code, catalog), interrupted)
      const lines = findings.map(({ line, column, message }) => `${file}:${line}:${column}: ${message}`)
      if (flags.json) printJson(JSON.stringify({ findings }))
      else printResult(lines.join('\n') || 'No mistakes found.')
      return findings.length ? ExitCode.failed : ExitCode.ok
    },
    (options) => ({ ...options, typeCheck: true }),
  )
}
