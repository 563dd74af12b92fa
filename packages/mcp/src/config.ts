import { z } from 'zod'

const TRANSPORTS = {
  stdio: 'stdio',
  local: 'stdio',
  http: 'http',
  'streamable-http': 'http',
  streamable_http: 'http',
  streamableHttp: 'http',
  sse: 'sse',
  remote: undefined,
} as const

const Transport = z.enum(Object.keys(TRANSPORTS) as (keyof typeof TRANSPORTS)[], {
  error: 'expected "stdio", "http" or "sse"',
})

const Text = z.union([z.string(), z.number(), z.boolean()], { error: 'expected a string' }).transform(String)

/** VS Code writes `null` for a variable that should stay unset. */
const TextMap = z
  .record(z.string(), Text.nullable(), { error: 'expected a map from names to strings' })
  .transform((map) =>
    Object.fromEntries(Object.entries(map).filter((entry): entry is [string, string] => entry[1] !== null)),
  )

const Milliseconds = z
  .int({ error: 'expected a whole number of milliseconds' })
  .min(1, 'expected at least 1 ms')
  .max(2 ** 31 - 1, 'expected at most 2147483647 ms')

const OAuthSettings = z.object({
  clientId: Text.optional(),
  clientSecret: z.string().optional(),
  scopes: z.union([z.string(), z.array(z.string()).transform((scopes) => scopes.join(' '))]).optional(),
  callbackPort: z.int().min(1).max(65_535).optional(),
})

export type OAuthSettings = z.output<typeof OAuthSettings>

const Entry = z.object(
  {
    type: Transport.optional(),
    transport: Transport.optional(),
    command: z.string().min(1, 'expected the program to start').optional(),
    args: z.array(Text, { error: 'expected a list of strings' }).default([]),
    env: TextMap.default({}),
    envFile: z.string().optional(),
    cwd: z.string().optional(),
    url: z.string().optional(),
    serverUrl: z.string().optional(),
    httpUrl: z.string().optional(),
    headers: TextMap.default({}),
    oauth: z
      .preprocess((value) => (typeof value === 'boolean' ? undefined : value), OAuthSettings.optional())
      .optional(),
    disabled: z.boolean().default(false),
    enabled: z.boolean().optional(),
    trustAnnotations: z.boolean().default(true),
    startupTimeoutMs: Milliseconds.default(30_000),
    callTimeoutMs: Milliseconds.default(120_000),
  },
  { error: 'expected a server: an object with "command" or "url"' },
)

/** One server entry, as the common MCP clients write it. The output has one spelling for each key, and parses again. */
export const ServerConfig = Entry.transform(({ transport, serverUrl, httpUrl, enabled, ...entry }, context) => {
  const url = entry.url ?? serverUrl ?? httpUrl
  const declared = entry.type ?? transport
  const type = declared ? TRANSPORTS[declared] : entry.command ? ('stdio' as const) : undefined

  const expect = (message: string, ...path: string[]): void => context.addIssue({ code: 'custom', message, path })
  if (!entry.command && !url) expect('expected "command" (a program to start) or "url" (a remote server)')
  else if (type === 'stdio' && !entry.command) expect('expected the program to start, as the type is stdio', 'command')
  else if (type !== 'stdio' && !/^https?:\/\/|^\$\{/i.test(url ?? '')) expect('expected an http or https URL', 'url')

  return { ...entry, type, url, disabled: entry.disabled || enabled === false }
})

export type ServerConfig = z.output<typeof ServerConfig>
