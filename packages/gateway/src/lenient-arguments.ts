import { RUN_CODE } from '@sluice/tools'

const NUMBERS = ['timeoutMs', 'limit']
const BOOLEANS = ['dryRun']

/** Mends what clients do to the arguments of the gateway's own tools. Anything else that is wrong is left for the gate. */
export function mendArguments(tool: string, given: Record<string, unknown>): Record<string, unknown> {
  const entries = Object.entries(given).map(([key, value]) => [key, mend(key, value)])
  const args = Object.fromEntries(entries.filter(([, value]) => value !== null))
  const lacksDescription = tool === RUN_CODE && String(args.description ?? '').trim() === ''
  return lacksDescription ? { ...args, description: 'A program with no description' } : args
}

/** `null` stands for an option that is absent. */
function mend(key: string, value: unknown): unknown {
  if (typeof value !== 'string' || !(NUMBERS.includes(key) || BOOLEANS.includes(key))) return value
  const text = value.trim().toLowerCase()
  if (text === '' || text === 'null') return null
  if (NUMBERS.includes(key)) return /^\d+(\.\d+)?$/.test(text) ? Number(text) : value
  return text === 'true' || text === 'false' ? text === 'true' : value
}
