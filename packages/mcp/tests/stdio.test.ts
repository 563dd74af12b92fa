import { execFile } from 'node:child_process'
import { readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { promisify } from 'node:util'
import { afterEach, describe, expect, test, vi } from 'vitest'
import { fixture, isRunning, mount, scripted, tempFolder } from './harness.ts'

afterEach(() => vi.unstubAllEnvs())
const until = (check) => vi.waitFor(check, 20_000)
const node = (code, rest) => ({ command: process.execPath, args: ['-e', code], ...rest })

describe('starting', () => {
  test('a 2025 server is started once and asked nothing extra, whatever its banner', async () => {
    const { server, log } = scripted({ banner: 'Welcome!\n42\n{"level":"info"}\r\n{oops\nListening... ' })
    expect(await (await mount({ s: server })).state()).toMatchObject({ status: 'ready' })
    expect(log()).toEqual([expect.stringMatching(/^pid/), 'initialize', 'notifications/initialized', 'tools/list'])
  })

  test('a server that speaks only 2026-07-28 is started once, and its changes are followed', async () => {
    const file = join(tempFolder(), 'log')
    const { value, toolNames } = await mount({ s: { command: process.execPath, args: [fixture('modern.ts'), file] } })
    expect(await value('s.where', { region: 'eu' })).toEqual(['eu'])
    await value('s.grow')
    await until(async () => expect(await toolNames()).toContain('s.grown'))
    expect(readFileSync(file, 'utf8')).toBe('started\n')
  })

  test.each([
    [{ command: 'no-such-sluice-command' }, 'the command no-such-sluice-command was not found'],
    [{ command: process.execPath, cwd: '/no/such/folder' }, 'its cwd /no/such/folder does not exist'],
    [{ command: import.meta.filename }, 'cannot be run (EACCES)'],
    [{ command: process.execPath, args: ['\0'] }, 'null bytes'],
    [node('setInterval(() => {}, 1000)', { startupTimeoutMs: 300 }), '300 ms. Raise startupTimeoutMs'],
  ])('server %# fails with its cause', async (server, cause) => {
    const { state, warnings } = await mount({ s: server })
    expect(await state()).toEqual({
      name: 's',
      status: 'failed',
      toolCount: 0,
      problem: expect.stringContaining(cause),
    })
    expect(warnings).toEqual([expect.stringContaining('MCP server "s" did not start')])
  })

  test('a failure shows the end of stderr, without secrets or control characters', async () => {
    vi.stubEnv('FROM_SHELL', 'hunter2/"x"')
    const code = `console.error('noise\\n'.repeat(1e4) + '\\x1b[31mbad\\x07', process.env.API_KEY,
      JSON.stringify(process.argv.slice(1)), 'postgres://me:pw@db'); process.exitCode = 7`
    const server = node(code, { env: { API_KEY: 'literal-key' } })
    server.args.push('--', '${FROM_SHELL}', '--token', 'flagged')

    const { problem } = await (await mount({ s: server })).state()
    expect(problem).toContain('it exited with code 7.')
    expect(problem.split('\n')).toHaveLength(17)
    expect(problem).toContain('  bad\uFFFD [API_KEY] ["[FROM_SHELL]","--token","[token]"] postgres://me:[password]@db')
  })
})

describe('calls that are cut off', () => {
  test('a crash fails every call in flight, resends none, and the next use restarts the server', async () => {
    const { server, log, pids } = scripted({ stubborn: true, tools: [{ name: 'peek' }] })
    const { ctx, failure, value, state } = await mount({ s: server })
    await state()
    const context = { signal: new AbortController().signal }
    const bystander = ctx.tools
      .get('s.hang')
      .execute({}, context)
      .catch((error) => error)

    expect(await failure('s.crash')).toEqual({
      code: 'OUTCOME_UNKNOWN',
      message: expect.stringMatching(/no result for crash: it exited with code 3.*out of cheese/s),
    })
    expect(await bystander).toMatchObject({ code: 'OUTCOME_UNKNOWN' })
    await until(() => expect(pids().filter(isRunning)).toEqual([]))
    expect(await state()).toMatchObject({ status: 'failed' })

    await Promise.all([value('s.peek'), ctx.tools.get('s.peek').execute({}, context)])
    expect(pids()).toHaveLength(4)
    expect(log().filter((line) => line.startsWith('call'))).toEqual([
      'call hang',
      'call crash',
      'call peek',
      'call peek',
    ])
    expect(await state()).toMatchObject({ status: 'ready' })
  })

  test('a restart that fails says that the call was not sent, and is tried again', async () => {
    const failIf = join(tempFolder(), 'broken')
    const { failure, value } = await mount({ s: scripted({ failIf }).server })
    await failure('s.crash')
    writeFileSync(failIf, '')
    expect(await failure('s.reply')).toEqual({
      code: 'SERVER_UNAVAILABLE',
      message: expect.stringMatching(/was not sent.*code 9/),
    })
    rmSync(failIf)
    expect(await value('s.reply')).toBe(null)
  })

  test('the call timeout names its setting and cancels the call, and progress holds it off', async () => {
    const { server, log } = scripted({}, { callTimeoutMs: 1000 })
    const { failure, value } = await mount({ s: server })
    expect(await failure('s.hang')).toEqual({
      code: 'OUTCOME_UNKNOWN',
      message: expect.stringContaining('1000 ms. Raise callTimeoutMs'),
    })
    expect(await value('s.slow', { steps: 12 })).toBe('done')
    expect(log()).toContain('notifications/cancelled')
  })

  test('an abort reaches the server, and tells a sent call from one that was not', async () => {
    const { server, log } = scripted()
    const { ctx, state } = await mount({ s: server })
    await state()
    const controller = new AbortController()
    const hang = () => ctx.tools.get('s.hang').execute({}, { signal: controller.signal })
    const sent = hang()
    await until(() => expect(log()).toContain('call hang'))
    controller.abort()

    await expect(sent).rejects.toMatchObject({ code: 'OUTCOME_UNKNOWN' })
    await expect(hang()).rejects.toMatchObject({ code: 'ABORTED_BEFORE_DISPATCH' })
    await until(() => expect(log().slice(-2)).toEqual(['call hang', 'notifications/cancelled']))
  })

  test('a large message passes, and one over the limit fails its call', async () => {
    const { failure, value } = await mount({ s: scripted().server })
    expect(await failure('s.huge', { bytes: 2 ** 26 })).toEqual({
      code: 'OUTCOME_UNKNOWN',
      message: expect.stringContaining('over 64 MiB'),
    })
    expect((await value('s.huge', { bytes: 12e6 })).length).toBe(12e6)
  })
})

describe('leaving nothing behind', () => {
  test.each([false, true])('disposal ends a group that ignores SIGTERM (during start-up: %s)', async (silent) => {
    const listeners = process.listenerCount('exit')
    const { server, log, pids } = scripted({ stubborn: true, silent })
    const { ctx, dispose, warnings } = await mount({ s: server })
    await until(() => expect(log()).toHaveLength(silent ? 2 : 5))

    await dispose()
    expect(pids().filter(isRunning)).toEqual([])
    expect([ctx.mcp.servers(), ctx.tools.definitions(), warnings]).toEqual([[], [], []])
    expect(process.listenerCount('exit')).toBe(listeners)
  })

  test('disposal straight after mounting leaves no process', async () => {
    const { server, pids } = scripted()
    const { ctx, dispose } = await mount({ s: server })
    await dispose()
    await ctx.tools.resolve()
    expect(pids().filter(isRunning)).toEqual([])
  })

  test('a host that exits without disposing takes its servers with it', async () => {
    const { server, pids } = scripted({ stubborn: true })
    await promisify(execFile)(process.execPath, ['-C', 'sluice-source', fixture('host.ts'), JSON.stringify(server)])
    expect(pids()).toHaveLength(2)
    await until(() => expect(pids().filter(isRunning)).toEqual([]))
  })
})

describe('a config that lists Sluice', () => {
  test('is not served by its own child, under any name, while another config is', async () => {
    const [ours, alias, other] = ['ours.yml', 'alias.yml', 'other.yml'].map((name) => join(tempFolder(), name))
    for (const file of [ours, other]) writeFileSync(file, '')
    symlinkSync(ours, alias)
    const gateway = (config) => ({
      command: 'sh',
      args: [
        '-c',
        '"$@"',
        'sh',
        process.execPath,
        '-C',
        'sluice-source',
        fixture('gateway.ts'),
        `${other}.log`,
        '{}',
        config,
      ],
    })

    const { ctx } = await mount({ self: gateway(alias), other: gateway(other) }, { configFile: ours })
    expect(await ctx.mcp.settled()).toMatchObject([
      { status: 'disabled', problem: expect.stringContaining('Sluice itself') },
      { status: 'ready' },
    ])
  })

  test('never starts the entry that started this process', async () => {
    const { server } = scripted()
    const { env } = await (await mount({ s: server })).value('s.env')
    vi.stubEnv('SLUICE_LINEAGE', env.SLUICE_LINEAGE)
    const { ctx } = await mount({ renamed: server, other: scripted().server })
    expect((await ctx.mcp.settled()).map(({ status }) => status)).toEqual(['disabled', 'ready'])
  })
})
