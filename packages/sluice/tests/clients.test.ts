import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { expander, toolFilter } from '@sluice/upstream/internal'
import { describe, expect, it, onTestFinished, vi } from 'vitest'
import { afterPrefix } from '../src/config/clients/limits.ts'
import { createSluice, listServers, loadConfig } from '../src/index.ts'
import { filesystem } from './presets-harness.ts'

/** A home, and a project in it that is the current folder. Names are from the project, or start with `~/`. */
function machine(files) {
  const home = realpathSync(mkdtempSync(join(tmpdir(), 'sluice-clients-')))
  const project = join(home, 'project')
  mkdirSync(project)
  for (const name of ['HOME', 'USERPROFILE']) vi.stubEnv(name, home)
  for (const name of ['XDG_CONFIG_HOME', 'CODEX_HOME', 'CLAUDE_CONFIG_DIR', 'GEMINI_CLI_HOME', 'SANDBOX'])
    vi.stubEnv(name, '')
  const cwd = vi.spyOn(process, 'cwd').mockReturnValue(project)
  onTestFinished(() => {
    vi.unstubAllEnvs()
    cwd.mockRestore()
    rmSync(home, { recursive: true, force: true })
  })

  const path = (name) => (name.startsWith('~/') ? join(home, name.slice(2)) : join(project, name))
  function write(name, content) {
    const text = typeof content === 'string' ? content : JSON.stringify(content)
    mkdirSync(dirname(path(name)), { recursive: true })
    writeFileSync(path(name), text.replaceAll('PROJECT', project))
  }
  for (const [name, content] of Object.entries(files)) write(name, content)

  const warnings = []
  const onWarning = (message) => warnings.push(message)
  /** By default it imports the first file. */
  const config = { configFile: path('sluice.yml'), import: [path(Object.keys(files)[0])] }
  const list = (given = config) => listServers(given, onWarning)
  return { home, project, cwd, path, write, warnings, onWarning, config, list }
}

const TOOLS = ['names', 'reveal', 'delete_one', 'delete_all', 'admin.reset']
const without = (...names) => TOOLS.filter((name) => !names.includes(name))
const offered = ({ server }) => (server.disabled ? 'off' : TOOLS.filter(toolFilter(server)))

const VAULT = { command: 'vault' }
const vault = (keys, rest) => ({ mcpServers: { vault: { ...VAULT, ...keys } }, ...rest })
const codex = (keys = '') => `model = "o3"\n[mcp_servers.vault]\ncommand = "vault"\n${keys}`
const opencode = (rest, keys) => ({ mcp: { vault: { type: 'local', command: ['vault'], ...keys } }, ...rest })
const zed = (agent, keys) => ({ context_servers: { vault: { ...VAULT, ...keys } }, agent })
const deny = (...rules) => ({ permissions: { deny: rules } })

const GEMINI = '~/.gemini/settings.json'
const CODEX = '~/.codex/config.toml'
const WINDSURF = '~/.codeium/windsurf/mcp_config.json'
const CLINE = '~/.cline/data/settings/cline_mcp_settings.json'
const DESKTOP = '~/.config/Claude/claude_desktop_config.json'

