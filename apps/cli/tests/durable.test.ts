import { readFileSync, renameSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, it, onTestFinished, vi } from 'vitest'
import { COMPILE_CACHE, project, STACK_TRACE } from './harness.ts'

const mail = { command: process.execPath, args: [join(import.meta.dirname, 'durable-server.ts')], env: COMPILE_CACHE }
const ALLOWED = { policy: { allow: ['mail.*'] } }
const THREE = 'const all = []; for (const id of "abc") all.push(await tools.mail.send({ id })); return all'

function mailProject(config = {}, options) {
  const here = project({ mcpServers: { mail }, ...config }, options)
  const sent = () =>
    here.has('sent.txt') ? readFileSync(join(here.folder, 'sent.txt'), 'utf8').replaceAll('\n', '') : ''
  const json = async (...args) => {
    const { code, stdout } = await here.sluice(...args, '--json')
    return { code, result: JSON.parse(stdout) }
  }
  const newest = async () => (await json('runs')).result[0]
  return { ...here, sent, json, newest }
}

/** The words of the `sluice NAME` command that a message offers. */
const offered = (name, text) => new RegExp(`sluice (${name} .*?)(?: +#.*)?$`, 'm').exec(text)[1].split(' ')

describe('answers', () => {
  const TOGETHER = 'await Promise.all([..."abc"].map((id) => tools.mail.send({ id })))'

  it('cover all that waits, by the command that is printed, and are shown when the run has ended', async () => {
    const { run, sluice, sent, newest } = mailProject({}, { binary: true })
    const paused = await run(TOGETHER)
    expect(paused.stdout).toContain('3. mail.send {"id":"c"}')
    await sluice(...offered('approve', paused.stderr))
    expect([(await sluice(...offered('resume', paused.stderr))).code, sent()]).toEqual([0, 'abc'])
    expect((await sluice('show', (await newest()).runId)).stdout).toMatch(
      /Answers\n.*approve mail.send ×3 by local through cli/,
    )
  })

  it('make a grant that can be listed and revoked, and stop a run', async () => {
    const { run, sluice, json, sent, newest } = mailProject()
    await run(THREE)
    await sluice('approve', (await newest()).runId, '--for', 'always')
    expect([(await run(THREE)).code, sent()]).toEqual([0, 'abc'])
    const { result: grants } = await json('grants')
    expect(grants).toMatchObject([{ tool: 'mail.send', kind: 'allow', by: 'local' }])
    await sluice('grants', 'revoke', grants[0].id)
    expect((await run(THREE)).code).toBe(3)
    const { runId } = await newest()
    await sluice('deny', runId, '--stop', '--reason', 'Too late')
    expect((await json('resume', runId)).result.error).toMatchObject({
      kind: 'stopped',
      message: expect.stringContaining('Too late'),
    })
    expect(sent()).toBe('abc')
  })
})

it('says that a run which cannot be replayed was not resumed, and not that it failed', async () => {
  const { run, sluice, newest } = mailProject({ mcpServers: {}, programFormat: 'repl' })
  await run('1')
  expect((await sluice('resume', (await newest()).runId)).stderr).toMatch(/^The run was not resumed/)
})

describe('approval', () => {
  it.each(['quickjs', 'isolated-vm'])('pauses on %s, and goes on by the commands that it prints', async (runtime) => {
    const { run, sluice, json, sent, newest } = mailProject({ runtime })
    const first = await run('await tools.mail.send({ id: "a" }); return tools.mail.send({ id: "b" }).catch(() => "no")')
    expect(first).toMatchObject({ code: 3, stdout: expect.stringContaining('"id": "a"') })
    expect(first.stderr).not.toContain('✗')
    const approve = offered('approve', first.stderr)
    expect((await sluice(...approve)).code).toBe(0)
    expect(sent()).toBe('')

    expect((await sluice(...offered('resume', first.stderr))).code).toBe(3)
    expect(await sluice(...approve)).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('not waiting for request'),
    })
    const { runId, status } = await newest()
    expect(status).toBe('paused')
    expect((await json('deny', runId)).result).toMatchObject({
      decision: 'deny',
      requests: [{ arguments: { id: 'b' } }],
    })
    expect(await json('resume', runId)).toMatchObject({
      code: 0,
      result: { runId, status: 'ok', value: 'no', calls: [{ status: 'ok' }, { status: 'denied' }] },
    })
    expect(sent()).toBe('a')
  })

  it('prints commands that name the config in use', async () => {
    const { folder, run, sluice, sent } = mailProject()
    renameSync(join(folder, 'sluice.yml'), join(folder, 'other.yml'))
    const { stderr } = await run('await tools.mail.send({ id: "a" })', '--config', 'other.yml')
    const approved = await sluice(...offered('approve', stderr))
    expect((await sluice(...offered('resume', approved.stderr))).code).toBe(0)
    expect(sent()).toBe('a')
  })

  it('expires after limits.approvalMs', async () => {
    const { run, sluice, sent } = mailProject({ limits: { approvalMs: 1 } })
    const { stderr } = await run(THREE)
    await sluice(...offered('approve', stderr))
    expect(await sluice(...offered('resume', stderr))).toMatchObject({
      code: 3,
      stdout: expect.stringContaining('expired'),
    })
    expect(sent()).toBe('')
  })
})

