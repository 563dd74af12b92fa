import { dirname } from 'node:path'
import { SluiceError } from '@sluice/core'
import { nearestName } from '@sluice/core/internal'
import { login } from '@sluice/mcp'
import type { Command } from 'commander'
import { listServers, loadConfig } from 'sluice'
import { action } from '../command.ts'
import { interrupted } from '../interrupts.ts'
import { isInteractive, printJson, printNote, printResult } from '../terminal.ts'
import type { GlobalOptions } from '../with-sluice.ts'

export function addLoginCommand(program: Command): void {
  program
    .command('login')
    .description('sign in to a remote MCP server or an API')
    .argument('<server>', 'its name in the config, or in a file that the config imports')
    .option('--no-browser', 'only print the address of the sign-in page')
    .action(action(signIn))
}

async function signIn(name: string, { config, json, browser }: GlobalOptions & { browser: boolean }): Promise<void> {
  const loaded = loadConfig(config)
  const apis = new Map(Object.entries(loaded.apis ?? {}))
  const servers = listServers(loaded, (message) => printNote(`sluice: ${message}`, 'yellow'))
  const entry = servers.find((server) => server.name === name)
  if (!entry && !apis.has(name)) {
    const remote = servers.filter(({ server }) => server.type !== 'stdio').map((server) => server.name)
    throw new SluiceError(
      `The config has no MCP server "${name}". ${suggest(name, [...remote, ...apis.keys()])}`,
      'BAD_USAGE',
    )
  }

  async function openUrl(url: URL): Promise<void> {
    printNote(`Sign in to ${name} on this page:\n${url}`, 'reset')
    // If no browser opens, the address is on the screen.
    if (browser && isInteractive()) await (await import('open')).default(url.href).catch(() => {})
  }

  const options = { openUrl, signal: interrupted }
  if (entry) await login(name, entry.server, options)
  else
    await (await import('@sluice/openapi/internal')).login(name, apis.get(name), {
      ...options,
      folder: dirname(loaded.configFile ?? ''),
    })
  if (json) printJson(JSON.stringify({ server: name, signedIn: true }))
  else printResult(`Signed in to ${name}. A gateway that was waiting for this picks it up by itself.`)
}

function suggest(name: string, remote: string[]): string {
  const nearest = nearestName(name, remote)
  if (nearest) return `Did you mean "${nearest}"?`
  return remote.length ? `Its remote servers are: ${remote.join(', ')}.` : 'Add it under mcpServers, with its url.'
}
