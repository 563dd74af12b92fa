import type { Command } from 'commander'
import type { AgentFlags } from '../chat/chat.ts'
import { action } from '../command.ts'

export function addAgentCommand(program: Command): void {
  program
    .command('agent')
    .description('give an agent a task, or with none, chat with it')
    .argument('[task]', 'the task, or - for standard input')
    .option('--preset <name>', 'the preset that the agent runs under')
    .option('--watch', 'load edits to the config and its plugins; for development')
    .option('--session <id>', 'continue this conversation, or start it under this id')
    .option('--yes', "approve every call that needs it; a deny rule or a rule's approvers still hold")
    .option('--pause-for-approval', 'let a call that nobody is there to approve wait for `sluice approve` or the inbox')
    .option('--web', 'offer the web tools, whatever the message says')
    .option('--no-web', 'withhold the web tools')
    .option('--quiet', 'do not show programs and calls as they happen')
    .action(
      action(async (task: string | undefined, flags: AgentFlags) =>
        (await import('../chat/chat.ts')).chat(task, flags),
      ),
    )
}
