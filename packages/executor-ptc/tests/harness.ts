import { textOf } from '@sluice/core'
import { PtcRuntime } from '@sluice/ptc-runtime'
import { renderPrompt } from '@sluice/system-prompt'
import { vi } from 'vitest'
import { mountRegistry } from '../../tools/tests/harness.ts'
import { PtcExecutor } from '../src/index.ts'

export * from '../../tools/tests/harness.ts'

/** Programs are host functions here, and the text of a program is its place in this list. */
const scripts = []

/** The arguments of `run_code` for a script, which gets the bindings and the spec, and returns the outcome. */
export const scripted = (script) => ({ code: String(scripts.push(script) - 1), description: 'A test' })

/** A runtime plugin with the given traits. Its `run` and `release` are spies. */
export function scriptedRuntime(traits = {}) {
  const run = vi.fn(async (spec) => ({ logs: [], ...(await scripts[spec.program](spec.bindings[0].functions, spec)) }))
  const release = vi.fn()
  class ScriptedRuntime extends PtcRuntime {
    constructor(ctx) {
      super(ctx)
      Object.assign(this, { language: 'typescript', isolation: 'none', programFormat: 'function', ...traits })
    }
    run(spec) {
      return run(spec)
    }
    release(owner) {
      release(owner)
    }
  }
  return Object.assign(ScriptedRuntime, { run, release })
}

/** Gives a script the outcome that an engine would: its value, or the exception that it did not catch. */
const asProgram = (body) => async (tools, spec) => {
  try {
    return { value: await body(tools, spec) }
  } catch (error) {
    return { error: { kind: 'exception', name: error.name, message: error.message } }
  }
}

export const program = (body) => scripted(asProgram(body))

/** Code mode on a scripted runtime, with one agent. Writes are allowed unless a test sets a policy. */
export async function mountPtc({ traits, ptc, ...options } = {}) {
  const mounted = await mountRegistry({ policy: { allow: ['*'] }, ...options })
  const { ctx, call, createAgent } = mounted
  const runtime = scriptedRuntime(traits)
  const fibers = { runtime: await ctx.plugin(runtime), executor: await ctx.plugin(PtcExecutor, ptc) }
  const agent = createAgent()
  const assemble = (request) => ctx.systemPrompt.assemble({ agent, ...request })
  return {
    ...mounted,
    runtime,
    fibers,
    agent,
    assemble,
    run: (body, request) => call('run_code', program(body), { agent, ...request }),
    runScript: (script, request) => call('run_code', scripted(script), { agent, ...request }),
    prompt: async (request) => renderPrompt(await assemble(request)),
    section: async (name, request) => (await assemble(request)).sections.find((each) => each.name === name)?.text,
    runCodeSchema: async () => (await assemble()).tools.find(({ name }) => name === 'run_code'),
  }
}

export const said = (result) => textOf(result.content)
export const caught = (promise) => promise.catch((error) => error)

export const untilAbort = (signal) =>
  new Promise((resolve) => (signal.aborted ? resolve() : signal.addEventListener('abort', () => resolve())))

export const nested = (depth) => JSON.parse('['.repeat(depth) + ']'.repeat(depth))
