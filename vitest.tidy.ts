import { afterAll, vi } from 'vitest'

// Runs with each test file, and leaves the process as the file found it, for the next.

const env = { ...process.env }

afterAll(() => {
  vi.useRealTimers().restoreAllMocks().unstubAllGlobals().unstubAllEnvs()
  for (const name of Object.keys(process.env)) if (!(name in env)) delete process.env[name]
  Object.assign(process.env, env)
})
