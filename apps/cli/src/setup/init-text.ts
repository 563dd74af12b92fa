import type { Launch } from './clients.ts'
import type { SetUpReport } from './init.ts'

/** What `init` found and did, and what is left for the user to do. */
export function describeSetUp(report: SetUpReport): string {
  const { configFile, written, found, mcpServers } = report
  const sources = found.map(({ client, file, servers }) => `  ${client}, ${file}: ${servers.join(', ')}`)
  return [
    found.length ? `Found MCP servers:\n${sources.join('\n')}` : 'Found no MCP servers in the configs of your clients.',
    written ? `Wrote ${configFile}.` : `${configFile} already exists, and was left as it is. --force replaces it.`,
    `Add this to your client's config. In VS Code, the key is "servers".`,
    JSON.stringify({ mcpServers }, null, 2),
    `Or, for Claude Code:\n  ${claudeCommand(mcpServers.sluice)}`,
    describeRemoval(report),
    'Then `sluice doctor` checks the set-up and shows the tokens saved.',
  ].join('\n\n')
}

/** A client that keeps its own servers beside the gateway saves nothing, but `import` reads them from there. */
function describeRemoval({ found, copy }: SetUpReport): string {
  if (!copy && !found.length) return 'Add your servers to the config, under mcpServers.'
  if (!copy) {
    return 'Your client saves tokens once it no longer loads those servers itself. But Sluice reads them from its file,\nso run `sluice init --copy` before you remove them there.'
  }
  const copied = `The servers are copied to ${copy.file}, which only you can read.`
  if (copy.imported) return `${copied}\nYou can now remove them from your client.`
  return `${copied}\nPut this line first under "import:" in the config, and then you can remove them from your client:\n  - ${JSON.stringify(copy.path)}`
}

function claudeCommand({ command, args, env = {} }: Launch): string {
  const variables = Object.entries(env).flatMap(([name, value]) => ['--env', `${name}=${value}`])
  return ['claude', 'mcp', 'add', 'sluice', ...variables, '--', command, ...args].map(quote).join(' ')
}

function quote(word: string): string {
  if (/^[\w@+=:,./-]+$/.test(word)) return word
  return process.platform === 'win32' ? `"${word}"` : `'${word.replaceAll("'", `'\\''`)}'`
}
