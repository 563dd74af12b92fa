// Two ways to run the manual's commands: cheaply in this process, or in a real shell.
import { spawn } from 'node:child_process'
import { on } from 'node:events'
import { Readable } from 'node:stream'
import { onTestFinished, vi } from 'vitest'
import { addCommands, createProgram } from '../src/main.ts'

/** A command that keeps running has started once it has printed its address. */
const LISTENING = /http:\/\/127\.0\.0\.1:\d+\S*\n/

const ctrlC = vi.hoisted(() => ({ controller: new AbortController() }))
vi.mock('../src/interrupts.ts', async (original) => ({
  ...(await original()),
  get interrupted() {
    return ctrlC.controller.signal
  },
}))

/** Runs the CLI's own code with no terminal. A process for each command would take a second more. */
export async function runHere(args, { input = '', env = {} } = {}) {
  const { stdout, stderr } = process
  const writes = [stdout.write, stderr.write]
  const controller = (ctrlC.controller = new AbortController())
  let output = ''
  stdout.write = stderr.write = (text) => {
    output += text
    if (LISTENING.test(output)) controller.abort()
    return true
  }
  using _stdin = vi.spyOn(process, 'stdin', 'get').mockReturnValue(Readable.from([Buffer.from(input)]))
  for (const [name, value] of Object.entries(env)) vi.stubEnv(name, value)
  try {
    await (await addCommands(createProgram())).parseAsync(args, { from: 'user' })
    return { code: process.exitCode, output }
  } finally {
    ;[stdout.write, stderr.write] = writes
    process.exitCode = undefined
    for (const name of Object.keys(env)) vi.stubEnv(name, undefined)
  }
}

/** Returns a function that types one line into the same bash, as a reader would. */
export function openShell(options) {
  const bash = spawn('bash', ['--norc', '-O', 'expand_aliases'], { ...options, detached: true })
  onTestFinished(() => void process.kill(-bash.pid))
  const chunks = on(bash.stdout.setEncoding('utf8'), 'data')
  bash.stdin.write('exec 2>&1\n')
  return async (line) => {
    bash.stdin.write(`${line}\necho "[exit $?]"\n`)
    let text = ''
    for (;;) {
      text += (await chunks.next()).value[0]
      const [, output, code] = /^([^]*)\[exit (\d+)\]\n$/.exec(text) ?? []
      if (code) return { code: Number(code), output }
      if (LISTENING.test(text)) return { code: 0, output: text }
    }
  }
}
