import { readFileSync, statSync } from 'node:fs'
import { homedir } from 'node:os'
import { join, relative } from 'node:path'
import { Client } from '@modelcontextprotocol/client'
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio'
import { expect, onTestFinished, test, vi } from 'vitest'
import { clientFiles } from '../src/setup/clients.ts'
import { realServer, user } from './serve-harness.ts'

const read = (file) => readFileSync(file, 'utf8')
const servers = (mcpServers) => ({ mcpServers })
const secretive = { command: 'tracker', env: { API_KEY: 'hunter2-secret' } }

test('it imports what it finds, copies no secret, and leaves the clients alone', async () => {
  const files = {
    '~/.cursor/mcp.json': JSON.stringify(servers({ tracker: secretive, fs: { command: 'other' } })),
    '.vscode/mcp.json': '// mine\n{ "servers": { "fs": { "command": "fs" }, } }',
    '~/.claude.json': '{ "theme": "dark" }',
    '~/.gemini/settings.json': '{ broken',
  }
  const { sluice, path } = user(files)
  const { code, stdout, stderr } = await sluice('init')
  expect(code).toBe(0)
  expect(read(path('sluice.yml'))).toContain('import:\n  - "./.vscode/mcp.json"\n  - "~/.cursor/mcp.json"\n\n')
  expect(stdout).toContain(`--config '${path('sluice.yml')}'`)
  expect(stdout).toContain('sluice init --copy')
  expect(stderr).toMatch(/Gemini CLI is left out.*"fs" in .*cursor.* is left out/s)
  expect(stdout + stderr + read(path('sluice.yml'))).not.toContain('hunter2')
  for (const [name, text] of Object.entries(files)) expect(read(path(name))).toBe(text)
})

test('with --copy, the printed entry can replace every server of a client', async () => {
  const fs = realServer('filesystem', `\${workspaceFolder}`)
  const { sluice, path, write, env } = user(
    {
      '.cursor/mcp.json': servers({ fs, tracker: secretive }),
      'a.txt': 'hello',
    },
    { binary: true },
  )
  const { mcpServers, copy } = JSON.parse((await sluice('init', '--copy', '--json')).stdout)
  write('.cursor/mcp.json', { mcpServers })
  expect(statSync(copy.file).mode & 0o777).toBe(0o600)
  expect(read(path('sluice.yml'))).not.toContain('hunter2')

  // A later copy finds only Sluice there, and must lose nothing.
  await sluice('init', '--copy', '--force')
  expect(Object.keys(JSON.parse(read(copy.file)).mcpServers)).toEqual(['fs', 'tracker'])

  const client = new Client({ name: 'test', version: '1' })
  const launch = { ...mcpServers.sluice, env: { HOME: env.HOME, ...mcpServers.sluice.env } }
  await client.connect(new StdioClientTransport({ ...launch, cwd: env.HOME, stderr: 'ignore' }))
  onTestFinished(() => client.close())
  const code = `return (await tools.fs.read_text_file({ path: ${JSON.stringify(path('a.txt'))} })).content`
  const { content } = await client.callTool({ name: 'run_code', arguments: { code, description: 'Read' } })
  expect(content).toEqual([{ type: 'text', text: 'hello' }])
})

test('--copy finishes the job of a plain init', async () => {
  const { sluice, path } = user({ '.mcp.json': servers({ tracker: secretive }) })
  await sluice('init')
  expect((await sluice('init', '--copy')).stdout).toContain('You can now remove them')
  expect(read(path('sluice.yml'))).not.toContain('.mcp.json')
})

test('an existing config is replaced only with --force, and a JSON file never', async () => {
  const { sluice, path } = user({ 'sluice.yml': 'runtime: quickjs', '.mcp.json': servers({ tracker: secretive }) })
  expect((await sluice('init', '--copy')).stdout).toMatch(
    /already exists.*first under "import:".*"~\/state\/servers\//s,
  )
  expect(read(path('sluice.yml'))).toBe('runtime: quickjs')

  expect((await sluice('init', '--force', '--config', '.mcp.json')).code).toBe(2)
  expect(JSON.parse(read(path('.mcp.json')))).toEqual(servers({ tracker: secretive }))
  expect(JSON.parse((await sluice('init', '--force', '--json')).stdout).written).toBe(true)
  expect(read(path('sluice.yml'))).toMatch(/"\.\/\.mcp\.json"\n.*state\/servers/)
})

test('with no client, it writes a config that loads', async () => {
  const { sluice } = user()
  expect((await sluice('init', '--config', 'deep/gateway.yaml')).stdout).toContain('Found no MCP servers')
  expect(await sluice('tools', '--json', '--config', 'deep/gateway.yaml')).toMatchObject({ code: 0, stdout: '[]\n' })
})

test.each([
  ['linux', '.config'],
  ['darwin', 'Library/Application Support'],
  ['win32', 'AppData/Roaming'],
])('on %s, desktop clients are looked for in %s', (platform, folder) => {
  for (const name of ['APPDATA', 'XDG_CONFIG_HOME']) vi.stubEnv(name, '')
  onTestFinished(() => vi.unstubAllEnvs())
  const [, file] = clientFiles('project', platform).find(([client]) => client === 'Claude Desktop')
  expect(relative(homedir(), file)).toBe(join(folder, 'Claude', 'claude_desktop_config.json'))
})
