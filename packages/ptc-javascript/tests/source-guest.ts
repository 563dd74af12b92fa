import vm from 'node:vm'
import { prepareSource } from '../src/source/prepare.ts'
import { SourceError } from '../src/source/source-error.ts'

/** A realm that runs prepared programs, with a `tools.echo` and a record of what happened. */
export function createGuest(format: 'function' | 'repl' = 'function') {
  const calls: unknown[] = []
  const watched = new Set<unknown>()
  const echo = async (value: unknown) => {
    calls.push(value)
    return value
  }
  const context = vm.createContext(vm.constants.DONT_CONTEXTIFY)
  Object.assign(context, { tools: { echo }, console: { log() {} }, setTimeout, isWatched: (p) => watched.has(p) })
  const support = {
    state: context,
    callee: (value) => value,
    watch(promise) {
      watched.add(promise)
      return promise
    },
    refuse(specifier) {
      throw new Error(`refused ${specifier}`)
    },
  }
  const start = (code: string) => vm.runInContext(code, context, { filename: 'program' })(support)
  const run = async (source: string) => structuredClone(await start(prepareSource(source, format).code))

  /** Where the program throws, by the innermost frame that the source accounts for. */
  async function failsAt(source: string) {
    const { code, locate } = prepareSource(source, format)
    const error = await start(code).catch((thrown) => thrown)
    const frames = [...error.stack.matchAll(/program:(\d+):(\d+)/g)]
    return frames.map(([, line, column]) => locate(Number(line), Number(column))).find(Boolean)
  }
  return { run, failsAt, calls }
}

export const run = (source: string) => createGuest().run(source)

export function refusalOf(source: string) {
  try {
    prepareSource(source, 'function')
  } catch (error) {
    if (error instanceof SourceError) return error
    throw error
  }
  throw new Error('The program was accepted')
}
