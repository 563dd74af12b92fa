import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { describe, expect, it, onTestFinished, vi } from 'vitest'
import { realServer } from '../../../vitest.servers.ts'
import { createSluice, loadConfig } from '../src/index.ts'

const filesystem = (folder) => realServer('filesystem', folder)

/** Writes the files to a new folder, and returns the path of the first. */
function written(files) {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'sluice-config-')))
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }))
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true })
    writeFileSync(join(folder, name), content.constructor === Object ? JSON.stringify(content) : content)
  }
  return join(folder, Object.keys(files)[0])
}

describe('loadConfig', () => {
  it.each([
    ['sluice.yml', 'mcpServers:\n  fs: { command: serve }\n'],
    ['sluice.yml', '\ufeff# Ours\r\nmcpServers:\r\n  fs:\r\n    command: serve\r\npolicy:\r\n'],
    ['sluice.yml', '{ // Pasted\n"mcpServers": { "fs": { "command": "serve" } } }'],
    ['mcp.json', '{ /* Ours */ "mcpServers": { "fs": { "command": "serve" }, }, "theme": "dark" }'],
    ['mcp.json', '{ "servers": { "fs": { "command": "serve" } }, "inputs": [] }'],
    ['settings.json', '{ "mcp": { "servers": { "fs": { "command": "serve" } } } }'],
    ['sluice.yml', 'mcpServers:\n  fs:\n    command: serve\n    env:\n    args:\n'],
    ['sluice.yml', '```yaml\nmcpServers:\n  fs: { command: serve }\n```\n'],
    ['mcp.json', '\ufeff\r\n```json\r\n{ "mcpServers": { "fs": { "command": "serve" } } }\r\n```'],
  ])('reads the servers of %s: %j', (name, content) => {
    const configFile = written({ [name]: content })
    expect(loadConfig(configFile)).toEqual({ mcpServers: { fs: { command: 'serve' } }, configFile })
  })

  it('takes an empty file, or none, as no settings', () => {
    expect(loadConfig(written({ 'sluice.yml': '# Nothing yet\n' })).mcpServers).toEqual({})
    expect(loadConfig()).toEqual({})
  })

  it.each([
    ['sluice.yml', 'runtime: v8', /runtime: .*"quickjs"/],
    ['sluice.yml', 'limits: { timeoutMs: soon }', /limits\.timeoutMs: expected number/],
    ['sluice.yml', 'policy: { deny: fs.write_file }', /policy\.deny: expected array/],
    ['sluice.yml', 'policy: { denny: [a] }', /policy: .*"denny".*"deny"/],
    ['sluice.yml', 'mcpServers: { fs: { args: [a] } }', /mcpServers\.fs: expected "command"/],
    ['sluice.yml', 'mcpServers: [fs]', /mcpServers: expected a map/],
    ['sluice.yml', 'runtime: quickjs\nruntime: quickjs', /line 2.*YAML/],
    ['sluice.yml', '- a list', /expected a map/],
    ['sluice.yml', Buffer.from('\ufeffruntime: quickjs', 'utf16le'), /UTF-8/],
    ['mcp.json', '{\n"mcpServers": {]\n}', /line 2.*JSON/],
    ['mcp.json', '{ "polcy": {} }', /"polcy".*"policy"/],
    ['sluice.yml', 'limits: { timeoutMs: "5000" }', /limits\.timeoutMs: .*in quotes/],
    ['sluice.yml', 'mcpServers: { fs: { command: a, callTimeoutMs: "5000" } }', /callTimeoutMs: .*in quotes/],
    ['sluice.yml', 'mcpServers: { fs: { command: a, includeTools: } }', /includeTools: .*It is empty/],
    ['sluice.yml', 'mcpServers:\n  fs:\n    command:\u00a0a\n    args: []', /Line 3 has a no-break space/],
    ['mcp.json', 'Add this:\n```json\n{}\n```', /code fence/],
    ['mcp.json', '```json\n{\n]\n```', /line 3/],
    ['config.toml', 'a = 1\nkey = "hunter2\n', /^(?![^]*hunter2).*line 2.*TOML/],
  ])('names the file and the fault in %s: %s', (name, content, fault) => {
    const file = written({ [name]: content })
    expect(() => loadConfig(file)).toThrow(file)
    expect(() => loadConfig(file)).toThrow(fault)
  })

  it('does not drop a deny rule because JSON repeats its key', () => {
    const file = written({ 'sluice.json': '{ "policy": { "deny": ["fs.*"] },\n"policy": { "allow": ["*"] } }' })
    expect(() => loadConfig(file)).toThrow('line 2')
  })

  it('does not quote a broken line, which may hold a secret', () => {
    const file = written({ 'sluice.yml': 'mcpServers:\n  fs:\n    env: { TOKEN: "hunter2 }\n' })
    expect(() => loadConfig(file)).toThrow(/^(?![^]*hunter2).*YAML/)
  })
})

describe('the paths of a config', () => {
  it('are relative to its file, for servers and plugins', async () => {
    const file = written({
      'sluice.json': { mcpServers: { fs: filesystem('./data') }, plugins: [{ plugin: './greet.mjs', config: 'hi' }] },
      'data/a.txt': 'from the server',
      'greet.mjs': `export const inject = ['tools']
        export function apply(ctx, word) {
          ctx.tools.register({ name: 'greet', parameters: {}, readOnly: true, execute: () => word })
        }`,
    })
    await using sluice = await createSluice(loadConfig(file))
    const { value } = await sluice.run(
      'return [await tools.greet({}), await tools.fs.read_text_file({ path: "a.txt" })]',
    )
    expect(value).toEqual(['hi', { content: 'from the server' }])
  })

  it('import servers, and nothing else, and leave out one that is not valid', async () => {
    const file = written({
      'sluice.yml': 'import: [other/mcp.json]',
      'other/mcp.json': { mcpServers: { fs: filesystem('.'), broken: {} }, policy: { deny: ['*'] } },
      'other/a.txt': 'imported',
    })
    const onWarning = vi.fn()
    await using sluice = await createSluice({ ...loadConfig(file), onWarning })
    expect((await sluice.run('return tools.fs.read_text_file({ path: "a.txt" })')).value).toEqual({
      content: 'imported',
    })
    expect(onWarning).toHaveBeenCalledWith(expect.stringContaining('"broken"'))
  })

  it.each([
    ['import: [gone.json]', /gone\.json.*no such file/],
    ['plugins: [./gone.mjs]', /sluice\.yml: plugins: \.\/gone\.mjs/],
  ])('are named when they lead nowhere: %s', async (content, message) => {
    await expect(createSluice(loadConfig(written({ 'sluice.yml': content })))).rejects.toThrow(message)
  })
})
