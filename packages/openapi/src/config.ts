import { SHARED_SETTINGS, Text, TextMap, userSettings } from '@sluice/upstream/internal'
import { z } from 'zod'

const WebAddress = z.string().regex(/^https?:\/\/|^\$\{/i, 'expected an http or https URL')

const OAuth = z.strictObject({
  clientId: Text.optional(),
  clientSecret: z.string().optional(),
  scopes: z.union([z.string(), z.array(z.string()).transform((scopes) => scopes.join(' '))]).optional(),
  callbackPort: z.int().min(1).max(65_535).optional(),
  authorizationUrl: WebAddress.optional(),
  tokenUrl: WebAddress.optional(),
})

const Credential = z.union([Text, z.strictObject({ username: Text, password: Text.default('') })], {
  error: 'expected a key, a token, or { username, password }',
})

const Entry = z.strictObject({
  spec: z.string({ error: 'expected the file or URL of an OpenAPI description' }).min(1),
  baseUrl: WebAddress.optional(),
  serverVariables: TextMap.default({}),
  credentials: z.record(z.string(), Credential).default({}),
  parameters: TextMap.default({}),
  ...SHARED_SETTINGS,
  oauth: OAuth.optional(),
})

/** One entry under `apis`. */
export const ApiConfig = Entry.transform((entry, context) => ({ ...entry, ...userSettings(entry, context) }))

export type ApiConfig = z.output<typeof ApiConfig>
