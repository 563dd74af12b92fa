import type { Command } from 'commander'
import { action } from '../command.ts'
import type { ReviewFlags } from '../setup/review.ts'

export function addReviewCommand(program: Command): void {
  program
    .command('review')
    .description('propose which unmarked tools only read, so that they stop asking once you accept')
    .argument('[server]', 'review only this server')
    .option('--yes', 'accept each tool that is proposed as a read')
    .allowExcessArguments(false)
    .action(
      action(async (server: string | undefined, flags: ReviewFlags) =>
        (await import('../setup/review.ts')).review(server, flags),
      ),
    )
}
