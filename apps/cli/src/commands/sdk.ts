import { type Command, Option } from 'commander'
import { action } from '../command.ts'
import { interrupted } from '../interrupts.ts'
import { printJson, printResult } from '../terminal.ts'
import { type GlobalOptions, withSluice } from '../with-sluice.ts'

export function addSdkCommand(program: Command): void {
  program
    .command('sdk')
    .description('print the types of every tool')
    .addOption(
      new Option('--language <name>', "the language; by default the runtime's").choices(['typescript', 'python']),
    )
    .action(action(sdk))
}

function sdk(flags: GlobalOptions & { language?: string }): Promise<void> {
  return withSluice(flags, async ({ ctx }) => {
    const { language = ctx.ptcRuntime.language } = flags
    const { catalog } = await ctx.tools.resolve({ signal: interrupted })
    const text = ctx.discovery.sdk(catalog, language)
    if (flags.json) printJson(JSON.stringify({ language, sdk: text }))
    else printResult(text.trimEnd())
  })
}
