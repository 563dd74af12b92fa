import { parse } from 'yaml'
import { z } from 'zod'

const MAX_DESCRIPTION_CHARS = 2000

/** The most that a `SKILL.md`, a `server.json` or an `agent.yml` may hold. */
export const MAX_DEFINITION_BYTES = 128 * 2 ** 10

/** The file that defines each kind. */
export const DEFINITION_FILES = { skill: 'SKILL.md', agent: 'agent.yml', 'mcp-server': 'server.json' } as const

/** It becomes part of an id and of a tool's name. */
export const Name = z
  .string({ error: 'expected a name' })
  .transform((name) =>
    name
      .trim()
      .normalize()
      .replace(/[^\p{L}\p{M}\p{N}_-]+/gu, '-'),
  )
  .pipe(z.string().regex(/^[\p{L}\p{N}].{0,63}$/u, 'expected up to 64 characters, starting with a letter or digit'))

export const Description = z
  .string({ error: 'expected a few words on what it is for' })
  .transform((text) =>
    text
      .replace(/[\s\p{Cc}]+/gu, ' ')
      .trim()
      .slice(0, MAX_DESCRIPTION_CHARS),
  )
  .pipe(z.string().min(1, 'expected a few words on what it is for'))

export const Version = z
  .union([z.string().max(255), z.number().transform(String)])
  .optional()
  .catch(undefined)

export function check<Schema extends z.ZodType>(schema: Schema, value: unknown): z.output<Schema> {
  const { data, error } = schema.safeParse(value)
  if (!error) return data
  const flaws = error.issues.slice(0, 3).map(({ path, message }) => [z.core.toDotPath(path), message].filter(Boolean))
  throw new Error(flaws.map((flaw) => flaw.join(': ')).join('; '))
}

export function parseYaml(text: string, schema: 'core' | 'failsafe' = 'core'): unknown {
  try {
    return parse(text, { schema, logLevel: 'error' })
  } catch (error) {
    // The rest of the message is an excerpt.
    throw new Error(`it is not valid YAML: ${(error as Error).message.split(/:?\n/)[0]}`)
  }
}

export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text)
  } catch (error) {
    throw new Error(`it is not valid JSON: ${(error as Error).message.replace(/\s+/g, ' ')}`)
  }
}
