import { type Command, Option } from 'commander'
import { port, positiveInteger, wholeNumber } from '../arguments.ts'
import { action } from '../command.ts'
import type { ServeFlags } from '../setup/serve.ts'

export function addServeCommand(program: Command): void {
  program
    .command('serve')
    .description('serve the tools to MCP clients, on standard input and output or over HTTP')
    .option('--preset <name>', 'serve the tools, policy and runtime of this preset')
    .option('--watch', 'load edits to the config and its plugins; for development')
    .option('--http <port>', 'listen on this port; with 0, on any free one', port)
    .option('--host <address>', 'the address to bind (default: 127.0.0.1); any but loopback needs SLUICE_TOKEN or auth')
    .addOption(new Option('--allow-host <names...>', 'more names to accept in the Host and Origin headers'))
    .option('--max-sessions <n>', 'the most HTTP sessions at once (default: 256)', positiveInteger)
    .option('--max-runs <n>', 'the most programs at once (default: 64)', positiveInteger)
    .option('--max-runs-per-user <n>', 'the most for one user (default and limit: half)', positiveInteger)
    .option('--queue-wait <ms>', 'how long a run may wait for a slot (default: 20000)', wholeNumber)
    .option('--max-queued <n>', 'the most runs that wait (default: 512)', positiveInteger)
    .option('--max-queued-per-user <n>', 'the most for one user (default: 128)', positiveInteger)
    .option('--answer-within <ms>', 'answer a longer run with its id, and let it go on', positiveInteger)
    .addOption(new Option('--log-format <format>', 'of standard error (default: text)').choices(['text', 'json']))
    .option('--no-forms', 'never ask through the client; runs wait for `sluice approve` or the inspector')
    .addHelpText(
      'after',
      '\nHTTP clients must send a bearer token if SLUICE_TOKEN is set, or if the config has `auth`.',
    )
    .action(action(async (flags: ServeFlags) => (await import('../setup/serve.ts')).serve(flags)))
}
