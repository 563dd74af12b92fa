import { globSync, readFileSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { createSluice, loadConfig } from 'sluice'
import { expect, it, vi } from 'vitest'
import { described, folderWith, mock, parameter, single } from '../../../packages/openapi/tests/harness.ts'
import { skipGitea, startGitea } from './gitea-server.ts'
import { project } from './harness.ts'
import { user } from './serve-harness.ts'

const PROGRAM = `
  const repo = await tools.git.createCurrentUserRepo({ body: { name: 'notes', auto_init: true } })
  const at = { owner: repo.owner.login, repo: repo.name }
  for (const filepath of ['a.txt', 'docs/b c.txt']) {
    await tools.git.repoCreateFile({ ...at, filepath, body: { content: btoa(filepath) } })
  }
  for (let n = 1; n <= 30; n++) await tools.git.issueCreateIssue({ ...at, body: { title: 'Issue ' + n } })

  const pages = []
  for (let page = 1; page; ) {
    const { headers, body } = await tools.git.issueListIssues({ ...at, page, limit: 12, withHeaders: true })
    pages.push(body.map((issue) => issue.title))
    page = headers.link?.includes('rel="next"') && page + 1
  }
  return { pages, text: await tools.git.repoGetRawFile({ ...at, filepath: 'docs/b c.txt' }) }`

it.skipIf(skipGitea)(
  'fills a real Gitea on one approved plan, and a kill half way repeats nothing',
  { timeout: 240_000 },
  async () => {
    const gitea = await startGitea()
    // The relay lets Gitea create the 15th issue, and keeps the answer back.
    const halfWay = Promise.withResolvers()
    const relay = await mock(async ({ method, url, headers: { authorization }, body }) => {
      const headers = { authorization, 'content-type': 'application/json' }
      const response = await fetch(gitea.url + url, { method, headers, body: body || undefined })
      const reply = {
        status: response.status,
        headers: Object.fromEntries(response.headers),
        body: Buffer.from(await response.arrayBuffer()),
      }
      return body.includes('"Issue 15"') ? (halfWay.resolve(), { hangs: true }) : reply
    })
    const git = {
      spec: `${gitea.url}/swagger.v1.json`,
      baseUrl: `${relay.url}/api/v1`,
      headers: { Authorization: `token ${gitea.token}` },
    }
    const { run, start, sluice, folder } = project({ mcpServers: {}, apis: { git } })
    const writes = () => relay.requests.filter(({ method }) => method === 'POST').map(({ url, body }) => url + body)

    const planned = await run(PROGRAM, '--dry-run', '--json')
    expect(planned.stderr).not.toContain('sluice: API')
    const { runId, status, pending } = JSON.parse(planned.stdout)
    expect([status, pending.length, writes()]).toEqual(['planned', 33, []])
    expect((await sluice('approve', runId)).code).toBe(0)

    const { child, ended } = start(['resume', runId])
    expect(await Promise.race([halfWay.promise, ended])).toBeUndefined()
    child.kill('SIGKILL')
    await ended
    expect(await sluice('resume', runId)).toMatchObject({ code: 3, stderr: expect.stringContaining('--in-doubt') })
    const result = JSON.parse((await sluice('resume', runId, '--in-doubt', 'skip', '--json')).stdout)

    expect(result).toMatchObject({ status: 'ok', value: { text: 'docs/b c.txt' } })
    expect(result.value.pages.map((page) => page.length)).toEqual([12, 12, 6])
    expect(result.value.pages.flat().toSorted()).toEqual(
      Array.from({ length: 30 }, (_, n) => `Issue ${n + 1}`).toSorted(),
    )
    expect([writes().length, new Set(writes()).size]).toEqual([33, 33])
    const stored = globSync(join(folder, 'home/**')).filter((path) => statSync(path).isFile())
    expect(stored.filter((path) => readFileSync(path).includes(gitea.token))).toEqual([])
    expect(stored).toContainEqual(expect.stringContaining('sessions.db'))
  },
)

it('doctor and login know an API', async () => {
  const { url } = await mock(({ url: path }) => {
    const query = new URL(path, 'http://localhost').searchParams
    if (path === '/token') return { body: { access_token: 'a-token', token_type: 'Bearer' } }
    if (!query.has('state')) return { status: 404 }
    return { status: 302, headers: { location: `${query.get('redirect_uri')}?code=c&state=${query.get('state')}` } }
  })
  const oauth = { clientId: 'me', authorizationUrl: `${url}/authorize`, tokenUrl: `${url}/token` }
  const apis = { shop: { spec: 'shop.json', baseUrl: url, oauth }, gone: { spec: 'gone.json' } }
  const { start, sluice } = user({ 'sluice.yml': { apis }, 'shop.json': single('get', '/x') })

  const { ended, until } = start(['login', 'shop'])
  await fetch(await until('stderr', /http:\S+(?=\n)/))
  expect(await ended).toMatchObject({ code: 0, stdout: expect.stringContaining('Signed in to shop') })
  const { code, stdout } = await sluice('doctor')
  expect([code, stdout]).toEqual([1, expect.stringMatching(/api shop.*1 tool\n.*api gone.*no such file/)])
})

it('a write asks, a GET that writes does so until it is marked, and an error reaches the program', async () => {
  const { url, requests } = await mock((_, count) =>
    count === 1 ? { status: 503, headers: { 'retry-after': '0.01' } } : { status: 404, body: { why: 'gone' } },
  )
  const paths = {
    '/x': { get: { operationId: 'auth_revoke' }, post: { operationId: 'add' } },
    '/y': { get: { operationId: 'auth_reset' } },
  }
  const { folder } = folderWith({ 'api.json': described(paths) })
  const apis = { api: { spec: join(folder, 'api.json'), baseUrl: url } }
  await using sluice = await createSluice({ apis, policy: { readOnly: ['api.auth_reset'] } })
  for (const id of ['auth_revoke', 'add']) expect((await sluice.run(`await tools.api.${id}()`)).status).toBe('paused')
  expect(requests).toEqual([])
  const { value } = await sluice.run('return tools.api.auth_reset().catch(({ status, data }) => ({ status, data }))')
  expect(value).toEqual({ status: 404, data: { why: 'gone' } })
})

it('a write in doubt that a person retries has the same key', async () => {
  const { url, requests } = await mock((_, count) => ({ status: count === 1 ? 502 : 201 }))
  const { folder } = folderWith({
    'api.json': single('post', '/x', { parameters: [parameter('header', 'Idempotency-Key')] }),
  })
  await using sluice = await createSluice({
    apis: { api: { spec: join(folder, 'api.json'), baseUrl: url } },
    policy: { allow: ['api.*'] },
  })
  const { runId, calls } = await sluice.run('return tools.api.op()')
  expect(calls).toMatchObject([{ status: 'in-doubt' }])
  expect((await sluice.resume(runId, { inDoubt: 'retry' })).status).toBe('ok')
  const [first, second] = requests.map(({ headers }) => headers['idempotency-key'])
  expect([first, second]).toEqual([expect.any(String), first])
})

it('every file of a description is protected, and reloaded when it is edited', async () => {
  const { folder, write } = folderWith({
    'sluice.yml': {
      apis: { api: { spec: 'api.json', baseUrl: 'http://127.0.0.1:1' } },
      workspace: true,
      sandbox: { mode: 'workspace-write' },
      policy: { allow: ['*'] },
    },
    'api.json': described({ '/x': { $ref: 'x.json' } }),
    'x.json': { get: { operationId: 'one' } },
  })
  await using sluice = await createSluice({
    ...loadConfig(join(folder, 'sluice.yml')),
    watch: true,
    onWarning: vi.fn(),
  })
  const program =
    'return Promise.all(["api.json", "x.json", "other.json"].map((path) => tools.workspace.write({ path, content: "{}" }).then(() => "written", (error) => error.message)))'
  expect((await sluice.run(program)).value).toEqual([
    expect.stringContaining('protects it'),
    expect.stringContaining('protects it'),
    'written',
  ])
  write('x.json', { get: { operationId: 'two' } })
  expect((await sluice.run('return Object.keys(tools.api)')).value).toEqual(['two'])
})

it.each([
  [{ apis: { api: { url: 'x' } } }, /apis\.api.*spec/s],
  [{ apis: { api: { spec: 'x' } }, mcpServers: { api: { command: 'x' } } }, /an MCP server has the same name/],
])('a bad entry is a config error: %j', async (config, message) => {
  await expect(createSluice(config)).rejects.toThrow(message)
})

it('an API whose host was away says so, and starts when a program names it', async () => {
  let isAway = true
  const { url } = await mock(() => (isAway ? { status: 503 } : { body: single('get', '/x') }))
  folderWith()
  await using sluice = await createSluice({ apis: { shop: { spec: url } }, onWarning: vi.fn() })
  expect((await sluice.run('await tools.shop.op()')).error.message).toContain('its host answered HTTP 503')
  // That run began another try, which the next would join if it were still out.
  await sluice.ctx.tools.resolve({ wanted: 'shop' })
  isAway = false
  expect(await sluice.run('return (await tools.shop.op()).openapi')).toMatchObject({ value: '3.0.3' })
})
