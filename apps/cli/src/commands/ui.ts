import { once } from 'node:events'
import type { Command } from 'commander'
import { port } from '../arguments.ts'
import { action } from '../command.ts'
import { interrupted } from '../interrupts.ts'
import { isInteractive, printJson, printNote, printResult } from '../terminal.ts'
import { type GlobalOptions, withSluice } from '../with-sluice.ts'

export function addUiCommand(program: Command): void {
  program
    .command('ui')
    .description('open the inspector: a page of runs, tools and what waits for you')
    .option('--port <port>', 'listen on this port of 127.0.0.1 (default: any free one)', port)
    .option('--no-open', 'print the link, and open no browser')
    .action(action(ui))
}

async function ui(flags: GlobalOptions & { port?: number; open: boolean }): Promise<void> {
  const { startInspector } = await import('@sluice/inspector')
  await withSluice(flags, async (sluice) => {
    await using inspector = await startInspector(sluice, { port: flags.port })
    const { url } = inspector
    printNote('sluice: whoever has this link can read every run and approve any call. Ctrl-C ends it.')
    if (flags.json) printJson(JSON.stringify({ url }))
    else printResult(url)
    // If no browser opens, the link is on the screen.
    if (flags.open && isInteractive()) await (await import('open')).default(url).catch(() => {})
    if (!interrupted.aborted) await once(interrupted, 'abort')
  })
}
