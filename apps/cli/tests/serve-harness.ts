import { spawn } from 'node:child_process'
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { expect, onTestFinished } from 'vitest'
import { realServer as referenceServer } from '../../../vitest.servers.ts'
import { COMPILE_CACHE } from './harness.ts'
import { runInProcess } from './in-process.ts'

export const BIN = join(import.meta.dirname, '../bin/sluice.js')

export const realServer = (...args) => ({ ...referenceServer(...args), env: COMPILE_CACHE })

/**
 * A user with a home and a project of their own. Paths are relative to the project, or start with `~/`.
 * `sluice` works in this process, or with `binary` in a new one.
 */
export function user(files = {}, { binary = false } = {}) {
  const home = realpathSync(mkdtempSync(join(tmpdir(), 'sluice-user-')))
  const cwd = join(home, 'my project')
  const env = {
    ...COMPILE_CACHE,
    PATH: process.env.PATH,
    HOME: home,
    USERPROFILE: home,
    SLUICE_HOME: join(home, 'state'),
  }
  mkdirSync(cwd)
  onTestFinished(() => rmSync(home, { recursive: true, force: true }))

  const path = (name) => (name.startsWith('~/') ? join(home, name.slice(2)) : join(cwd, name))
  function write(name, content) {
    mkdirSync(dirname(path(name)), { recursive: true })
    writeFileSync(path(name), typeof content === 'string' ? content : JSON.stringify(content))
  }
  for (const [name, content] of Object.entries(files)) write(name, content)

  function start(args, extraEnv = {}) {
    const child = spawn(process.execPath, [BIN, ...args], { cwd, env: { ...env, ...extraEnv } })
    const output = { stdout: '', stderr: '' }
    for (const name of ['stdout', 'stderr'])
      child[name].setEncoding('utf8').on('data', (text) => (output[name] += text))
    const ended = new Promise((resolve) => child.on('close', (code) => resolve({ code, ...output })))
    onTestFinished(async () => void (child.kill(), await ended))
    async function until(name, pattern) {
      await expect.poll(() => output[name], { timeout: 30_000 }).toMatch(pattern)
      return pattern.exec(output[name])[0]
    }
    return { child, ended, until }
  }

  const sluice = (...args) => (binary ? start(args).ended : runInProcess(args, { cwd, env }))
  return { cwd, env, path, write, start, sluice }
}
