import { writeFileSync } from 'node:fs'
import { homedir } from 'node:os'
import { join } from 'node:path'
import { afterEach, expect, test, vi } from 'vitest'
import { ServerConfig } from '../src/index.ts'
import { mount, scripted, tempFolder } from './harness.ts'

afterEach(() => vi.unstubAllEnvs())
const url = 'http://127.0.0.1/mcp'

test.each([
  [
    { command: 'x', args: ['-p', 80], env: { N: 1, ON: true, UNSET: null }, autoApprove: [], timeout: 60 },
    { type: 'stdio', args: ['-p', '80'], env: { N: '1', ON: 'true' } },
  ],
  [
    { serverUrl: url, oauth: false },
    { url, type: undefined },
  ],
  [
    { url, type: 'streamableHttp', enabled: false },
    { type: 'http', disabled: true },
  ],
  [
    { url, transport: 'sse', oauth: { scopes: ['a', 'b'] } },
    { type: 'sse', oauth: { scopes: 'a b' } },
  ],
])('entry %j is understood, and its output parses to itself', (entry, expected) => {
  const parsed = ServerConfig.parse(entry)
  expect(parsed).toMatchObject(expected)
  expect(ServerConfig.parse(parsed)).toEqual(parsed)
})

test.each([
  [{}, '', '"command" (a program to start) or "url"'],
  ['npx x', '', 'an object with "command" or "url"'],
  [{ command: ['npx'] }, 'command', 'expected string'],
  [{ command: 'x', args: '-y' }, 'args', 'a list of strings'],
  [{ command: 'x', env: { A: {} } }, 'env.A', 'a string'],
  [{ command: 'x', type: 'http' }, 'url', 'an http or https URL'],
  [{ url, type: 'stdio' }, 'command', 'the program to start'],
  [{ url, type: 'ws' }, 'type', '"stdio", "http" or "sse"'],
  [{ url, callTimeoutMs: 2 ** 31 }, 'callTimeoutMs', 'at most'],
])('entry %j is refused with what was expected', (entry, path, message) => {
  const [issue] = ServerConfig.safeParse(entry).error.issues
  expect([issue.path.join('.'), issue.message]).toEqual([path, expect.stringContaining(message)])
})

test('a server gets its own variables, expanded once, and none of our others', async () => {
  vi.stubEnv('ONE', '${TWO}')
  vi.stubEnv('EMPTY', '')
  vi.stubEnv('PRIVATE', 'ours')
  const cwd = tempFolder()
  writeFileSync(join(cwd, '.env'), 'FILED=yes\nA=overridden')
  const { server } = scripted({}, { cwd, envFile: '.env', env: { A: '${ONE}', B: '<${env:ONE}${EMPTY}>' } })
  server.args.push('${NOT_SET:-x y}', '${EMPTY:-z}', '${userHome}', '${workspaceFolder}', '${1} ${f%.txt} $ONE')

  const seen = await (await mount({ s: server })).value('s.env')
  expect(seen.env).toMatchObject({ A: '${TWO}', B: '<${TWO}>', FILED: 'yes', PATH: process.env.PATH })
  expect(seen.env).not.toHaveProperty('PRIVATE')
  expect(seen).toMatchObject({ cwd, args: ['x y', 'z', homedir(), process.cwd(), '${1} ${f%.txt} $ONE'] })
})

test('an unresolved value disables that server only, and is named', async () => {
  const { ctx, warnings } = await mount({
    a: { command: 'x', env: { KEY: '${env:NOT_SET}' } },
    b: { url, headers: { Authorization: 'Bearer ${input:api-key}' } },
    off: { command: '${NOT_SET}', disabled: true },
    good: scripted().server,
  })
  expect((await ctx.mcp.settled()).map(({ status }) => status)).toEqual(['disabled', 'disabled', 'disabled', 'ready'])
  expect(warnings).toEqual([expect.stringMatching(/"a".*NOT_SET/), expect.stringMatching(/"b".*\$\{input:api-key\}/)])
})

test('a server inherits the proxy and the certificates, unless it has its own', async () => {
  vi.stubEnv('https_proxy', 'http://proxy.test')
  vi.stubEnv('SSL_CERT_FILE', '/ours.pem')
  const { server } = scripted({}, { env: { SSL_CERT_FILE: '/own.pem' } })
  const { env } = await (await mount({ s: server })).value('s.env')
  expect(env).toMatchObject({ https_proxy: 'http://proxy.test', SSL_CERT_FILE: '/own.pem' })
})
