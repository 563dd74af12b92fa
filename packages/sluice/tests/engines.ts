import { execFileSync } from 'node:child_process'
import { setTimeout as sleep } from 'node:timers/promises'
import { afterAll, onTestFinished } from 'vitest'
import { createSluice, defineTool } from '../src/index.ts'

export const JAVASCRIPT_ENGINES = ['quickjs', 'isolated-vm']

export const read = (name, execute, parameters = { type: 'object' }) =>
  defineTool({ name, description: `The ${name} tool.`, readOnly: true, parameters, execute })

const needing = (field, type) => ({ type: 'object', properties: { [field]: { type } }, required: [field] })

export const TOOLS = [
  read('echo', ({ value }) => value, needing('value', 'string')),
  read('mirror', (args) => args),
  read(
    'rows',
    ({ count }) => Array.from({ length: count }, (_, id) => ({ id, even: id % 2 === 0 })),
    needing('count', 'number'),
  ),
  read('fail', ({ message }) => Promise.reject(new Error(message)), needing('message', 'string')),
  read('sleep', ({ ms }) => sleep(ms, ms), needing('ms', 'number')),
  read('get-user.v2', ({ id }) => ({ id, name: `user-${id}` }), needing('id', 'number')),
  read('fs.read_file', ({ path }) => `text of ${path}`),
  read('hang', () => new Promise(() => {})),
]

/** A Sluice for one test. */
export async function start(runtime, options) {
  const sluice = await createSluice({ runtime, tools: TOOLS, ...options })
  onTestFinished(() => sluice.dispose())
  return sluice
}

/** A Sluice for all the tests of one `describe`, started when the first needs it. */
export function shared(runtime, options) {
  let starting
  afterAll(async () => (await starting)?.dispose())
  return async (code, runOptions) =>
    (await (starting ??= createSluice({ runtime, tools: TOOLS, ...options }))).run(code, runOptions)
}

/** A tool that tells the test when a program has reached it, and answers when the test says so. */
export function checkpoint(name = 'checkpoint') {
  const [reached, answer] = [Promise.withResolvers(), Promise.withResolvers()]
  const tool = read(name, () => (reached.resolve(), answer.promise))
  return { tool, reached: reached.promise, pass: answer.resolve }
}

/** The live processes under `pid`, at any depth. */
export function descendants(pid = process.pid) {
  const all = processes()
  const under = (parent) => all.filter(({ ppid }) => ppid === parent).flatMap((child) => [child, ...under(child.pid)])
  return under(pid).filter(({ command }) => !command.startsWith('ps '))
}

export function processes() {
  return execFileSync('ps', ['-A', '-ww', '-o', 'pid=,ppid=,stat=,args='], { encoding: 'utf8' })
    .trim()
    .split('\n')
    .map((line) => /^ *(\d+) +(\d+) +(\S+) +(.*)/.exec(line))
    .filter((match) => match && !match[3].startsWith('Z'))
    .map(([, pid, ppid, , command]) => ({ pid: Number(pid), ppid: Number(ppid), command }))
}