describe('what the user turned off stays off', () => {
  it.each([
    ['Gemini: excludeTools', { [GEMINI]: vault({ excludeTools: ['reveal'] }) }, without('reveal')],
    [
      'Gemini: both lists',
      { [GEMINI]: vault({ includeTools: ['names(a)', 'reveal'], excludeTools: ['reveal'] }) },
      ['names'],
    ],
    ['Gemini: no tool included', { [GEMINI]: vault({ includeTools: [] }) }, 'off'],
    ['Gemini: mcp.excluded', { [GEMINI]: vault({}, { mcp: { excluded: ['vault'] } }) }, 'off'],
    ['Gemini: mcp.allowed', { [GEMINI]: vault({}, { mcp: { allowed: ['vault'] } }) }, TOOLS],
    ['Gemini: the older key', { [GEMINI]: vault({}, { excludeMCPServers: ['vault'] }) }, 'off'],
    [
      "Gemini: the project's settings",
      { [GEMINI]: vault(), '.gemini/settings.json': { mcp: { excluded: ['vault'] } } },
      'off',
    ],
    [
      'Gemini: mcp disable',
      { '.gemini/settings.json': vault(), '~/.gemini/mcp-server-enablement.json': { vault: { enabled: false } } },
      'off',
    ],
    [
      'Gemini: tools.exclude',
      {
        [GEMINI]: vault(
          {},
          { tools: { exclude: ['reveal', 'vault__delete_one', 'mcp_vault_delete_all', 'other__names'] } },
        ),
      },
      ['names', 'admin.reset'],
    ],
    [
      'Gemini: policies, by priority',
      {
        [GEMINI]: vault(),
        '~/.gemini/policies/a.toml': `[[rule]]\nmcpName = "vault"\ntoolName = "names"\ndecision = "allow"\npriority = 9
          [[rule]]\nmcpName = "vault"\ndecision = "deny"\npriority = 1`,
      },
      ['names'],
    ],
    [
      'Gemini: a policy with a plain name',
      { [GEMINI]: vault(), '.gemini/policies/a.toml': '[[rule]]\ntoolName = "reveal"\ndecision = "deny"' },
      without('reveal'),
    ],
    ['Windsurf: disabledTools', { [WINDSURF]: vault({ disabledTools: ['reveal'] }) }, without('reveal')],
    [
      'Cline: disabledTools',
      { [CLINE]: vault({ disabledTools: ['reveal'], autoApprove: ['names'] }) },
      without('reveal'),
    ],
    [
      'Cline: disabled',
      { [CLINE]: { mcpServers: { vault: { transport: { type: 'stdio', ...VAULT }, disabled: true } } } },
      'off',
    ],
    [
      'Cursor: a denied tool',
      { '.cursor/mcp.json': vault(), '.cursor/cli.json': deny('Mcp(*:delete_*)', 'Mcp(other:names)', 'Shell(rm)') },
      without('delete_one', 'delete_all'),
    ],
    [
      'Claude Code: denied tools, from each file',
      {
        '.mcp.json': vault(),
        '.claude/settings.json': deny('mcp__vault__reveal', 'Bash(rm *)', 'mcp__vault2__names'),
        '.claude/settings.local.json': deny('mcp__vault__admin_reset'),
        '~/.claude/settings.json': deny('mcp__vault__delete_*'),
      },
      ['names'],
    ],
    ['Claude Code: a denied server', { '~/.claude.json': vault(), '.claude/settings.json': deny('mcp__vault') }, 'off'],
    ['Claude Code: all of MCP denied', { '.mcp.json': vault(), '~/.claude/settings.json': deny('mcp__*') }, 'off'],
    [
      'Claude Code: a rejected project server',
      { '.mcp.json': vault(), '.claude/settings.local.json': { disabledMcpjsonServers: ['vault'] } },
      'off',
    ],
    [
      'Claude Code: the same, in its state',
      { '.mcp.json': vault(), '~/.claude.json': { projects: { PROJECT: { disabledMcpjsonServers: ['vault'] } } } },
      'off',
    ],
    [
      "Claude Code: which is not about the user's servers",
      { '~/.claude.json': vault(), '.claude/settings.json': { disabledMcpjsonServers: ['vault'] } },
      TOOLS,
    ],
    [
      'Claude Code: off in this project',
      { '~/.claude.json': vault({}, { projects: { PROJECT: { disabledMcpServers: ['vault'] } } }) },
      'off',
    ],
    [
      'Claude Code: off in another project',
      { '~/.claude.json': vault({}, { projects: { '/other': { disabledMcpServers: ['vault'] } } }) },
      TOOLS,
    ],
    [
      'Claude Code: allowed by command',
      { '.mcp.json': vault(), '~/.claude/settings.json': { allowedMcpServers: [{ serverCommand: ['vault'] }] } },
      TOOLS,
    ],
    [
      'Codex: both lists',
      { [CODEX]: codex('enabled_tools = ["names", "reveal"]\ndisabled_tools = ["reveal"]') },
      ['names'],
    ],
    [
      'Claude Code: a project that is the home folder',
      { '~/.mcp.json': vault(), '~/.claude.json': { projects: { PROJECT: { disabledMcpjsonServers: ['vault'] } } } },
      'off',
    ],
    ['Codex: enabled', { [CODEX]: codex('enabled = false') }, 'off'],
    [
      "Codex: the project's file",
      { [CODEX]: codex(), '.codex/config.toml': '[mcp_servers.vault]\ndisabled_tools = ["reveal"]' },
      without('reveal'),
    ],
    ['opencode: enabled', { 'opencode.json': opencode({}, { enabled: false }) }, 'off'],
    [
      'opencode: tools',
      { 'opencode.json': opencode({ tools: { 'vault_delete_*': false, write: false } }) },
      without('delete_one', 'delete_all'),
    ],
    ['opencode: a whole server', { 'opencode.json': opencode({ tools: { 'va*': false } }) }, 'off'],
    [
      'opencode: the last rule wins',
      { 'opencode.json': opencode({ permission: { 'vault_*': 'deny', vault_names: 'allow' } }) },
      ['names'],
    ],
    [
      'opencode: the default agent',
      {
        'opencode.json': opencode({
          agent: { build: { tools: { 'vault_r?veal': false } }, plan: { tools: { 'vault*': false } } },
        }),
      },
      without('reveal'),
    ],
    [
      "opencode: the user's file",
      { 'opencode.json': opencode(), '~/.config/opencode/opencode.jsonc': { permission: { vault_reveal: 'deny' } } },
      without('reveal'),
    ],
    ['Zed: enabled', { '.zed/settings.json': zed({}, { enabled: false }) }, 'off'],
    [
      'Zed: a denied tool',
      { '.zed/settings.json': zed({ tool_permissions: { tools: { 'mcp:vault:reveal': { default: 'deny' } } } }) },
      without('reveal'),
    ],
    [
      'Zed: the default profile',
      {
        '~/.config/zed/settings.json': zed({
          default_profile: 'safe',
          profiles: {
            safe: {
              enable_all_context_servers: false,
              context_servers: { vault: { tools: { names: true, reveal: false } } },
            },
          },
        }),
      },
      ['names'],
    ],
    [
      'a file under another name',
      { 'saved.json': vault({ disabledTools: ['reveal'] }, { tools: { exclude: ['names'] } }) },
      without('reveal', 'names'),
    ],
  ])('%s', (_, files, expected) => {
    const { list, warnings } = machine(files)
    expect([list().map(offered), warnings]).toEqual([[expected], []])
  })

  it.each([
    [{ '.vscode/mcp.json': { servers: { vault: { ...VAULT, sandboxEnabled: true } } } }, /sandboxEnabled/],
    [
      {
        '.vscode/mcp.json': { servers: { vault: VAULT } },
        '.vscode/settings.json': '{ "a": 1, "a": 2, "chat.mcp.access": "registry" }',
      },
      /registry/,
    ],
    [{ [GEMINI]: vault({}, { mcp: { allowed: ['other'] } }) }, /not among the allowed/],
    [{ [GEMINI]: vault({}, { tools: { sandbox: 'docker' } }) }, /sandbox/],
    [{ '.gemini/settings.json': vault(), '~/.gemini/trustedFolders.json': { PROJECT: 'DO_NOT_TRUST' } }, /not trusted/],
    [{ '.codex/config.toml': codex(), [CODEX]: '[projects."PROJECT"]\ntrust_level = "untrusted"' }, /not trusted/],
    [{ [CODEX]: codex('experimental_environment = "remote"') }, /another machine/],
    [{ '.mcp.json': vault(), '.claude/settings.json': '{ "permissions": ' }, /cannot be read.*settings\.json: line 1/],
    [{ '.mcp.json': vault(), '.claude/settings.json': { permissions: { deny: 'mcp__vault' } } }, /permissions\.deny/],
    [
      {
        '.mcp.json': vault(),
        '.claude/settings.json': { allowedMcpServers: [{ serverName: 'vault' }, { serverCommand: ['other'] }] },
      },
      /allowedMcpServers/,
    ],
    [
      {
        '.mcp.json': { mcpServers: { vault: { url: 'https://API.example.com./mcp' } } },
        '.claude/settings.json': { deniedMcpServers: [{ serverUrl: 'https://*.example.com' }] },
      },
      /deniedMcpServers/,
    ],
  ])('with a warning, where Sluice cannot apply a limit or the rule is a blanket one: %j', (files, reason) => {
    const { list, warnings } = machine(files)
    expect([list().map(offered), warnings]).toEqual([['off'], [expect.stringMatching(reason)]])
    expect(warnings[0]).toMatch(/"vault".*stays off/)
  })

  it('also if a later import has a server of that name', () => {
    const { list, config, path } = machine({ [CODEX]: codex('enabled = false'), '.mcp.json': vault() })
    expect(list({ ...config, import: [CODEX, '.mcp.json'].map(path) }).map(offered)).toEqual(['off'])
  })

  it("also if the client's file is the config, or its entry was pasted into ours", () => {
    const { list, path } = machine({
      [GEMINI]: vault({}, { mcp: { excluded: ['vault'] } }),
      [CODEX]: codex('disabled_tools = ["reveal"]'),
      'sluice.json': vault({ disabledTools: ['names'] }),
    })
    expect([GEMINI, CODEX, 'sluice.json'].flatMap((name) => list(loadConfig(path(name))).map(offered))).toEqual([
      'off',
      without('reveal'),
      without('names'),
    ])
  })

  it.each([
    [{ '.mcp.json': vault(), '.claude/settings.json': { permissions: { ask: ['mcp__vault__reveal'] } } }],
    [{ [CODEX]: codex('[mcp_servers.vault.tools.reveal]\napproval_mode = "prompt"') }],
    [{ 'opencode.json': opencode({ permission: { '*': 'ask', vault_reveal: 'ask' } }) }],
    [{ '.zed/settings.json': zed({ tool_permissions: { tools: { 'mcp:vault:reveal': { default: 'confirm' } } } }) }],
    [
      {
        [GEMINI]: vault(),
        '.gemini/policies/a.toml': '[[rule]]\ntoolName = "mcp_vault_reveal"\ndecision = "ask_user"',
      },
    ],
  ])('and a tool that the client asks about is asked about: %j', (files) => {
    expect(machine(files).list()[0].askTools).toEqual(['reveal'])
  })

  it('on a real server, and an edit to the settings beside the import is loaded and protected', async () => {
    const { config, write, path, onWarning, warnings } = machine({
      '.mcp.json': { mcpServers: { fs: filesystem('.') } },
      'sluice.yml': 'import: [.mcp.json]',
      '.claude/settings.json': { permissions: { deny: ['mcp__fs__read_file'], ask: ['mcp__fs__list_directory'] } },
    })
    await using sluice = await createSluice({ ...loadConfig(config.configFile), watch: true, onWarning })
    const has = async () =>
      (await sluice.run('return ["read_file", "read_text_file"].map((name) => name in tools.fs)')).value
    expect(await has()).toEqual([false, true])
    expect((await sluice.run('await tools.fs.list_directory({ path: "." })')).status).toBe('paused')

    write('.claude/settings.local.json', deny('mcp__fs__read_text_file'))
    expect(await has()).toEqual([false, false])
    expect(warnings.at(-1)).toBe('Reloaded .claude/settings.local.json.')

    const files = sluice.ctx.sandboxPolicy.files({ mode: 'workspace-write', workspaceRoot: path('.') })
    const names = ['.mcp.json', '.claude/settings.json', '.claude/settings.local.json', 'notes.txt']
    expect(names.map((name) => files.accessTo(path(name)))).toEqual(['read', 'read', 'read', 'write'])
  })

  it.each([
    ['git_push', ['push']],
    ['git*', ['*']],
    ['*_push', ['*_push', 'push']],
    ['g?t_*', ['*']],
    ['github_push', []],
    ['git_', []],
  ])('the pattern %s covers %j of the server git', (pattern, tools) => {
    expect(afterPrefix(pattern, 'git_')).toEqual(tools)
  })
})