describe('a dry run', () => {
  it('prints its plan, which one approval covers', async () => {
    const { run, sluice, sent } = mailProject()
    const { code, stdout, stderr } = await run(THREE, '--dry-run')
    expect(code).toBe(0)
    expect(stderr).toContain('planned 3 writes')
    expect(stdout.match(/mail\.send \{/g)).toHaveLength(3)
    expect(sent()).toBe('')
    await sluice(...offered('approve', stderr))
    expect((await sluice(...offered('resume', stderr))).code).toBe(0)
    expect(sent()).toBe('abc')
  })
})

describe('a write in doubt', () => {
  it.each([
    ['SIGKILL', 'interrupted', 'skip', 'abc'],
    ['SIGINT', 'failed', 'retry', 'abbc'],
  ])('after %s waits for a choice, which --yes does not make', async (signal, status, choice, all) => {
    const { start, write, sluice, json, sent, newest } = mailProject(ALLOWED)
    write('hang-b', '')
    const { child, ended } = start(['run', '-'], { input: THREE })
    await vi.waitFor(() => expect(sent()).toBe('ab'), { timeout: 30_000 })
    const { runId } = await newest()
    expect((await json('resume', runId)).result.error.kind).toBe('held')
    child.kill(signal)
    await ended

    expect((await json('show', runId)).result).toMatchObject({
      status,
      calls: [{ status: 'ok' }, { status: 'in-doubt' }],
    })
    expect(await sluice('resume', runId, '--yes')).toMatchObject({
      code: 3,
      stderr: expect.stringContaining('--in-doubt'),
    })
    expect(sent()).toBe('ab')
    const { code, stderr } = await sluice('resume', runId, '--in-doubt', choice)
    expect([code, sent(), stderr.includes('may have happened')]).toEqual([0, all, choice === 'skip'])
  })

  it("after its server's crash is said to be one, and can be failed", async () => {
    const { run, write, sluice, json, sent, newest } = mailProject(ALLOWED)
    write('crash-b', '')
    const { code, stderr } = await run(THREE)
    expect(code).toBe(1)
    expect((await sluice(...offered('show', stderr))).stdout).toMatch(/2\. in-doubt mail\.send \{"id":"b"\}/)
    const { result } = await json('resume', (await newest()).runId, '--in-doubt', 'fail')
    expect(result.error.message).toContain('a person chose to treat it as failed')
    expect(sent()).toBe('ab')
  })

  it('is retried by a plain resume if its server marks it idempotent', async () => {
    const { run, write, sluice, sent, newest } = mailProject(ALLOWED)
    write('crash-b', '')
    await run(THREE.replace('send', 'put'))
    expect((await sluice('resume', (await newest()).runId)).code).toBe(0)
    expect(sent()).toBe('abbc')
  })
})

describe('resume', () => {
  it('says that a program diverged in another time zone, and goes on in the first', async () => {
    const { run, sluice, sent } = mailProject({}, { binary: true })
    onTestFinished(() => void vi.unstubAllEnvs())
    vi.stubEnv('TZ', 'Asia/Tokyo')
    const { stderr } = await run('await tools.mail.send({ id: new Date(0).getHours() })')
    const resume = [...offered('resume', stderr), '--yes']
    vi.stubEnv('TZ', 'UTC')
    expect(await sluice(...resume)).toMatchObject({ code: 1, stderr: expect.stringMatching(/diverged.*Asia\/Tokyo/) })
    vi.stubEnv('TZ', 'Asia/Tokyo')
    expect((await sluice(...resume)).code).toBe(0)
    expect(sent()).toBe('9')
  })
})

describe('runs, show and prune', () => {
  it('list, filter, describe and remove runs', async () => {
    const { run, start, sluice, json } = mailProject()
    const listed = async (...flags) => (await json('runs', ...flags)).result.map(({ status }) => status)
    await run('console.log("a \\u001b[2J line"); return 7')
    await run(THREE)
    expect(await listed()).toEqual(['paused', 'ok'])
    expect(await listed('--limit', '1')).toEqual(['paused'])

    const [ok] = (await json('runs', '--status', 'ok')).result
    const { stdout } = await sluice('show', ok.runId)
    expect(stdout).toMatch(/Program\n.*return 7\n\nLogs\n.*line\n\nResult\n {2}7/)
    expect(stdout).not.toContain('\u001b')

    const pruned = await start(['prune', '--older-than', '0s', '--json']).ended
    expect(JSON.parse(pruned.stdout)).toEqual({ removed: 1 })
    expect(await listed()).toEqual(['paused'])
    expect((await json('prune', '--older-than', '0s', '--all')).result).toEqual({ removed: 1 })
  })

  it.each(['show', 'approve', 'deny', 'resume'])('%s says that there is no such run', async (command) => {
    const { code, stdout, stderr } = await project({ mcpServers: {} }, { binary: true }).sluice(
      command,
      'nothing',
      '--json',
    )
    expect([code, JSON.parse(stdout).error.code]).toEqual([1, 'RUN_NOT_FOUND'])
    expect(stderr).not.toMatch(STACK_TRACE)
  })
})
