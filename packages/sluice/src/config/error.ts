import { SluiceError } from '@sluice/core'
import { nearestName } from '@sluice/core/internal'
import { z } from 'zod'

/** A config that cannot be used. The message names the file, the key and what was expected. */
export class ConfigError extends SluiceError {
  override name = 'ConfigError'

  constructor(source: string, problem: string) {
    super(`${source}: ${problem}`, 'BAD_CONFIG')
  }
}

const MAX_LISTED = 10

export function parseOrThrow<T extends z.ZodType>(
  schema: T,
  value: unknown,
  source: string,
  at: string[] = [],
): z.output<T> {
  // Compiling a schema takes longer than the one check that it would speed up.
  const parsed = schema.safeParse(value, { error: explainUnknownKeys, reportInput: true, jitless: true })
  if (parsed.success) return parsed.data
  const problems = parsed.error.issues.slice(0, MAX_LISTED).map((issue) => {
    const key = z.core.toDotPath([...at, ...issue.path])
    return `${key ? `${key}: ` : ''}${issue.message.replace(/^Invalid (input|option): /, '')}${remedyFor(issue)}`
  })
  throw new ConfigError(source, problems.length > 1 ? `\n  ${problems.join('\n  ')}` : problems.join())
}

/** Two slips that look right in the file. */
function remedyFor(issue: z.core.$ZodIssue): string {
  if (issue.code !== 'invalid_type') return ''
  const { input, expected } = issue
  if (input === null) return '. It is empty: give it a value, or remove the key.'
  const looksRight = { number: /^\s*-?\d+(\.\d+)?\s*$/, boolean: /^(true|false)$/ }[expected as string]
  return typeof input === 'string' && looksRight?.test(input) ? '. It is in quotes, so it is text: remove them.' : ''
}

function explainUnknownKeys(issue: z.core.$ZodRawIssue): string | undefined {
  if (issue.code !== 'unrecognized_keys') return undefined
  const known = Object.keys((issue.inst as z.ZodObject).shape)
  const explain = (key: string): string => {
    const nearest = nearestName(key, known)
    return `unknown key "${key}". ${nearest ? `Did you mean "${nearest}"?` : `Expected one of: ${known.join(', ')}.`}`
  }
  return issue.keys.slice(0, MAX_LISTED).map(explain).join(' ')
}