describe('a server starts in the folder that its client would use', () => {
  it.each([
    ['~/.claude.json', vault(), '.'],
    ['~/.cursor/mcp.json', vault(), '.'],
    [GEMINI, vault({ cwd: './tools' }), 'tools'],
    [CODEX, codex(), '.'],
    ['sub/.vscode/mcp.json', { servers: { vault: VAULT } }, 'sub'],
    ['sub/.gemini/settings.json', vault({ cwd: 'tools' }), 'sub/tools'],
    ['sub/.zed/settings.json', zed(), 'sub'],
    ['sub/.mcp.json', vault(), 'sub'],
    ['sub/servers.json', vault(), 'sub'],
    [DESKTOP, vault(), '~/.config/Claude'],
  ])('%s', (name, content, folder) => {
    const { list, path } = machine({ [name]: content })
    expect(list()[0].server.cwd).toBe(path(folder))
  })

  it("which is the config's, if Sluice was started at home or at the root", () => {
    const { list, cwd, home, project } = machine({ '~/.claude.json': vault() })
    for (const folder of [home, '/']) {
      cwd.mockReturnValue(folder)
      expect(list()[0].server.cwd).toBe(project)
    }
  })

  it("and .claude.json gives this project's servers before the user's, and none of another project", () => {
    const projects = {
      PROJECT: { mcpServers: { vault: { command: 'ours' } } },
      '/other': { mcpServers: { theirs: VAULT } },
    }
    const { list, cwd, path, project } = machine({
      '~/.claude.json': { mcpServers: { vault: VAULT, notes: VAULT }, projects },
      '.git/HEAD': '',
    })
    cwd.mockReturnValue(path('src'))
    expect(list().map(({ name, server }) => [name, server.command, server.cwd])).toEqual([
      ['vault', 'ours', project],
      ['notes', 'vault', path('src')],
    ])
  })
})

