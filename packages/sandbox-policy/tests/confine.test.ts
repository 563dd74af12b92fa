import { spawn, spawnSync } from 'node:child_process'
import { once } from 'node:events'
import { existsSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs'
import { createServer } from 'node:net'
import { join } from 'node:path'
import { text } from 'node:stream/consumers'
import { setTimeout as sleep } from 'node:timers/promises'
import { spawnOwned } from '@sluice/core'
import { SANDBOX_MODES } from '@sluice/core/internal'
import { describe, expect, onTestFinished, test, vi } from 'vitest'
import { looksDenied } from '../src/internal.ts'
import { needsBubblewrap, setup } from './harness.ts'

needsBubblewrap()

const ATTEMPTS = ['cat a.txt', 'echo x > new', 'cat ../outside/b.txt', 'echo x > ../new', 'cat ../home/secret']

test.each([
  ['read-only', 1],
  ['workspace-write', 2],
  ['danger-full-access', 5],
])('%s allows what it should, and no more', async (mode, allowed) => {
  const { succeeding, at } = await setup()
  expect(await succeeding(mode, ATTEMPTS)).toEqual(ATTEMPTS.slice(0, allowed))
  expect([existsSync(at('ws/new')), existsSync(at('new'))]).toEqual([allowed > 1, allowed > 3])
})

test('a link leads nowhere that its target would not', async () => {
  const { succeeding, at } = await setup()
  symlinkSync(at('outside'), at('ws/out'))
  expect(await succeeding('workspace-write', ['cat out/b.txt', 'echo x > out/c.txt'])).toEqual([])
})

describe.each(SANDBOX_MODES)('in %s', (mode) => {
  test('the environment holds only what was passed, and extra descriptors work', async () => {
    const { run } = await setup()
    const { stdout, extra, enforcement } = await run(mode, 'env; echo hello >&3', { env: { GIVEN: 'a b' } })
    expect(stdout.split('\n').filter((line) => !/^(PWD=|TMPDIR=|SHLVL=|_=|$)/.test(line))).toEqual(['GIVEN=a b'])
    expect({ extra, enforcement }).toEqual({ extra: 'hello\n', enforcement: 'full' })
  })

  test('the temp folder is private', async () => {
    const { run, succeeding } = await setup()
    const { code, stdout } = await run(mode, 'mktemp')
    expect([code, existsSync(stdout.trim())]).toEqual([0, false])
    expect(await succeeding(mode, [`test -e ${stdout.trim()}`])).toEqual([])
  })

  test('neither a loopback server nor a Unix socket in view can be reached', async () => {
    const { node, at } = await setup()
    const onConnection = vi.fn((socket) => socket.destroy())
    const servers = [createServer(onConnection).listen(0, '127.0.0.1'), createServer(onConnection).listen(at('ws/s'))]
    onTestFinished(() => servers.forEach((server) => server.close()))
    await Promise.all(servers.map((server) => once(server, 'listening')))
    const connect = (target) => node(mode, `net.connect(${target}).on('error', (error) => console.log(error.code))`)

    const results = [await connect(`${servers[0].address().port}, '127.0.0.1'`), await connect(`'s'`)]
    expect(results.map(({ stdout }) => stdout.trim())).toEqual(['ECONNREFUSED', 'EPERM'])
    expect(onConnection).not.toHaveBeenCalled()
  })

  test('the host process, kernel settings and new namespaces are out of reach', async () => {
    const { succeeding } = await setup()
    const attempts = [`test -e /proc/${process.pid}`, 'test -w /proc/sys/kernel/core_pattern', 'unshare --user true']
    expect(await succeeding(mode, [...attempts, 'test -w /dev/null'])).toEqual(['test -w /dev/null'])
  })
})

test('threads and child processes work', async () => {
  const { node } = await setup()
  const source = `new worker_threads.Worker('console.log(require("child_process").execSync("echo hi") + "")', { eval: true })`
  expect((await node('read-only', source)).stdout.trim()).toBe('hi')
})

test('a refused write looks denied', async () => {
  const { run } = await setup()
  expect(looksDenied((await run('read-only', 'echo x > a.txt')).stderr)).toBe(true)
})

describe('readable paths', () => {
  test('open an installation in the home folder, through its link, and nothing beside it', async () => {
    const { succeeding, at } = await setup({ files: { 'home/.lang/3.1/lib': 'lib' } })
    symlinkSync('3.1', at('home/.lang/current'))
    const attempts = ['cat ../home/.lang/current/lib', 'touch ../home/.lang/3.1/x', 'cat ../home/secret']
    const readablePaths = [at('home/.lang/current'), at('missing')]
    expect(await succeeding('workspace-write', attempts, { readablePaths })).toEqual(attempts.slice(0, 1))
  })

  test('never open the home folder, the state, or the target of a link in the workspace', async () => {
    const { succeeding, at } = await setup()
    symlinkSync(at('outside'), at('ws/venv'))
    const attempts = ['cat ../home/secret', 'cat ../state/log', 'cat ../outside/b.txt']
    expect(await succeeding('read-only', attempts, { readablePaths: ['home', 'state', 'ws/venv'].map(at) })).toEqual([])
  })
})

describe('the workspace', () => {
  test('hides a home folder that lies inside it', async () => {
    const { succeeding } = await setup({ workspace: '.' })
    const attempts = ['touch new', 'cat home/secret', 'touch home/new', 'mv home moved']
    expect(await succeeding('workspace-write', attempts)).toEqual(['touch new'])
  })

  test('hides the dot files of a home folder that it is, and reports that it cannot stop new ones', async () => {
    const { succeeding, run } = await setup({ workspace: 'home', files: { 'home/.keys/id': 'x', 'home/.rc': 'x' } })
    const attempts = ['cat secret', 'cat .keys/id', 'cat .rc', 'echo x > .rc', 'rm .rc']
    expect(await succeeding('workspace-write', attempts)).toEqual(['cat secret'])
    expect((await run('workspace-write', 'true')).enforcement).toBe('partial')
  })

  test.each(['state', 'missing'])('cannot be %s', async (workspace) => {
    const { run } = await setup({ workspace })
    await expect(run('read-only', 'true')).rejects.toMatchObject({ code: 'INVALID_WORKSPACE' })
  })
})

describe('lifetime', () => {
  const DETACHED = 'setsid sleep 600 & echo up; sleep 600'

  // The pipe closes only when every process that holds it is gone.
  test('killing the spawned process ends everything inside', async () => {
    const { child } = (await setup()).start('read-only', DETACHED)
    await once(child.stdout, 'readable')
    child.kill('SIGKILL')
    expect(await text(child.stdout)).toBe('up\n')
  })

  test('a kill leaves nothing running, however early it comes', async () => {
    const { ctx, at } = await setup()
    for (let delay = 0; delay < 40; delay++) {
      const command = { command: '/bin/sh', args: ['-c', 'sleep 20; echo survived'], cwd: at('ws') }
      const launch = ctx.sandboxPolicy.confine(ctx.sandboxPolicy.resolve(), command)
      const { child, kill } = spawnOwned(launch.command, launch.args, { env: launch.env })
      const output = text(child.stdout)
      await sleep(delay / 2)
      await kill()
      expect(await output).toBe('')
    }
  })

  test('nothing outlives a host that is killed', async () => {
    const { ctx, at } = await setup()
    const command = { command: '/bin/sh', args: ['-c', DETACHED], cwd: at('ws') }
    const launch = JSON.stringify(ctx.sandboxPolicy.confine(ctx.sandboxPolicy.resolve(), command))
    const source = `const { command, args, env } = ${launch}; child_process.spawn(command, args, { env, stdio: 'inherit' })`
    const host = spawn(process.execPath, ['-e', source])
    await once(host.stdout, 'readable')
    host.kill('SIGKILL')
    expect(await text(host.stdout)).toBe('up\n')
  })

  test('a descriptor that the host inherited stays outside', async () => {
    const { ctx, at } = await setup()
    const command = { command: '/bin/sh', args: ['-c', 'ls /proc/self/fd'], cwd: at('ws') }
    const launch = ctx.sandboxPolicy.confine(ctx.sandboxPolicy.resolve(), command)
    const args = ['-c', 'exec "$@" 40<"$0"', at('home/secret'), launch.command, ...launch.args]
    expect(spawnSync('bash', args, { encoding: 'utf8' }).stdout).toBe('0\n1\n2\n3\n')
  })
})

describe('with no way to confine', () => {
  const script = (body) => [`#!/bin/sh\n${body}\n`, { mode: 0o755 }]

  test('it says what to install, and takes no bwrap from the workspace', async () => {
    const { run, at } = await setup()
    writeFileSync(at('ws/bwrap'), ...script('exit 0'))
    vi.stubEnv('PATH', at('ws'))
    const error = { code: 'SANDBOX_UNAVAILABLE', message: expect.stringContaining('apt install bubblewrap') }
    await expect(run('read-only', 'echo x > a.txt')).rejects.toMatchObject(error)
    expect(readFileSync(at('ws/a.txt'), 'utf8')).toBe('a')
  })

  test('it passes on why bubblewrap fails', async () => {
    const { run, at } = await setup()
    writeFileSync(join(at('outside'), 'bwrap'), ...script('echo no namespaces >&2; exit 1'))
    vi.stubEnv('PATH', `${at('outside')}:${process.env.PATH}`)
    const error = { code: 'SANDBOX_UNAVAILABLE', message: expect.stringContaining('no namespaces') }
    await expect(run('read-only', 'true')).rejects.toMatchObject(error)
  })
})
