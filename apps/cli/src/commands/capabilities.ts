import { SluiceError } from '@sluice/core'
import { codeOf, messageOf } from '@sluice/core/internal'
import type { Command } from 'commander'
import type { CapabilityPlan, Context } from 'sluice'
import { answerApprovals } from '../approvals.ts'
import { action } from '../command.ts'
import { ExitCode } from '../exit-codes.ts'
import { interrupted as signal } from '../interrupts.ts'
import { isInteractive, oneLine, printJson, printNote, printResult } from '../terminal.ts'
import { type GlobalOptions, withSluice } from '../with-sluice.ts'

const NO_CATALOG = 'No catalog is configured. Add one to sluice.yml, such as: catalog: [./skills]'
const USER_OPTION = ['--user <id>', 'act for this user of an agent; otherwise an install serves everyone'] as const

type Flags = GlobalOptions & { user?: string }

const userOf = ({ user }: Flags): { id: string } | undefined => (user === undefined ? undefined : { id: user })

export function addCapabilitiesCommand(program: Command): void {
  const command = program.command('capabilities').description('choose and install skills, agents and MCP servers')
  command
    .command('plan')
    .description('show what would be picked for a task, and why')
    .argument('<task...>', 'the task')
    .option(...USER_OPTION)
    .action(action(plan))
  command
    .command('list')
    .description('list what is installed, and what the catalogs offer')
    .option('--installed', 'only what is installed')
    .option(...USER_OPTION)
    .action(action(list))
  command
    .command('install')
    .description('install a capability, after asking')
    .argument('<id>', 'its id, such as skill:release-notes')
    .option('--yes', 'consent without being asked')
    .option(...USER_OPTION)
    .action(action(install))
  command
    .command('remove')
    .description('delete an installed capability, with its data')
    .argument('<id>', 'its id')
    .option(...USER_OPTION)
    .action(action(remove))
}

/** None of these commands starts a configured server, and what is installed can be managed without a catalog. */
function withCatalog<T>(flags: GlobalOptions, use: (ctx: Context) => Promise<T>): Promise<T> {
  return withSluice(
    flags,
    ({ ctx }) => use(ctx),
    (options) => {
      if (options.catalog === undefined) printNote(NO_CATALOG)
      return { ...options, mcpServers: {}, import: [], catalog: options.catalog ?? [] }
    },
  )
}

async function plan(words: string[], flags: Flags): Promise<number> {
  const task = words.join(' ').trim()
  if (!task) throw new SluiceError('The task is empty. Say what you want to do.', 'BAD_USAGE')
  const result = await withCatalog(flags, (ctx) => ctx.capabilities.plan(task, { user: userOf(flags), signal }))
  if (flags.json) printJson(JSON.stringify(result))
  else printPlan(result)
  if (result.status === 'degraded') printNote(`sluice: ${result.reason}`, 'yellow')
  return ExitCode.ok
}

function printPlan({ status, code, reason, capabilities, audit }: CapabilityPlan): void {
  if (status !== 'ready') printResult(`${status} (${code})${status === 'abstained' ? `: ${reason}` : ''}`)
  for (const { id, actionability, description, disclosure, advice, why } of capabilities) {
    const details = [
      oneLine(description),
      why && `matches ${why.matched.join(', ')}: relevance ${why.relevance}, cost ${why.cost}`,
      `from ${disclosure.source}${disclosure.version ? `, version ${disclosure.version}` : ''}`,
      ...(disclosure.commands ?? []).map((command) => `runs ${command}`),
      disclosure.connectsTo && `connects to ${disclosure.connectsTo}`,
      advice,
    ]
    printResult(
      [`${actionability.padEnd(7)}  ${id}`, ...details.flatMap((line) => (line ? oneLine(line, 1000) : []))].join(
        '\n         ',
      ),
    )
  }
  for (const dropped of audit.dropped) printResult(`dropped  ${dropped.id}: ${oneLine(dropped.reason, 1000)}`)
  if (status !== 'degraded') printNote(`${audit.poolSize} ranked, ${audit.evaluations} evaluations`)
}

function list(flags: Flags & { installed?: boolean }): Promise<void> {
  return withCatalog(flags, async ({ capabilities }) => {
    const listings = flags.installed
      ? capabilities.installed({ user: userOf(flags) })
      : await capabilities.list({ user: userOf(flags), signal }).catch((error: unknown) => {
          if (codeOf(error) !== 'CATALOG_UNREACHABLE') throw error
          printNote(`sluice: ${messageOf(error)} Only what is installed is listed.`, 'yellow')
          return capabilities.installed({ user: userOf(flags) })
        })
    if (flags.json) return printJson(JSON.stringify(listings))
    if (!listings.length) return printNote('There is nothing to list.')
    const width = listings.reduce((most, { id }) => Math.max(most, id.length), 0)
    for (const { id, installed, description } of listings) {
      printResult(`${id.padEnd(width)}  ${installed ? 'installed' : 'available'}  ${oneLine(description, 80)}`)
    }
  })
}

function install(id: string, flags: Flags & { yes?: boolean }): Promise<void> {
  return withCatalog(flags, async (ctx) => {
    answerApprovals(ctx, flags)
    const outcome = await ctx.capabilities.install(id, { user: userOf(flags), signal }).catch((error: unknown) => {
      if (codeOf(error) !== 'NO_CONSENT' || isInteractive()) throw error
      throw new SluiceError(`${messageOf(error)} Run it at a terminal, or pass --yes.`, 'NO_CONSENT')
    })
    if (flags.json) printJson(JSON.stringify({ id, installed: true }))
    else printResult(outcome === 'present' ? `${id} is already installed.` : `Installed ${id}.`)
  })
}

function remove(id: string, flags: Flags): Promise<void> {
  return withCatalog(flags, async ({ capabilities }) => {
    await capabilities.remove(id, { user: userOf(flags), signal })
    if (flags.json) printJson(JSON.stringify({ id, installed: false }))
    else printResult(`Removed ${id}.`)
  })
}
