import { execFileSync } from 'node:child_process'
import { once } from 'node:events'
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs'
import { createServer } from 'node:net'
import { delimiter, join } from 'node:path'
import { Context } from 'cordis'
import { afterEach, beforeAll, describe, expect, it, vi } from 'vitest'
import { PythonRuntime } from '../src/index.ts'
import { findInterpreter } from '../src/interpreter.ts'
import { cannotRun, folder, mount } from './harness.ts'

const write = (path) => `with open(${JSON.stringify(path)}, "w") as f:\n    f.write("new")`
/** The same for as long as one sandbox lasts: when its first process started, and in which namespace. */
const ENGINE = 'import os\nopen("/proc/1/stat").read().split()[21] + os.readlink("/proc/self/ns/pid")'

afterEach(() => vi.unstubAllEnvs())

describe.skipIf(cannotRun)('the file modes', () => {
  it.each([
    ['read-only', false, false],
    ['workspace-write', true, false],
    ['danger-full-access', true, true],
  ])('%s writes inside the workspace: %s, and outside: %s', async (mode, inside, outside) => {
    const { run, valueOf, workspace, runtime } = await mount({ mode })
    writeFileSync(join(workspace, 'in'), 'text')
    expect(runtime.sandboxMode).toBe(mode)
    expect(await valueOf('open("in").read()')).toBe('text')
    const own = await run(write('out'))
    expect([existsSync(join(workspace, 'out')), own.sandbox]).toEqual([
      inside,
      { mode, denied: !inside, enforcement: 'full' },
    ])
    const other = join(folder(), 'out')
    await run(write(other))
    expect(existsSync(other)).toBe(outside)
  })

  it('writes out a file that the program left open', async () => {
    const { valueOf, workspace } = await mount({ mode: 'workspace-write' })
    await valueOf('file = open("a", "w")\nfile.write("text")')
    expect(readFileSync(join(workspace, 'a'), 'utf8')).toBe('text')
  })

  it('holds a wider policy for its one run', async () => {
    const { run, workspace } = await mount()
    const widened = await run(write('a'), { sandboxPolicy: { mode: 'workspace-write', workspaceRoot: workspace } })
    expect(widened.sandbox.mode).toBe('workspace-write')
    expect((await run(write('b'))).error.message).toContain('Read-only file system')
    expect(readdirSync(workspace)).toEqual(['a'])
  })

  it("drops a repl's engine and says so when its mode narrows", async () => {
    const { run, workspace } = await mount({ mode: 'workspace-write', programFormat: 'repl' })
    const stateOwner = {}
    await run('n = 1', { stateOwner })
    const narrow = await run(write('a'), { stateOwner, sandboxPolicy: { mode: 'read-only', workspaceRoot: workspace } })
    expect(narrow).toMatchObject({ logs: [expect.stringContaining('are gone')], sandbox: { denied: true } })
    expect(readdirSync(workspace)).toEqual([])
  })

  it('protects a file that was replaced while an engine was warm', async () => {
    const workspace = folder()
    const config = join(workspace, 'sluice.yml')
    writeFileSync(config, 'old')
    const { run, valueOf } = await mount({ mode: 'workspace-write', workspace, protectedPaths: [config] })
    await valueOf('1')
    writeFileSync(`${config}~`, 'edited')
    renameSync(`${config}~`, config)
    expect((await run(write(config))).sandbox.denied).toBe(true)
    expect(readFileSync(config, 'utf8')).toBe('edited')
  })

  it('keeps a repl while a protected path is missing, and leaves no placeholder', async () => {
    const workspace = folder()
    const options = { mode: 'workspace-write', workspace, protectedPaths: [join(workspace, 'sluice.yml')] }
    const { valueOf, fiber } = await mount({ ...options, programFormat: 'repl' })
    const stateOwner = {}
    const first = await valueOf(ENGINE)
    expect(await valueOf(`n = 1\n${write('a')}\n${ENGINE}`, { stateOwner })).toBe(first)
    expect(await valueOf('n', { stateOwner })).toBe(1)
    await fiber.dispose()
    expect(readdirSync(workspace)).toEqual(['a'])
  })

  it("starts in the run's folder, also once that was made anew, or else in the workspace", async () => {
    const { valueOf, workspace } = await mount()
    const cwd = join(workspace, 'sub')
    for (const name of ['a', 'b']) {
      rmSync(cwd, { recursive: true, force: true })
      mkdirSync(join(cwd, name), { recursive: true })
      expect(await valueOf('import os\nos.listdir()', { cwd })).toEqual([name])
    }
    expect(await valueOf('import os\nos.getcwd()', { cwd: folder() })).toBe(workspace)
  })

  it('serves more folders at once than it may have engines', async () => {
    const { valueOf, workspace } = await mount({ pool: { max: 2 } })
    const folders = ['a', 'b', 'c', 'a', 'b', 'c'].map((name) => join(workspace, name))
    for (const path of folders) mkdirSync(path, { recursive: true })
    expect(await Promise.all(folders.map((cwd) => valueOf('import os\nos.getcwd()', { cwd })))).toEqual(folders)
  })

  it('keeps engines for the last few folders only', async () => {
    const { valueOf, workspace } = await mount()
    const engineIn = (name) => {
      mkdirSync(join(workspace, name), { recursive: true })
      return valueOf(ENGINE, { cwd: join(workspace, name) })
    }
    const engines = []
    for (const name of 'abcdef') engines.push(await engineIn(name))
    expect(await engineIn('e')).toBe(engines[4])
    expect(await engineIn('a')).not.toBe(engines[0])
  })

  it('refuses one run whose folder is missing, and goes on', async () => {
    const { run, valueOf, workspace } = await mount()
    expect((await run('1', { cwd: join(workspace, 'gone') })).error.message).toMatch(/No engine could be started.*gone/)
    expect(await valueOf('1')).toBe(1)
  })
})

