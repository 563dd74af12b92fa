import type { Launch } from 'sluice/internal'
import type { SetUpReport } from './init.ts'
import type { Change, Undone } from './install.ts'

/** What `init` found and did, and what is left for the user to do. */
export function describeSetUp(report: SetUpReport): string {
  const { configFile, written, found, mcpServers, install } = report
  const sources = found.map(({ client, file, servers }) => `  ${client}, ${file}: ${servers.join(', ')}`)
  return [
    found.length ? `Found MCP servers:\n${sources.join('\n')}` : 'Found no MCP servers in the configs of your clients.',
    written ? `Wrote ${configFile}.` : `${configFile} already exists, and was left as it is. --force replaces it.`,
    ...(install ? describeChange(install, configFile) : describeEntry(mcpServers)),
    ...describeRemoval(report),
    'A tool asks before each call unless it is marked read-only. `sluice review` proposes the marks that are missing.\nThen `sluice doctor` checks the set-up and shows the tokens saved.',
  ].join('\n\n')
}

function describeEntry(mcpServers: SetUpReport['mcpServers']): string[] {
  return [
    `Run \`sluice init --install CLIENT\`, or add this to your client's config. In VS Code, the key is "servers".`,
    JSON.stringify({ mcpServers }, null, 2),
    `Or, for Claude Code:\n  ${claudeCommand(mcpServers.sluice)}`,
  ]
}

/** A diff of entries and not of lines, because the lines of a client's file hold secrets. */
function describeChange({ client, file, path, added, removed, backup }: Change, configFile: string): string[] {
  const additions = Object.entries(added).flatMap(([name, entry]) =>
    `${JSON.stringify(name)}: ${JSON.stringify(entry, null, 2)}`.split('\n').map((line) => `+ ${line}`),
  )
  const lines = [...removed.map((name) => `- ${JSON.stringify(name)}: { … }`), ...additions]
  if (!lines.length) return [`${file} already starts this gateway.`]
  const undo = ['sluice', 'init', '--uninstall', client, '--config', configFile].map(quote).join(' ')
  return [
    `${backup ? 'Changed' : 'Created'} ${file}, under ${path.join(' > ')}:\n${lines.join('\n')}`,
    `${backup ? `The backup is ${backup}.\n` : ''}Restart your client to load the change. To undo it, run:\n  ${undo}`,
  ]
}

/** A client that keeps its own servers beside the gateway saves nothing, but `import` reads them from there. */
function describeRemoval({ found, keep, copy, install }: SetUpReport): string[] {
  const kept = keep.map(({ name, file, reason }) => `  ${name}, in ${file}: ${reason}`)
  const toKeep = kept.length ? [`Sluice does not serve these, so keep them in their clients:\n${kept.join('\n')}`] : []
  if (!copy && !found.length) return ['Add your servers to the config, under mcpServers.', ...toKeep]

  const isKept = (file: string, name: string): boolean => keep.some((it) => it.file === file && it.name === name)
  const isGone = (file: string, name: string): boolean => install?.file === file && install.removed.includes(name)
  const spare = found.flatMap(({ file, servers }) =>
    servers.filter((name) => !isKept(file, name) && !isGone(file, name)),
  )
  const them = keep.length || install?.removed.length ? [...new Set(spare)].join(', ') : 'them'
  if (!copy) {
    const advice = `Your client saves tokens once it no longer loads those servers itself. But Sluice reads them from its file,\nso run \`sluice init --copy\` before you remove ${them} there.`
    return [...(spare.length ? [advice] : []), ...toKeep]
  }
  const lines = [`The servers are copied to ${copy.file}, which only you can read.`]
  if (!copy.imported) {
    const then = spare.length ? `, and then you can remove ${them} from your client` : ''
    lines.push(`Put this line first under "import:" in the config${then}:\n  - ${JSON.stringify(copy.path)}`)
  } else if (spare.length) lines.push(`You can now remove ${them} from your client.`)
  return [lines.join('\n'), ...toKeep]
}

export function describeUndone(undone: Undone[]): string {
  const lines = undone.map(
    ({ file, outcome }) =>
      ({
        restored: `Restored ${file} from its backup.`,
        removed: `Removed ${file}, which the install had created.`,
        edited: `Undid the install in ${file}, and kept what was changed there since.`,
        gone: `${file} is gone, so there was nothing to undo.`,
      })[outcome],
  )
  return [...new Set(lines)].join('\n')
}

function claudeCommand({ command, args, env = {} }: Launch): string {
  const variables = Object.entries(env).flatMap(([name, value]) => ['--env', `${name}=${value}`])
  return ['claude', 'mcp', 'add', 'sluice', ...variables, '--', command, ...args].map(quote).join(' ')
}

function quote(word: string): string {
  if (/^[\w@+=:,./-]+$/.test(word)) return word
  return process.platform === 'win32' ? `"${word}"` : `'${word.replaceAll("'", `'\\''`)}'`
}
