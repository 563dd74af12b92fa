import type { Command } from 'commander'
import type { Grant } from 'sluice'
import { action } from '../command.ts'
import { oneLine, printJson, printNote, printResult } from '../terminal.ts'
import { type GlobalOptions, withStore } from '../with-sluice.ts'

export function addGrantsCommand(program: Command): void {
  program
    .command('grants')
    .description('list the standing answers: tools that are always allowed, or marked read-only')
    .allowExcessArguments(false)
    .action(action(list))
    .command('revoke')
    .description('take a standing answer back, so that its tool asks again')
    .argument('<id>', "the grant's id")
    .action(action(revoke))
}

function describe({ id, createdAt, kind, tool, user, by }: Grant): string {
  const whose = user === undefined ? '' : `for ${oneLine(user)}, `
  return `${id}  ${new Date(createdAt).toLocaleString('sv')}  ${kind.padEnd(9)}  ${oneLine(tool, 200)}  ${whose}by ${oneLine(by)}`
}

function list(flags: GlobalOptions): Promise<void> {
  return withStore(flags, async ({ ctx }) => {
    const grants = await ctx.approval.grants()
    if (flags.json) return printJson(JSON.stringify(grants))
    if (!grants.length) printNote('There are no grants.')
    for (const grant of grants) printResult(describe(grant))
  })
}

function revoke(id: string, flags: GlobalOptions): Promise<void> {
  return withStore(flags, async ({ ctx }) => {
    const grant = await ctx.approval.revoke(id)
    if (flags.json) printJson(JSON.stringify(grant))
    else printResult(`Revoked: ${describe(grant)}`)
  })
}
