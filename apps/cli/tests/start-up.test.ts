import { execFile } from 'node:child_process'
import { readFileSync, statSync } from 'node:fs'
import { basename, join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { expect, test } from 'vitest'
import { project } from './harness.ts'

const BIN = join(import.meta.dirname, '../bin/sluice.js')

/** Notes each module that the main thread loads, and each thread and process that it starts, in order. */
const WATCHER = `
const events = []
require('node:module').registerHooks({ load: (url, context, next) => (events.push(url), next(url, context)) })
const channels = require('node:diagnostics_channel')
channels.subscribe('worker_threads', () => events.push('thread'))
channels.subscribe('child_process', () => events.push('process'))
process.on('exit', () => require('node:fs').writeFileSync('events.json', JSON.stringify(events)))
`

async function watch({ folder, write }, ...args) {
  write('watcher.cjs', WATCHER)
  const options = { cwd: folder, env: { ...process.env, SLUICE_HOME: join(folder, 'home') } }
  const command = ['--require', './watcher.cjs', BIN, ...args]
  const stdout = await new Promise((resolve) =>
    execFile(process.execPath, command, options, (_, text) => resolve(text)).stdin.end(),
  )
  const events = JSON.parse(readFileSync(join(folder, 'events.json'), 'utf8'))
  const files = events.filter((event) => event.startsWith('file:')).map((url) => fileURLToPath(url))
  const packageOf = (file) => /.*node_modules\/((?:@[^/]+\/)?[^/]+)/.exec(file)?.[1] ?? []
  return {
    stdout,
    events,
    own: files.filter((file) => !file.includes('node_modules')),
    packages: [...new Set(files.flatMap(packageOf))].sort(),
    kilobytes: files.reduce((sum, file) => sum + statSync(file).size, 0) / 1000,
    started: events.filter((event) => !event.includes(':')),
  }
}

test('--version loads the parser of the command line, and nothing else', async () => {
  const { stdout, packages, kilobytes, started } = await watch(project(), '--version')
  expect(stdout).toMatch(/^\d+\.\d+\.\d+\n$/)
  expect({ packages, started }).toEqual({ packages: [], started: [] })
  expect(kilobytes).toBeLessThan(100)
})

test('a run loads a few files, and its one engine starts before most of them', async () => {
  const site = project('mcpServers: {}')
  site.write('one.js', 'return 1')
  const { stdout, events, own, packages, kilobytes, started } = await watch(site, 'run', 'one.js')
  expect(stdout).toBe('1\n')
  expect({ packages, started }).toEqual({
    packages: ['cordis', 'cosmokit', 'yaml'],
    started: ['thread'],
  })
  expect(own.map((file) => basename(file))).toSatisfy((names) => names.length <= 16)
  expect(kilobytes).toBeLessThan(2000)
  expect(events.indexOf('thread')).toBeLessThan(events.findIndex((event) => event.includes('/cordis/')))
})

test('a gateway on stdio loads nothing that only HTTP or a TOML file needs', async () => {
  const { own, packages } = await watch(project('mcpServers: {}'), 'serve')
  expect(packages).toContain('@modelcontextprotocol/server')
  expect(packages.filter((name) => /hono|prom-client|toml/.test(name))).toEqual([])
  expect(own.filter((file) => readFileSync(file, 'utf8').includes('getRequestListener'))).toEqual([])
})

test('the engine that starts early gives way to one with the limits of the config', async () => {
  const { run } = project({ mcpServers: {}, limits: { memoryMb: 16 } }, { binary: true })
  const { stdout } = await run('return new Uint8Array(40e6).length', '--json')
  expect(JSON.parse(stdout).error.kind).toBe('memory-limit')
})

test('the commands for stored runs start no engine and no server', async () => {
  const site = project()
  const write = 'await tools.fs.write_file({ path: "a.txt", content: "a" })'
  const { runId } = JSON.parse((await site.run(`${write}; ${write}`, '--json')).stdout)
  for (const args of [['runs'], ['show', runId], ['approve', runId, '--for', 'always'], ['grants']]) {
    const { stdout, started } = await watch(site, ...args, '--json')
    expect(stdout).toContain(args[0] === 'grants' ? 'fs.write_file' : runId)
    expect(started).toEqual([])
  }
})
