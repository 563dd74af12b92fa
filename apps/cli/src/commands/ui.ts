import { once } from 'node:events'
import { readFile } from 'node:fs/promises'
import { join } from 'node:path'
import { replacePrivateFile, sluiceHome } from '@sluice/core/internal'
import type { Inspector } from '@sluice/inspector'
import type { Command } from 'commander'
import type { Sluice } from 'sluice'
import { port } from '../arguments.ts'
import { action } from '../command.ts'
import { interrupted } from '../interrupts.ts'
import { isInteractive, printJson, printNote, printResult } from '../terminal.ts'
import { type GlobalOptions, withSluice } from '../with-sluice.ts'

export function addUiCommand(program: Command): void {
  program
    .command('ui')
    .description('open the inspector: a page of runs, tools and what waits for you')
    .option('--port <port>', 'listen on this port of 127.0.0.1 (default: the last one used, or any free one)', port)
    .option('--watch', 'load edits to the config and its plugins; for development')
    .option('--no-open', 'print the link, and open no browser')
    .action(action(ui))
}

async function ui(flags: GlobalOptions & { port?: number; open: boolean }): Promise<void> {
  await withSluice(flags, async (sluice) => {
    await using inspector = await start(sluice, flags.port)
    const { url } = inspector
    printNote('sluice: whoever has this link can read every run and approve any call. Ctrl-C ends it.')
    if (flags.json) printJson(JSON.stringify({ url }))
    else printResult(url)
    // If no browser opens, the link is on the screen.
    if (flags.open && isInteractive()) await (await import('open')).default(url).catch(() => {})
    if (!interrupted.aborted) await once(interrupted, 'abort')
  })
}

/** A browser keeps the reader's place by port, so the inspector comes back on the same one if it can. */
async function start(sluice: Sluice, port: number | undefined): Promise<Inspector> {
  const { startInspector } = await import('@sluice/inspector')
  if (port !== undefined) return startInspector(sluice, { port })
  const file = join(sluiceHome(), 'inspector-port')
  const last = Number(await readFile(file, 'utf8').catch(() => 0))
  const inspector = await startInspector(sluice, { port: last }).catch(() => startInspector(sluice))
  // It only saves a click, so a home that cannot be written to is no fault.
  await replacePrivateFile(file, new URL(inspector.url).port).catch(() => {})
  return inspector
}
