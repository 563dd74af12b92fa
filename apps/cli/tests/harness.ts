import { spawn, spawnSync } from 'node:child_process'
import { existsSync, mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { onTestFinished } from 'vitest'
import { realServer } from '../../../vitest.servers.ts'
import { runInProcess } from './in-process.ts'

const BIN = join(import.meta.dirname, '../bin/sluice.js')

/** For a process that does not inherit the tests' environment. */
export const COMPILE_CACHE = { NODE_COMPILE_CACHE: process.env.NODE_COMPILE_CACHE }
export const filesystem = { ...realServer('filesystem', './data'), env: COMPILE_CACHE }
export const STACK_TRACE = /^\s+at .*:\d+/m

/**
 * A folder with a `sluice.yml`, a `data/note.txt` and its own state. By default the real filesystem server serves it.
 * `sluice` and `run` work in this process, or with `binary` in a new one.
 */
export function project(config = {}, { binary = false } = {}) {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'sluice-cli-')))
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }))
  const write = (name, content) => writeFileSync(join(folder, name), content)
  mkdirSync(join(folder, 'data'))
  write('data/note.txt', 'hello')
  write(
    'sluice.yml',
    typeof config === 'string' ? config : JSON.stringify({ mcpServers: { fs: filesystem }, ...config }),
  )

  const env = () => ({ ...process.env, SLUICE_HOME: join(folder, 'home'), FORCE_COLOR: undefined })

  /** Starts the built CLI, with no terminal. `output` grows as it prints. */
  function start(args, { input = '', cwd = folder } = {}) {
    const child = spawn(process.execPath, [BIN, ...args], { cwd, env: env() })
    onTestFinished(() => void child.kill('SIGKILL'))
    child.stdin.on('error', () => {}).end(input)
    const output = { stdout: '', stderr: '' }
    for (const name of ['stdout', 'stderr'])
      child[name].setEncoding('utf8').on('data', (text) => (output[name] += text))
    const ended = new Promise((resolve) => child.on('close', (code) => resolve({ code, ...output })))
    return { child, output, ended }
  }

  const command = (args, input) =>
    binary ? start(args, { input }).ended : runInProcess(args, { cwd: folder, env: env(), input })

  return {
    folder,
    write,
    start,
    has: (name) => existsSync(join(folder, name)),
    sluice: (...args) => command(args),
    run: (program, ...flags) => command(['run', '-', ...flags], program),
  }
}

/** A zombie counts as gone: in a container, nobody may be there to reap it. */
export function liveProcesses() {
  const { stdout } = spawnSync('ps', ['-A', '-o', 'pid=,ppid=,stat='], { encoding: 'utf8' })
  const rows = [...stdout.matchAll(/(\d+) +(\d+) +[^Z\s]/g)]
  return rows.map(([, pid, parent]) => ({ pid: Number(pid), parent: Number(parent) }))
}

export function descendantsOf(ancestor, processes = liveProcesses()) {
  const children = processes.filter(({ parent }) => parent === ancestor)
  return children.flatMap(({ pid }) => [pid, ...descendantsOf(pid, processes)])
}
