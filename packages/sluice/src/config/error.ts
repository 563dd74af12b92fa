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
  const parsed = schema.safeParse(value, { error: explainUnknownKeys })
  if (parsed.success) return parsed.data
  const problems = parsed.error.issues.slice(0, MAX_LISTED).map(({ path, message }) => {
    const key = z.core.toDotPath([...at, ...path])
    return `${key ? `${key}: ` : ''}${message.replace(/^Invalid (input|option): /, '')}`
  })
  throw new ConfigError(source, problems.length > 1 ? `\n  ${problems.join('\n  ')}` : problems.join())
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
