import { Readable } from 'node:stream'
import { vi } from 'vitest'
import { main } from '../src/main.ts'

/**
 * Runs a command in this process, with no terminal, which saves starting Node and loading Sluice. One runs at a time.
 * A test of signals, of a plugin's loading or of what outlives a process needs the real binary.
 */
export async function runInProcess(args, { cwd = '.', env = process.env, input = '', onOutput } = {}) {
  using stack = new DisposableStack()
  stack.adopt(process.cwd(), (before) => process.chdir(before))
  process.chdir(cwd)
  stack.adopt({ ...process.env }, setEnv)
  setEnv({ ...env })
  stack.use(vi.spyOn(process, 'stdin', 'get').mockReturnValue(Readable.from([Buffer.from(input)])))
  stack.defer(() => (process.exitCode = undefined))
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) stack.use(keepListeners(process, signal))

  const output = { stdout: '', stderr: '' }
  for (const name of ['stdout', 'stderr']) {
    stack.use(keepListeners(process[name], 'error'))
    // It never calls back, so `main` does not go on to end the process.
    const write = (text) => ((output[name] += text), onOutput?.(text), true)
    stack.use(vi.spyOn(process[name], 'write').mockImplementation(write))
  }
  await main([process.execPath, 'sluice', ...args])
  return { code: process.exitCode ?? 0, ...output }
}

function setEnv(env) {
  for (const name of Object.keys(process.env)) if (env[name] === undefined) delete process.env[name]
  for (const [name, value] of Object.entries(env)) if (value !== undefined) process.env[name] = value
}

/** Its disposal removes the listeners that have been added since. */
function keepListeners(emitter, event) {
  const before = emitter.listeners(event)
  return {
    [Symbol.dispose]() {
      for (const listener of emitter.listeners(event)) if (!before.includes(listener)) emitter.off(event, listener)
    },
  }
}
