import type { ToolSchema } from '@sluice/core'
import { pathOf, sortedByName } from './namespaces.ts'

const SEPARATOR = ', '
const MORE = '…'

interface Server {
  /** `github (98)` */
  readonly heading: string
  /** Shortest first: more of them fit, and they tend to be the basic operations. */
  readonly tools: readonly string[]
  shown: number
}

/**
 * One line for each server, within `maxChars`: `fs (14): edit_file, read_file, …`.
 * Headings come first, then servers take turns to add a name. If the headings do not fit, the largest servers stay.
 */
export function renderIndex(schemas: readonly ToolSchema[], maxChars: number): string {
  const servers = serversOf(schemas)
  const listed = chooseServers(servers, maxChars)
  const unlisted = servers.filter((server) => !listed.has(server))
  const print = (): string =>
    [...servers.filter((server) => listed.has(server)).map(printServer), ...summarize(unlisted)].join('\n')
  shareRoom([...listed], maxChars - print().length)
  const text = print()
  return text.length <= maxChars ? text : ''
}

function serversOf(schemas: readonly ToolSchema[]): Server[] {
  const paths = sortedByName(schemas).map(({ name }) => pathOf(name))
  const groups = Map.groupBy(paths, (path) => (path.length > 1 ? printName(path[0] as string) : '(top level)'))
  return [...groups].map(([server, members]) => ({
    heading: `${server} (${members.length})`,
    tools: members
      .map((path) => printName(path.slice(path.length > 1 ? 1 : 0).join('.')))
      .sort((a, b) => a.length - b.length),
    shown: 0,
  }))
}

function chooseServers(servers: readonly Server[], maxChars: number): Set<Server> {
  if (servers.map(printServer).join('\n').length <= maxChars) return new Set(servers)
  const chosen = new Set<Server>()
  let room = maxChars - summarize(servers).join('').length
  for (const server of servers.toSorted((a, b) => b.tools.length - a.tools.length)) {
    if (server.heading.length >= room) continue
    room -= server.heading.length + 1
    chosen.add(server)
  }
  return chosen
}

function shareRoom(servers: readonly Server[], room: number): void {
  const turns = [...servers]
  for (const server of turns) {
    const { tools, shown } = server
    const name = tools[shown]
    if (name === undefined) continue
    const ellipsis = (count: number): number => (count > 0 && count < tools.length ? (SEPARATOR + MORE).length : 0)
    const cost = SEPARATOR.length + name.length + ellipsis(shown + 1) - ellipsis(shown)
    if (cost > room) continue
    room -= cost
    server.shown++
    turns.push(server)
  }
}

function printServer({ heading, tools, shown }: Server): string {
  if (shown === 0) return heading
  const names = tools.slice(0, shown).sort()
  return `${heading}: ${(shown < tools.length ? [...names, MORE] : names).join(SEPARATOR)}`
}

function summarize(servers: readonly Server[]): string[] {
  const tools = servers.reduce((sum, server) => sum + server.tools.length, 0)
  return servers.length > 0 ? [`${MORE} and ${tools} tools in ${servers.length} more servers`] : []
}

/** Quoted if it could be mistaken for several names or lines. */
function printName(name: string): string {
  return /^[\p{L}\p{N}_$.-]+$/u.test(name) ? name : JSON.stringify(name)
}
