import { Grants, type ToolStamp } from '@sluice/approval/internal'
import { SluiceError } from '@sluice/core'
import { nearestName, untilAborted } from '@sluice/core/internal'
import { propose } from '@sluice/policy/internal/proposal'
import { LOCAL_USER } from '@sluice/session/internal'
import { stampOfTool } from '@sluice/tools/internal'
import type { Context } from 'sluice'
import { ExitCode } from '../exit-codes.ts'
import { interrupted } from '../interrupts.ts'
import { count, isInteractive, printJson, printNote, printResult } from '../terminal.ts'
import { type GlobalOptions, withSluice } from '../with-sluice.ts'
import { chooseReads, describeScreen, type Row } from './review-screen.ts'

export interface ReviewFlags extends GlobalOptions {
  yes?: boolean
}

/** `isPlainWrite` says that the server and the proposal agree that it writes. */
type Candidate = Row & { server: string; stamp: ToolStamp; isPlainWrite: boolean }

/** Proposes marks, and stores those that a person accepts as grants of the local user. */
export function review(only: string | undefined, flags: ReviewFlags): Promise<number> {
  return withSluice(flags, async ({ ctx }, { store }) => {
    const grants = new Grants(() => ctx.sessions.records)
    const { candidates, failed } = await findCandidates(ctx, grants, only)
    const asks = !flags.yes && !flags.json && isInteractive()
    const marked: string[] = []

    for (const [server, rows] of Map.groupBy(candidates, ({ server }) => server)) {
      if (asks && only === undefined && rows.every(({ isPlainWrite, isMarked }) => isPlainWrite && !isMarked)) {
        printNote(`\n${server} marks its tools itself, so there is nothing to review.`)
        continue
      }
      const proposed = new Set(rows.filter(({ proposal, isMarked }) => isMarked || proposal === 'read'))
      if (!asks && !flags.json) printResult(`${describeScreen(server, rows, proposed)}\n`)
      const reads = asks ? await chooseReads(server, rows, proposed) : flags.yes ? proposed : 'skip'
      if (reads === 'quit') break
      if (reads === 'skip') continue
      for (const row of rows) {
        const grant = { tool: row.name, kind: 'read-only', by: LOCAL_USER, stamp: row.stamp } as const
        if (reads.has(row) && !row.isMarked) await grants.add(LOCAL_USER, grant)
        if (!reads.has(row) && row.isMarked) await grants.remove(LOCAL_USER, grant)
        if (reads.has(row)) marked.push(row.name)
      }
    }

    if (marked.length && store === 'memory') {
      printNote('sluice: The store is `memory`, so these marks end with this command. Use policy.readOnly.', 'yellow')
    }
    const unmarked = candidates.filter(({ isMarked }) => !isMarked)
    if (flags.json) printJson(JSON.stringify(unmarked.map(({ name, proposal }) => ({ name, proposal }))))
    else if (marked.length) printResult(describeMarks(marked))
    else if (!candidates.length) printResult('There is no unmarked tool to review.')
    else if (asks || flags.yes) printResult('No tool was marked read-only.')
    else printResult('Nothing was stored. Run this in a terminal to choose, or accept each [x] with --yes.')
    return only !== undefined && failed.includes(only) ? ExitCode.failed : ExitCode.ok
  })
}

/** The tools of servers that neither their server nor the config marks as reads, and that the policy does not deny. */
async function findCandidates(
  ctx: Context,
  grants: Grants,
  only: string | undefined,
): Promise<{ candidates: Candidate[]; failed: string[] }> {
  const states = await untilAborted(ctx.mcp.settled({ startAll: true }), interrupted)
  const { catalog } = await ctx.tools.resolve({ signal: interrupted })
  const marks = await grants.readOnlyMarks(LOCAL_USER)
  const servers = new Set(states.map(({ name }) => name))
  const candidates: Candidate[] = []
  for (const entry of catalog.entries.values()) {
    const { name, description, parameters } = entry.schema
    const server = entry.tool.source?.name ?? /^[^.]+(?=\.)/.exec(name)?.[0]
    if (server === undefined) continue
    servers.add(server)
    if (!entry.isWrite || entry.trusted || catalog.rulings.get(entry) === 'deny' || server !== (only ?? server))
      continue
    const [stamp, label] = [stampOfTool(entry), name.startsWith(`${server}.`) ? name.slice(server.length + 1) : name]
    const proposal = propose({ name: label, description, parameters, declaresWrite: entry.tool.declaresWrite })
    const isPlainWrite = entry.tool.declaresWrite === true && proposal.proposal === 'write'
    const isMarked = marks?.(name, stamp) ?? false
    candidates.push({ ...proposal, server, name, label, description, stamp, isMarked, isPlainWrite })
  }

  if (only !== undefined && !servers.has(only)) {
    const nearest = nearestName(only, servers)
    const known = servers.size ? `The servers are: ${[...servers].join(', ')}.` : 'Add it to mcpServers.'
    throw new SluiceError(
      `There is no server "${only}". ${nearest ? `Did you mean "${nearest}"?` : known}`,
      'BAD_USAGE',
    )
  }
  return { candidates, failed: states.flatMap(({ name, status }) => (status === 'failed' ? name : [])) }
}

function describeMarks(names: string[]): string {
  // In a rule, a `*` would match other tools too.
  const lines = names.filter((name) => !name.includes('*')).map((name) => `    - ${JSON.stringify(name)}`)
  return `Marked read-only for you: ${count(names.length, 'tool')}. \`sluice grants\` lists the marks.

Other users, and clients that send SLUICE_TOKEN, do not get your marks.
To mark the tools for everyone, add this to the config:

policy:
  readOnly:${lines.length ? `\n${lines.join('\n')}` : ' []'}`
}