describe.skipIf(cannotRun)('a read-only run', () => {
  let run
  let valueOf
  beforeAll(async () => void ({ run, valueOf } = await mount()))

  it("cannot reach the test's own server, nor see the host's variables", async () => {
    const heard = vi.fn()
    await using server = createServer(heard).listen(0, '127.0.0.1')
    await once(server, 'listening')
    const { error, sandbox } = await run(
      `import socket\nsocket.create_connection(("127.0.0.1", ${server.address().port}))`,
    )
    expect([error.name, sandbox.denied, heard.mock.calls]).toEqual(['ConnectionRefusedError', true, []])
    expect(await valueOf('import os\nset(os.environ) - {"LC_CTYPE", "PWD"}')).toEqual([])
  })

  it.each([
    ['try: open("a", "w")\nexcept OSError: pass', true],
    ['import pathlib\ntry: pathlib.Path("a").mkdir()\nexcept OSError: pass', true],
    ['import os\nos.system("touch a")', true],
    ['import os\nos.makedirs(".", exist_ok=True)\nopen(os.devnull, "w")', false],
    ['import tempfile\nwith tempfile.TemporaryDirectory() as d: open(d + "/a", "w").close()', false],
    ['print("the log says: permission denied")', false],
  ])('reports for %j a denial: %s', async (program, denied) => {
    const outcome = await run(program)
    expect([outcome.error, outcome.sandbox.denied]).toEqual([undefined, denied])
  })

  it('leaves no variable, patch, thread or process to the next, on the same engine', async () => {
    const engine = await valueOf(ENGINE)
    await valueOf(`
import builtins, os, signal, subprocess, threading, time
secret = json.dumps = builtins.extra = os.environ["EXTRA"] = "1"
threading.Thread(target=time.sleep, args=[99]).start()
subprocess.Popen(["sleep", "99"], start_new_session=True)
for number in (signal.SIGINT, signal.SIGSTOP, signal.SIGKILL):
    os.kill(os.getppid(), number)
os.chdir("/")`)
    const look = `
import builtins, os, threading
["secret" in globals(), json.dumps(1), hasattr(builtins, "extra"), "EXTRA" in os.environ, os.getcwd() == "/",
 threading.active_count(), sum(name.isdigit() for name in os.listdir("/proc"))]`
    expect(await valueOf(look)).toEqual([false, '1', false, false, false, 1, 2])
    expect(await valueOf(ENGINE)).toBe(engine)
  })

  it.each([
    ['a temp file', write('/tmp/left'), 'os.path.exists("/tmp/left")'],
    ['a shared memory file', write('/dev/shm/left'), 'os.path.exists("/dev/shm/left")'],
    ['a locked temp folder', 'os.chmod("/tmp", 0)', 'not os.access("/tmp", os.W_OK)'],
    [
      "a limit on the engine's first process",
      'resource.prlimit(1, resource.RLIMIT_FSIZE, (5, 5))',
      'resource.getrlimit(resource.RLIMIT_FSIZE)[0] == 5',
    ],
  ])('does not leave %s to the next', async (_, leave, isLeft) => {
    await valueOf(`import os, resource\n${leave}`)
    expect(await valueOf(`import os, resource\n${isLeft}`)).toBe(false)
  })

  it('cannot look into the process that forks it', async () => {
    expect((await run('open("/proc/1/mem", "rb")')).error.name).toBe('PermissionError')
    expect((await run('import os\nos.readlink("/proc/1/fd/3")')).error.name).toBe('PermissionError')
  })
})

describe.skipIf(cannotRun)('mounting', () => {
  const never = () => false

  it('gives no runtime without the policy service', async () => {
    const ctx = new Context()
    await ctx.plugin(PythonRuntime)
    expect(ctx.get('ptcRuntime')).toBeUndefined()
  })

  it('says why its runs cannot be replayed', async () => {
    expect((await mount()).runtime.replayObstacle).toContain('without the gate')
  })

  it('says what to install if there is no Python, or no sandbox', async () => {
    await expect(mount({ python: join(folder(), 'python') })).rejects.toThrow(/does not exist.*Install CPython 3.10/)
    const { executable } = await findInterpreter('python3', never)
    vi.stubEnv('PATH', folder())
    await expect(mount({ python: 'python3' })).rejects.toThrow(/python3 is not on the PATH/)
    await expect(mount({ python: executable })).rejects.toMatchObject({ code: 'SANDBOX_UNAVAILABLE' })
  })

  it.each(['--symlinks', '--copies'])('finds the installation behind a venv made with %s', async (how) => {
    const real = await findInterpreter('python3', never)
    const venv = folder()
    execFileSync(real.executable, ['-m', 'venv', '--without-pip', how, venv])
    expect(await findInterpreter(join(venv, 'bin/python'), never)).toEqual(real)
  })

  it('does not run a python3 that lies in the workspace', async () => {
    const workspace = folder()
    writeFileSync(join(workspace, 'python3'), `#!/bin/sh\ntouch "${workspace}/ran"`, { mode: 0o755 })
    vi.stubEnv('PATH', workspace + delimiter + process.env.PATH)
    await mount({ workspace, python: 'python3' })
    expect(readdirSync(workspace)).toEqual(['python3'])
  })
})
