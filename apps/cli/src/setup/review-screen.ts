import type { Proposal } from '@sluice/policy/internal/proposal'
import { interrupted } from '../interrupts.ts'
import { askLine } from '../prompt.ts'
import { count, oneLine, printNote } from '../terminal.ts'

export interface Row extends Proposal {
  name: string
  /** The name without its server's. */
  label: string
  description: string
  /** A grant marks it read-only already. */
  isMarked: boolean
}

const GROUPS = {
  marked: 'Marked by you before',
  read: 'These look like reads',
  unsure: 'Unsure',
  write: 'These look like writes',
}
const MAX_LABEL_COLUMNS = 40
const HELP = `A tool with [x] counts as read-only: it runs without asking, also in a dry run.
  y  Accept    n  Skip this server    q  Quit    3 7-9  Switch these    ?3  Say more about one`

const groupOf = ({ isMarked, proposal }: Row): string => (isMarked ? 'marked' : proposal)

/** In the order of their numbers, which stays while a person switches them. */
function inOrder<R extends Row>(rows: R[]): R[] {
  return Object.keys(GROUPS).flatMap((group) => rows.filter((row) => groupOf(row) === group))
}

export function describeScreen(server: string, rows: Row[], reads: ReadonlySet<Row>): string {
  const ordered = inOrder(rows)
  const longest = ordered.reduce((most, { label }) => Math.max(most, label.length), 0)
  const lines = ordered.flatMap((row, index) => {
    const group = groupOf(row) as keyof typeof GROUPS
    const isFirst = index === 0 || groupOf(ordered[index - 1] as Row) !== group
    const number = String(index + 1).padStart(String(rows.length).length + 2)
    const start = `${number} [${reads.has(row) ? 'x' : ' '}] ${oneLine(row.label, 256).padEnd(Math.min(longest, MAX_LABEL_COLUMNS))}  `
    const room = Math.max(30, (process.stderr.columns || 120) - start.length - 1)
    const about = group === 'unsure' ? `(${row.reason}) ${row.description}` : row.description
    return [...(isFirst ? ['', `${GROUPS[group]}:`] : []), (start + oneLine(about, room)).trimEnd()]
  })
  return [`${server} has ${count(rows.length, 'tool')} that it does not mark read-only.`, ...lines].join('\n')
}

/** Shows one server's screen until the person accepts or leaves it. Only `y` accepts. */
export async function chooseReads<R extends Row>(
  server: string,
  rows: R[],
  proposed: ReadonlySet<R>,
): Promise<Set<R> | 'skip' | 'quit'> {
  const [ordered, reads] = [inOrder(rows), new Set(proposed)]
  const show = (): void => printNote(`\n${describeScreen(server, rows, reads)}\n\n${HELP}`, 'reset')
  show()
  for (;;) {
    const line = await askLine(`Mark ${count(reads.size, 'tool')} read-only? [y/n/q] `, interrupted)
    const said = line?.trim().toLowerCase() ?? 'q'
    if (/^y(es)?$/.test(said)) return reads
    if (/^no?$/.test(said)) return 'skip'
    if (/^q(uit)?$/.test(said)) return 'quit'

    const chosen = rowsNamed(said.replace(/^\?/, ''), ordered)
    if (!chosen) printNote(`Type y, n or q, or numbers from 1 to ${rows.length}.`, 'yellow')
    else if (said.startsWith('?')) printNote(chosen.map(explain).join(''), 'reset')
    else {
      for (const row of chosen) if (!reads.delete(row)) reads.add(row)
      show()
    }
  }
}

function explain({ name, proposal, reason, description }: Row): string {
  const quoted = description.trim().replace(/^/gm, '  | ')
  return `\n${name} is proposed as "${proposal}", since ${reason}.\n${quoted}\n`
}

/** For `3 7-9`. Gives nothing if any part of it is not a row's number. */
function rowsNamed<R>(text: string, rows: R[]): R[] | undefined {
  const chosen = new Set<R>()
  for (const part of text.replace(/\s*-\s*/g, '-').match(/[^\s,]+/g) ?? ['']) {
    const [, first = 0, last = first] = /^(\d+)(?:-(\d+))?$/.exec(part) ?? []
    if (+first < 1 || +last < +first || +last > rows.length) return undefined
    for (const row of rows.slice(+first - 1, +last)) chosen.add(row)
  }
  return [...chosen]
}
