import type { Command } from 'commander'
import { action } from '../command.ts'
import type { InitFlags } from '../setup/init.ts'
import { printJson, printResult } from '../terminal.ts'

export function addInitCommand(program: Command): void {
  program
    .command('init')
    .description("find your clients' MCP servers, write sluice.yml, and print the lines for your client")
    .option('--copy', 'keep a private copy of the servers, so that you can remove them from your clients')
    .option('--force', 'replace an existing sluice.yml')
    .action(action(init))
}

async function init(flags: InitFlags): Promise<void> {
  const [{ setUp }, { describeSetUp }] = await Promise.all([
    import('../setup/init.ts'),
    import('../setup/init-text.ts'),
  ])
  const report = await setUp(flags)
  if (flags.json) printJson(JSON.stringify(report))
  else printResult(describeSetUp(report))
}
