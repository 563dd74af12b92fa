import { SHARED_SETTINGS, Text, TextMap, userSettings } from '@sluice/upstream/internal'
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
    ...SHARED_SETTINGS,
    enabled: z.boolean().optional(),
    lazy: z.boolean().optional(),
    protocol: z.literal([2025, 2026], { error: 'expected 2025 or 2026' }).optional(),
    elicitation: z.boolean().optional(),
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

  return {
    ...entry,
    ...userSettings({ ...entry, url }, context),
    type,
    url,
    disabled: entry.disabled || enabled === false,
  }
})

export type ServerConfig = z.output<typeof ServerConfig>