describe('variables and ~ mean what they mean to the client', () => {
  const env = { OWN: 'own' }
  const asArgs = {
    '.mcp.json': (args) => vault({ args, env }),
    '.vscode/mcp.json': (args) => ({ servers: { vault: { ...VAULT, args, env } } }),
    [WINDSURF]: (args) => vault({ args, env }),
    [DESKTOP]: (args) => vault({ args, env }),
    [GEMINI]: (args) => vault({ args, env }),
    [CODEX]: (args) => codex(`args = ${JSON.stringify(args)}`),
    'opencode.json': (args) => opencode({}, { command: ['vault', ...args], environment: env }),
    '.zed/settings.json': (args) => ({ context_servers: { vault: { command: { path: 'vault', args, env: null } } } }),
  }

  it.each([
    ['.mcp.json', ['${SET}', '${UNSET:-x}', '$SET', '${OWN}', '~/a'], ['set', 'x', '$SET', 'own', '~/a']],
    [
      '.vscode/mcp.json',
      ['${env:SET}', '${env:UNSET}', '${f}', '${OWN}', '~/a', 'a~'],
      ['set', '', '${f}', 'own', 'HOME/a', 'a~'],
    ],
    [WINDSURF, ['${env:SET}', '${file:~/project/key}', '${file:0:3}'], ['set', '${SET}', '${file:0:3}']],
    [DESKTOP, ['${SET}', '${OWN}', '~'], ['${SET}', '${OWN}', 'HOME']],
    [GEMINI, ['$SET/a', '${SET}', '$UNSET', '$OWN', '$1', '~'], ['set/a', 'set', '$UNSET', 'own', '$1', '~']],
    [CODEX, ['${SET}', '$SET', '~'], ['${SET}', '$SET', '~']],
    ['opencode.json', ['{env:SET}', '{env:UNSET}', '{file:./key}', '${SET}'], ['set', '', '${SET}', '${SET}']],
    ['.zed/settings.json', ['${SET}', '~'], ['${SET}', '~']],
  ])('%s: %j', (name, args, expected) => {
    const { list, home } = machine({ [name]: asArgs[name](args), key: '${SET}\n' })
    vi.stubEnv('SET', 'set')
    expect(list()[0].server.args.map(expander())).toEqual(expected.map((arg) => arg.replace('HOME', home)))
  })

  it('and in our own entries ~ stays, and env can define a variable', () => {
    const { list } = machine({ 'a.json': {} })
    const [{ server }] = list(vault({ args: ['~/a', '${OWN}'], env: { ...env, URL: 'x/${OWN}' } }))
    expect([server.args, server.env.URL]).toEqual([['~/a', 'own'], 'x/own'])
  })

  it('with a warning for one that counts as empty', () => {
    const { list, warnings } = machine({ [GEMINI]: vault({ env: { KEY: '$KEY' } }) })
    expect([expander()(list()[0].server.env.KEY), warnings]).toEqual(['', [expect.stringMatching(/KEY is not set/)]])
  })

  it("and Codex's keys for variables, tokens and timeouts are read", () => {
    const { list } = machine({
      [CODEX]: `${codex('env_vars = ["SET", { name = "UNSET" }]\nstartup_timeout_sec = 1.5\ntool_timeout_sec = "90"')}
        [mcp_servers."my api"]
        url = "https://example.com/mcp"
        bearer_token_env_var = "TOKEN"
        http_headers = { X-Region = "eu" }
        env_http_headers = { X-Key = "SET", X-None = "UNSET" }`,
    })
    vi.stubEnv('SET', 'set')
    const [{ server: local }, { server: remote }] = list()
    expect([local.env, local.startupTimeoutMs, local.callTimeoutMs]).toEqual([{ SET: '${env:SET}' }, 1500, 90_000])
    expect(remote.headers).toEqual({ Authorization: 'Bearer ${env:TOKEN}', 'X-Region': 'eu', 'X-Key': '${env:SET}' })
  })
})

