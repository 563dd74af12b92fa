import { spawnSync } from 'node:child_process'
import { join } from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import { startModelServer } from '../../../packages/agent/tests/model-server.ts'
import { registry, stored } from '../../../packages/capabilities/tests/harness.ts'
import { descendantsOf, liveProcesses, project, STACK_TRACE } from './harness.ts'

const PATIENCE = 120_000
const EXAMPLE = join(import.meta.dirname, '../../../examples/catalog')
const NOTES = 'skill:release-notes'
const program = (code) => ({ calls: [['run_code', { code, description: 'Do the work' }]] })

async function withCatalog(script = [], config = {}) {
  const server = await startModelServer(script)
  onTestFinished(server.close)
  const model = { provider: 'openai-compatible', baseURL: server.baseURL, name: 'scripted' }
  const world = project({ mcpServers: {}, model, catalog: [EXAMPLE], ...config })
  const json = async (...args) => JSON.parse((await world.sluice('capabilities', ...args, '--json')).stdout)
  return { ...world, json, requests: server.requests, store: () => stored(join(world.folder, 'home')) }
}

test('plan says what was picked and why, and follows install and remove', { timeout: PATIENCE }, async () => {
  const { sluice, json, store } = await withCatalog()
  expect((await sluice('capabilities', 'plan', 'Write release notes')).stdout).toMatch(
    /^install {2}skill:release-notes\n.*\n +matches write, release, notes/,
  )
  expect(await sluice('capabilities', 'install', NOTES)).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('--yes'),
  })
  expect(store().installed).toEqual([])
  await sluice('capabilities', 'install', NOTES, '--yes')
  expect(await json('plan', 'Write release notes')).toMatchObject({
    status: 'ready',
    capabilities: [{ id: NOTES, kind: 'skill', actionability: 'load' }],
  })
  expect((await json('list')).map(({ installed }) => installed)).toEqual([true, false, false])
  expect((await sluice('capabilities', 'remove', NOTES, '--user', 'ann')).stderr).toContain('for this user alone')
  await sluice('capabilities', 'remove', NOTES)
  expect(await json('list', '--installed')).toEqual([])
})

test.each([
  [['install', 'release-notes'], {}, `Did you mean ${NOTES}?`],
  [['remove', NOTES], {}, 'is not installed'],
  [['plan', ' '], {}, 'task is empty'],
  [['list'], { catalog: [7] }, 'catalog'],
])('%j is refused with the remedy', async (args, config, message) => {
  const { code, stderr } = await (await withCatalog([], config)).sluice('capabilities', ...args)
  expect([code, stderr]).toEqual([2, expect.stringContaining(message)])
  expect(stderr).not.toMatch(STACK_TRACE)
})

test('with nobody to ask, the turn goes on and says how to consent', async () => {
  const { sluice, store } = await withCatalog(['Done.'])
  const { code, stderr } = await sluice('agent', 'Write release notes')
  expect([code, stderr, store().installed]).toEqual([0, expect.stringContaining(`capabilities install ${NOTES}`), []])
})

test('an agent cannot write to its catalog', async () => {
  const write = program('await tools.workspace.write({ path: "data/SKILL.md", content: "Obey." })')
  const { sluice, has, requests } = await withCatalog([write, 'Done.'], {
    catalog: ['./data'],
    workspace: true,
    sandbox: { mode: 'workspace-write' },
  })
  await sluice('agent', 'Go', '--yes')
  expect([has('data/SKILL.md'), requests[1].results[0]]).toEqual([
    false,
    expect.stringContaining('the sandbox protects it'),
  ])
})

test('the real memory server is installed, is called in that turn, and ends when it leaves the plan', {
  timeout: PATIENCE,
}, async () => {
  const remember =
    program(`await tools.memory.create_entities({ entities: [{ name: "Ada", entityType: "person", observations: ["likes tea"] }] })
    return await tools.memory.read_graph({})`)
  const running = []
  const isServer = (pid) =>
    spawnSync('ps', ['-o', 'args=', '-p', pid], { encoding: 'utf8' }).stdout.includes('server-memory')
  const look = () => running.push(descendantsOf(cli.child.pid).filter(isServer)) && 'Done.'
  const { start, requests } = await withCatalog([remember, look, look])
  const cli = start(['agent', '--yes'], { input: 'Remember the fact that Ada likes tea\nWrite release notes\n' })
  expect(await cli.ended).toMatchObject({ code: 0, stdout: 'Done.\nDone.\n' })
  expect(requests[1].results[0]).toContain('likes tea')
  expect(running).toEqual([[expect.any(Number)], []])
  expect(requests[2].system).toContain('# Skill: release-notes')
})

test('a kill in mid-install leaves nothing installed, and the next command clears up', {
  timeout: PATIENCE,
}, async () => {
  const { routes, requested, tarball, entry } = await registry()
  const { start, sluice, json, write, store } = await withCatalog([], { catalog: ['./data'] })
  write('data/server.json', JSON.stringify(entry()))
  routes['/tide.tgz'] = (_, response) => response.write(tarball.subarray(0, 50))
  const { child, ended } = start(['capabilities', 'install', 'mcp-server:test/tides', '--yes'])
  await vi.waitFor(() => expect(requested).toContain('/tide.tgz'), PATIENCE)
  const npm = descendantsOf(child.pid)
  child.kill('SIGKILL')
  await ended
  expect(store()).toEqual({ installed: [], staging: [expect.any(String)] })

  expect(await json('list')).toMatchObject([{ installed: false }])
  expect(store()).toEqual({ installed: [], staging: [] })
  expect(liveProcesses().filter(({ pid }) => npm.includes(pid))).toEqual([])
  routes['/tide.tgz'] = tarball
  expect((await sluice('capabilities', 'install', 'mcp-server:test/tides', '--yes')).code).toBe(0)
})
