import { type Command, Option } from 'commander'
import { action } from '../command.ts'
import { interrupted } from '../interrupts.ts'
import { askLine } from '../prompt.ts'
import type { InitFlags } from '../setup/init.ts'
import { isInteractive, printJson, printResult } from '../terminal.ts'

export function addInitCommand(program: Command): void {
  program
    .command('init')
    .description("find your clients' MCP servers, write sluice.yml, and print the lines for your client")
    .option('--copy', 'keep a private copy of the servers, so that you can remove them from your clients')
    .option('--force', 'replace an existing sluice.yml')
    .option(
      '--install <client>',
      "add the gateway to that client's config, after a backup. With --copy, it replaces the servers there",
    )
    .addOption(new Option('--uninstall <client>', 'undo --install').conflicts(['install', 'copy', 'force']))
    .action(action(init))
}

async function init(flags: InitFlags): Promise<void> {
  const [{ configFileOf, setUp }, { describeSetUp, describeUndone }, { uninstall }, { clientNamed }] =
    await Promise.all([
      import('../setup/init.ts'),
      import('../setup/init-text.ts'),
      import('../setup/install.ts'),
      import('../setup/clients.ts'),
    ])
  if (flags.uninstall !== undefined) {
    const undone = await uninstall(clientNamed(flags.uninstall), configFileOf(flags))
    return flags.json ? printJson(JSON.stringify({ undone })) : printResult(describeUndone(undone))
  }
  const report = await setUp(flags)
  if (flags.json) return printJson(JSON.stringify(report))
  printResult(describeSetUp(report))
  if (isInteractive() && (report.found.length || report.copy)) await offerReview(report.configFile)
}

/** It starts the servers, and those in a project's files may be a stranger's, so the default is no. */
async function offerReview(config: string): Promise<void> {
  const answer = await askLine('\nStart the servers and review their tools now? [y/N] ', interrupted)
  if (/^\s*y(es)?\s*$/i.test(answer ?? '')) await (await import('../setup/review.ts')).review(undefined, { config })
}