describe('a warning names', () => {
  it.each([
    [{ 'a.json': { theme: 'dark' } }, /a\.json has no MCP server/],
    [{ '~/.claude.json': { projects: { '/other': vault() } } }, /no MCP server to import for .*project/],
    [{ '.zed/settings.json': { context_servers: { pg: { source: 'extension', settings: {} } } } }, /"pg".*extension/],
    [{ [WINDSURF]: vault({ disabledTools: 'reveal' }) }, /"vault" is left out.*disabledTools: expected a list/],
  ])('an import that gives no server: %j', (files, message) => {
    const { list, warnings } = machine(files)
    expect([list(), warnings]).toEqual([[], [expect.stringMatching(message)]])
  })

  it.each([
    [vault({}, { rules: { deny: ['*'] }, $schema: 'x', 'x-note': 1 }), /sluice\.json: .* key "rules"\. .*policy/],
    [vault({}, { excludeTools: ['reveal'] }), /key "excludeTools"/],
    [vault({ exclude_tools: ['reveal'], timeout: 5 }), /vault: the key "exclude_tools" is ignored.*"excludeTools"/],
  ])('a key of the config that has no effect: %j', (content, message) => {
    const { list, path, warnings } = machine({ 'sluice.json': content })
    list(loadConfig(path('sluice.json')))
    expect(warnings).toEqual([expect.stringMatching(message)])
  })
})
