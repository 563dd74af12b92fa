import { Grants } from '@sluice/approval/internal'
import { LOCAL_USER } from '@sluice/session/internal'
import { withMarks } from '@sluice/tools/internal'
import type { Command } from 'commander'
import { positiveInteger } from '../arguments.ts'
import { action } from '../command.ts'
import { interrupted } from '../interrupts.ts'
import { oneLine, printJson, printNote, printResult } from '../terminal.ts'
import { type GlobalOptions, withSluice } from '../with-sluice.ts'

export function addToolsCommand(program: Command): void {
  program
    .command('tools')
    .description('list the tools, or search them')
    .argument('[query...]', 'what you want to do, or the name of a tool')
    .option('--limit <n>', 'the most tools to show; a search shows 5 by default', positiveInteger)
    .action(action(tools))
}

function tools(words: string[], flags: GlobalOptions & { limit?: number }): Promise<void> {
  return withSluice(flags, async ({ ctx }) => {
    const query = words.join(' ').trim() || undefined
    const { catalog } = await ctx.tools.resolve({ signal: interrupted })
    const { language } = ctx.ptcRuntime
    const listed = await ctx.discovery.find(catalog, query, { language, limit: flags.limit, signal: interrupted })
    const found = withMarks(listed, catalog, await new Grants(() => ctx.sessions.records).readOnlyMarks(LOCAL_USER))
    if (flags.json) return printJson(JSON.stringify(found))
    if (!found.length)
      return printNote(
        catalog.schemas.length ? 'No tool matches.' : 'There are no tools. Add mcpServers or apis to sluice.yml.',
      )

    const width = found.reduce((most, { name }) => Math.max(most, name.length), 0)
    for (const { name, description, signature, readOnly, instructions } of found) {
      if (query && instructions) printResult(`${instructions}\n`)
      const summary = `${readOnly ? 'read ' : 'write'}  ${oneLine(description)}`
      printResult(query ? `${name}  ${summary}\n${signature}\n` : `${oneLine(name, 200).padEnd(width)}  ${summary}`)
    }
    if (found.some(({ abridged }) => abridged))
      printNote('Some types are shortened. For all of a tool, search for its name with --limit 1.')
  })
}
