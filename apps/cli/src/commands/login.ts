import { dirname } from 'node:path'
import { SluiceError } from '@sluice/core'
import { nearestName } from '@sluice/core/internal'
import { login, type ServerConfig } from '@sluice/mcp'
import { logout } from '@sluice/mcp/internal'
import { removeTokenRecords, Vault } from '@sluice/upstream/internal'
import { type Command, Option } from 'commander'
import { listServers, loadConfig } from 'sluice'
import { action } from '../command.ts'
import { interrupted } from '../interrupts.ts'
import { count, isInteractive, printJson, printNote, printResult } from '../terminal.ts'
import { type GlobalOptions, withStore } from '../with-sluice.ts'

const SERVER = 'its name in the config, or in a file that the config imports'

export function addLoginCommands(program: Command): void {
  program
    .command('login')
    .description('sign in to a remote MCP server or an API')
    .argument('<server>', SERVER)
    .option('--no-browser', 'only print the address of the sign-in page')
    .action(action(signIn))
  program
    .command('logout')
    .description('sign out of a remote MCP server or an API')
    .argument('<server>', SERVER)
    .option('--user <id>', 'sign out the user of a gateway who has this id, and not yourself')
    .addOption(new Option('--all', 'sign out every user of a gateway, and not yourself').conflicts('user'))
    .action(action(signOut))
}

async function signIn(name: string, { config, json, browser }: GlobalOptions & { browser: boolean }): Promise<void> {
  const { server, api, folder } = entryOf(name, config)

  async function openUrl(url: URL): Promise<void> {
    printNote(`Sign in to ${name} on this page:\n${url}`, 'reset')
    // If no browser opens, the address is on the screen.
    if (browser && isInteractive()) await (await import('open')).default(url.href).catch(() => {})
  }

  const options = { openUrl, signal: interrupted }
  if (server) await login(name, server, options)
  else await (await import('@sluice/openapi/internal')).login(name, api, { ...options, folder })
  if (json) printJson(JSON.stringify({ server: name, signedIn: true }))
  else printResult(`Signed in to ${name}. A gateway that was waiting for this picks it up by itself.`)
}

async function signOut(name: string, options: GlobalOptions & { user?: string; all?: boolean }): Promise<void> {
  const { config, json, user, all } = options
  let ended: number
  if (all || user !== undefined) {
    // The entry may have left the config while its users' tokens are still stored.
    ended = await withStore(options, ({ ctx }) => removeTokenRecords(new Vault(() => ctx.sessions.records), name, user))
  } else {
    const { server, api, folder } = entryOf(name, config)
    if (server) ended = Number(await logout(name, server))
    else
      ended = Number(
        await (await import('@sluice/openapi/internal')).logout(name, api, { folder, signal: interrupted }),
      )
  }
  if (json) printJson(JSON.stringify({ server: name, signedOut: ended }))
  else printResult(ended ? `Ended ${count(ended, 'sign-in')} to ${name}.` : `There was no such sign-in to ${name}.`)
}

function entryOf(name: string, config: string | undefined): { server?: ServerConfig; api: unknown; folder: string } {
  const loaded = loadConfig(config)
  const apis = new Map(Object.entries(loaded.apis ?? {}))
  const servers = listServers(loaded, (message) => printNote(`sluice: ${message}`, 'yellow'))
  const server = servers.find((entry) => entry.name === name)?.server
  if (server || apis.has(name)) return { server, api: apis.get(name), folder: dirname(loaded.configFile ?? '') }
  const remote = servers.filter(({ server }) => server.type !== 'stdio').map((server) => server.name)
  throw new SluiceError(
    `The config has no MCP server "${name}". ${suggest(name, [...remote, ...apis.keys()])}`,
    'BAD_USAGE',
  )
}

function suggest(name: string, remote: string[]): string {
  const nearest = nearestName(name, remote)
  if (nearest) return `Did you mean "${nearest}"?`
  return remote.length ? `Its remote servers are: ${remote.join(', ')}.` : 'Add it under mcpServers, with its url.'
}
