import { SHARED_SETTINGS, Text, TextMap } from '@sluice/upstream/internal'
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

const { headers, includeTools, excludeTools, disabled, trustAnnotations, startupTimeoutMs, callTimeoutMs } =
  SHARED_SETTINGS

/** One entry under `apis`. */
export const ApiConfig = z.strictObject({
  spec: z.string({ error: 'expected the file or URL of an OpenAPI description' }).min(1),
  baseUrl: WebAddress.optional(),
  serverVariables: TextMap.default({}),
  headers,
  credentials: z.record(z.string(), Credential).default({}),
  oauth: OAuth.optional(),
  parameters: TextMap.default({}),
  includeTools,
  excludeTools,
  disabled,
  trustAnnotations,
  startupTimeoutMs,
  callTimeoutMs,
})

export type ApiConfig = z.output<typeof ApiConfig>
