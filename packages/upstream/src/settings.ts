import type { User } from '@sluice/session'
import { z } from 'zod'
import type { Redactor } from './secrets.ts'
import { type Expand, expandValues, unresolved } from './variables.ts'

export const Text = z.union([z.string(), z.number(), z.boolean()], { error: 'expected a string' }).transform(String)

/** VS Code writes `null` for a variable that should stay unset. */
export const TextMap = z
  .record(z.string(), Text.nullable(), { error: 'expected a map from names to strings' })
  .transform((map) =>
    Object.fromEntries(Object.entries(map).filter((entry): entry is [string, string] => entry[1] !== null)),
  )

export const Milliseconds = z
  .int({ error: 'expected a whole number of milliseconds' })
  .min(1, 'expected at least 1 ms')
  .max(2 ** 31 - 1, 'expected at most 2147483647 ms')

const ToolNames = z.array(z.string(), { error: 'expected a list of tool names' })

const OAuthSettings = z.object({
  clientId: Text.optional(),
  clientSecret: z.string().optional(),
  scopes: z.union([z.string(), z.array(z.string()).transform((scopes) => scopes.join(' '))]).optional(),
  callbackPort: z.int().min(1).max(65_535).optional(),
})

export type OAuthSettings = z.output<typeof OAuthSettings>

/** Gives the headers for one user's requests. It is called before each call. */
const HeadersFunction = z.custom<(user: User) => Record<string, string> | Promise<Record<string, string>>>(
  (value) => typeof value === 'function',
  'expected a function of the user',
)

export type UserHeaders = z.output<typeof HeadersFunction>

/** The keys that mean the same in the entry of any outside service. */
export const SHARED_SETTINGS = {
  headers: z.union([TextMap, HeadersFunction], { error: 'expected a map from names to strings' }).default({}),
  // A parsed entry keeps here a function that was given as `headers`. The cast keeps the key out of the public types.
  ...({ userHeaders: HeadersFunction.optional() } as object),
  isolation: z
    .enum(['shared', 'connection', 'user'], { error: 'expected "shared", "connection" or "user"' })
    .optional(),
  idleMs: Milliseconds.optional(),
  maxUsers: z.int({ error: 'expected a whole number' }).min(1, 'expected at least 1').optional(),
  oauth: z.preprocess((value) => (typeof value === 'boolean' ? undefined : value), OAuthSettings.optional()).optional(),
  includeTools: ToolNames.optional(),
  excludeTools: ToolNames.optional(),
  disabled: z.boolean().default(false),
  trustAnnotations: z.boolean().default(true),
  startupTimeoutMs: Milliseconds.default(30_000),
  callTimeoutMs: Milliseconds.default(120_000),
}

type SharedSettings = z.output<z.ZodObject<typeof SHARED_SETTINGS>>

/** Returns whether the entry offers a tool, by the service's own name for it. An exclusion wins, and `*` is any text. */
export function toolFilter(entry: Pick<SharedSettings, 'includeTools' | 'excludeTools'>): (name: string) => boolean {
  const compile = (pattern: string): RegExp => new RegExp(`^${pattern.split('*').map(RegExp.escape).join('.*')}$`, 's')
  const included = (entry.includeTools ?? ['*']).map(compile)
  const excluded = (entry.excludeTools ?? []).map(compile)
  // The rules of many clients know the tool `admin.reset` as `admin_reset`.
  const isExcluded = (name: string): boolean =>
    excluded.some((pattern) => pattern.test(name) || pattern.test(name.replace(/[^\w-]/g, '_')))
  return (name) => included.some((pattern) => pattern.test(name)) && !isExcluded(name)
}

/** How to reach a service over HTTP, with every variable filled in. */
export interface Remote {
  url: URL
  headers: Record<string, string>
  oauth: OAuthSettings
}

/** Expands the entry's variables and teaches `redactor` its secrets. Throws a SluiceError that names what is wrong. */
export function resolveRemote(
  entry: Pick<SharedSettings, 'oauth'> & { url?: string; headers: Record<string, string> },
  expand: Expand,
  redactor: Redactor,
  userHeaders?: Record<string, string>,
): Remote {
  const url = URL.parse(expand(entry.url ?? ''))
  if (!url || !/^https?:$/.test(url.protocol)) throw unresolved('its url is not an http or https URL.')
  if (url.username || url.password) throw unresolved('its url holds a password. Send it in an Authorization header.')
  const headers = { ...expandValues(entry.headers, expand), ...userHeaders }
  const { clientId, clientSecret } = entry.oauth ?? {}
  const oauth = {
    ...entry.oauth,
    clientId: clientId && expand(clientId),
    clientSecret: clientSecret && expand(clientSecret),
  }

  for (const [name, value] of url.searchParams) redactor.add(name, value)
  for (const [name, value] of Object.entries(headers)) redactor.add(name, value.replace(/^(Bearer|Basic|Token) /i, ''))
  redactor.add('clientSecret', oauth.clientSecret ?? '')
  return { url, headers, oauth }
}
