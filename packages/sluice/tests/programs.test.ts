import { describe, expect, it } from 'vitest'
import { JAVASCRIPT_ENGINES, shared } from './engines.ts'
import programs from './fixtures/programs.json'

// Programs in the shapes that models really write. The cases are model-written.

const summarize = {
  value: ({ value, error }) => (error ? { error } : value),
  logsInclude: ({ logs }) => logs.join('\n'),
  errorLine: ({ error }) => error?.line,
  errorIncludes: ({ error }) => `${error?.name}: ${error?.message}`.toLowerCase(),
}

const wanted = {
  value: (value) => value,
  logsInclude: (text) => expect.stringContaining(text),
  errorLine: (line) => line,
  errorIncludes: (text) => expect.stringContaining(text.toLowerCase()),
}

describe.each(JAVASCRIPT_ENGINES)('on %s', (runtime) => {
  const run = shared(runtime)

  it.each(programs)('$id', async ({ kind, code, expect: expected }) => {
    const [[aspect, value]] = Object.entries(expected)
    const result = await run(code, kind === 'runaway' ? { timeoutMs: 1000 } : {})
    expect(summarize[aspect](result)).toEqual(wanted[aspect](value))
  })
})
