import { chmodSync, existsSync, lstatSync, readFileSync, statSync, symlinkSync } from 'node:fs'
import { Client } from '@modelcontextprotocol/client'
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio'
import { expect, onTestFinished, test } from 'vitest'
import { realServer, user } from './serve-harness.ts'

const read = (file) => readFileSync(file, 'utf8')
const json = async (result) => JSON.parse((await result).stdout)
const tracker = { command: 'tracker', env: { API_KEY: 'hunter2-secret' } }

test('it shows the change, keeps a backup, leaves the rest of the file alone, and is undone byte for byte', async () => {
  const original = `\ufeff{\r\n\t// Mine\r\n\t"mcpServers": {\r\n\t\t"tracker": ${JSON.stringify(tracker)} // Work\r\n\t}\r\n}\r\n`
  const { sluice, path } = user({ '~/dotfiles/mcp.json': original, '~/.cursor/keep': '' })
  const file = path('~/.cursor/mcp.json')
  symlinkSync(path('~/dotfiles/mcp.json'), file)
  chmodSync(file, 0o640)

  const { stdout } = await sluice('init', '--install', 'cursor')
  expect(stdout).toMatch(/\+ "sluice": \{.*"serve".*sluice init --uninstall cursor/s)
  expect(stdout).not.toContain('hunter2')
  const [, backup] = /The backup is (.*)\./.exec(stdout)
  expect([read(backup), statSync(backup).mode & 0o777]).toEqual([original, 0o600])
  expect(read(file)).toMatch(/^\ufeff\{\r\n\t\/\/ Mine\r\n.*\t\t"sluice".*hunter2.*\/\/ Work\r\n/s)
  expect([lstatSync(file).isSymbolicLink(), statSync(file).mode & 0o777]).toEqual([true, 0o640])

  expect((await sluice('init', '--install', 'Cursor')).stdout).toContain('already starts this gateway')
  await sluice('init', '--uninstall', 'cursor')
  expect(read(file)).toBe(original)
  expect(await sluice('init', '--uninstall', 'cursor')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('no install'),
  })
})

test("with --copy, the gateway takes the place of Codex's servers, and keeps their limits", async () => {
  const { command, args } = realServer('filesystem', '.')
  const original = `model = "o3"

[mcp_servers.fs]
command = ${JSON.stringify(command)}
args = ${JSON.stringify(args)}
disabled_tools = ["read_file"]
env_vars = ["FS_TOKEN"]

[mcp_servers.fs.env]
A = "b"

# Not now
[mcp_servers.old]
command = "old"
enabled = false
`
  const { sluice, path, env, cwd } = user({ '~/.codex/config.toml': original, 'a.txt': 'hello' })
  const { install } = await json(sluice('init', '--copy', '--install', 'codex', '--json'))
  expect([install.removed, install.added.sluice.env_vars]).toEqual([['fs'], ['FS_TOKEN']])
  expect(read(install.file)).toMatch(/^model = "o3"\n\n# Not now\n\[mcp_servers\.old\][^[]*\[mcp_servers\.sluice\]/)

  const client = new Client({ name: 'test', version: '1' })
  const launch = install.added.sluice
  await client.connect(
    new StdioClientTransport({ ...launch, env: { HOME: env.HOME, ...launch.env }, cwd, stderr: 'ignore' }),
  )
  onTestFinished(() => client.close())
  const code = 'return `${"read_file" in tools.fs} ${(await tools.fs.read_text_file({ path: "a.txt" })).content}`'
  const { content } = await client.callTool({ name: 'run_code', arguments: { code, description: 'Read' } })
  expect(content).toEqual([{ type: 'text', text: 'false hello' }])

  await sluice('init', '--uninstall', 'codex')
  expect(read(path('~/.codex/config.toml'))).toBe(original)
})

test('an entry that the gateway cannot serve is never removed, nor said to be removable', async () => {
  const servers = {
    asks: { command: 'a', env: { KEY: '${input:key}' } },
    boxed: { command: 'b', sandboxEnabled: true },
    broken: {},
    tracker,
  }
  const { sluice, path } = user({ '.vscode/mcp.json': { servers } })
  const { stdout } = await sluice('init', '--copy')
  expect(stdout).toContain('You can now remove tracker from your client.')
  expect(stdout).toMatch(/keep them in their clients:.*asks, in .*\$\{input:key\}/s)
  await sluice('init', '--copy', '--install', 'vscode')
  expect(Object.keys(JSON.parse(read(path('.vscode/mcp.json'))).servers)).toEqual(['sluice', 'asks', 'boxed', 'broken'])
})

test("a server that was moved is not replaced by another client's server of that name", async () => {
  const { sluice } = user({
    '~/.cursor/mcp.json': { mcpServers: { db: { command: 'db', disabledTools: ['drop'] }, tracker } },
    '~/.gemini/settings.json': { mcpServers: { db: { command: 'db' }, tracker } },
  })
  await sluice('init', '--copy', '--install', 'cursor')
  const { copy, install, keep } = await json(sluice('init', '--copy', '--install', 'gemini', '--json'))
  expect([install.removed, keep.map(({ name }) => name)]).toEqual([['tracker'], ['db']])
  expect(JSON.parse(read(copy.file)).mcpServers.db.excludeTools).toEqual(['drop'])
})

test("a project's servers are replaced in that project alone, and the undo keeps later changes", async () => {
  const { sluice, path, write, cwd } = user()
  const state = { mcpServers: { notes: { command: 'notes' } }, projects: { [cwd]: { mcpServers: { tracker } } } }
  write('~/.claude.json', state)
  await sluice('init', '--copy', '--install', 'claude-code')
  const installed = JSON.parse(read(path('~/.claude.json')))
  expect([installed, installed.projects[cwd]].map(({ mcpServers }) => Object.keys(mcpServers))).toEqual([
    ['notes'],
    ['sluice'],
  ])

  write('~/.claude.json', { ...installed, numStartups: 2 })
  await sluice('init', '--uninstall', 'claude-code')
  expect(JSON.parse(read(path('~/.claude.json')))).toEqual({ ...state, numStartups: 2 })
})

test.each([
  [
    'opencode',
    '~/.config/opencode/opencode.json',
    { mcp: { sluice: { type: 'local', command: expect.arrayContaining(['serve']) } } },
  ],
  ['zed', '~/.config/zed/settings.json', { context_servers: { sluice: { command: process.execPath } } }],
])('a missing config of %s is created, and removed by the undo', async (client, name, content) => {
  const { sluice, path } = user()
  await sluice('init', '--install', client)
  expect(JSON.parse(read(path(name)))).toMatchObject(content)
  await sluice('init', '--uninstall', client)
  expect(existsSync(path(name))).toBe(false)
})

test.each([
  ['curser', '~/.cursor/mcp.json', '{}', /Did you mean "cursor"/],
  ['cursor', '~/.cursor/mcp.json', '{ broken', /line 1/],
  ['cursor', '~/.cursor/mcp.json', '{ "mcpServers": { "sluice": { "command": "gate" } } }', /another server named/],
  ['codex', '~/.codex/config.toml', 'mcp_servers = { a = { command = "a" } }', /cannot be edited safely/],
])('it refuses, and changes nothing: %s, %s, %s', async (client, name, content, message) => {
  const { sluice, path } = user({ [name]: content })
  expect(await sluice('init', '--install', client)).toMatchObject({ code: 2, stderr: expect.stringMatching(message) })
  expect(read(path(name))).toBe(content)
})
