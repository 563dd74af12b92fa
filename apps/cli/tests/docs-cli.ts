// Two ways to run the manual's commands: cheaply in this process, or in a real shell.
import { spawn } from 'node:child_process'
import { on } from 'node:events'
import { onTestFinished, vi } from 'vitest'
import { runInProcess } from './in-process.ts'

/** A command that keeps running has started once it has printed its address. */
const LISTENING = /http:\/\/127\.0\.0\.1:\d+\S*\n/

const ctrlC = vi.hoisted(() => ({ controller: new AbortController() }))
vi.mock('../src/interrupts.ts', async (original) => ({
  ...(await original()),
  get interrupted() {
    return ctrlC.controller.signal
  },
}))

/** Gives both outputs as one, and interrupts a command that would keep running. */
export async function runHere(args, { input, env } = {}) {
  const controller = (ctrlC.controller = new AbortController())
  let output = ''
  const onOutput = (text) => LISTENING.test((output += text)) && controller.abort()
  const { code } = await runInProcess(args, { input, env: { ...process.env, ...env }, onOutput })
  return { code, output }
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
