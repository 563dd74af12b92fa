import { setTimeout as sleep } from 'node:timers/promises'

// The same tools and programs for every system. `T.` becomes the system's own call prefix,
// and `J(x)` parses a result where a system passes only strings.

const ROWS = Array.from({ length: 10_000 }, (_, id) => ({
  id,
  name: `customer-${id}`,
  status: id % 3 ? 'closed' : 'open',
  amount: id % 997,
  note: 'lorem ipsum dolor sit amet',
}))

export type ToolBody = (args: { i?: number }) => Promise<unknown>

export const TOOLS: Record<string, ToolBody> = {
  echo: async ({ i }) => ({ i }),
  nap: ({ i }) => sleep(10, { i }),
  rows: async () => ROWS,
}

export const TOOL_SCHEMA = { type: 'object', properties: { i: { type: 'number' } } }
export const LIMITS = { timeoutMs: 20_000, memoryMb: 128 }

/** Runs a program on clean sandbox state, through the system's public API, and gives its value. */
export type Runner = (code: string) => Promise<unknown>

export function inDialect(code: string, prefix: string, parse = ''): string {
  return code.replaceAll('T.', prefix).replaceAll('J(', `${parse}(`)
}

interface Workload {
  /** Runs in each round. */
  repeats: number
  expected: number
  /** `salt` differs on every run, so that no system can answer from a cache of compiled programs. */
  code(salt: number): string
}

export const WORKLOADS: Record<string, Workload> = {
  return1: { repeats: 20, expected: 1, code: (salt) => `const salt = ${salt}; return 1;` },
  calls1000: {
    repeats: 1,
    expected: 499_500,
    code: () => 'let s = 0; for (let i = 0; i < 1000; i++) s += J(await T.echo({ i })).i; return s;',
  },
  parallel100: {
    repeats: 2,
    expected: 100,
    code: () => 'const r = await Promise.all(Array.from({ length: 100 }, (_, i) => T.nap({ i }))); return r.length;',
  },
  json1mb: {
    repeats: 2,
    expected: ROWS.filter((row) => row.status === 'open').reduce((sum, row) => sum + row.amount, 0),
    code: () =>
      'const rows = J(await T.rows({})); return rows.filter((r) => r.status === "open").reduce((s, r) => s + r.amount, 0);',
  },
  sort200k: {
    repeats: 1,
    expected: 1_075_217_194,
    code: () =>
      'const a = []; let x = 1; for (let i = 0; i < 200000; i++) a.push(x = (x * 48271) % 2147483647); a.sort((p, q) => p - q); return a[100000];',
  },
}
