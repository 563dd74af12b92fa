import { z } from 'zod'

const Name = z.string().min(1)
const Token = z.string({ error: 'expected text, such as "${CI_TOKEN}"' })

const Oidc = z
  .strictObject({
    issuer: Name,
    /** What a token's `aud` must be. MCP clients ask for the URL of `/mcp`. */
    audience: Name,
    groupsClaim: Name.default('groups'),
    /** What clients and browsers ask the issuer for. */
    scopes: z.array(z.string().regex(/^[!#-[\]-~]+$/, 'expected one scope, with no space or quote')).default([]),
    /** For sign-in from a browser. */
    clientId: Name.optional(),
    clientSecret: Name.optional(),
  })
  .refine(({ clientId, clientSecret }) => clientId || !clientSecret, 'a clientSecret needs a clientId')

export const AuthConfig = z
  .strictObject({
    /** Where people reach the gateway. */
    url: Name.optional(),
    oidc: Oidc.optional(),
    users: z.record(Name, z.strictObject({ token: Token, groups: z.array(Name).default([]) })).default({}),
    /** From group to preset. The first that a user is in counts. */
    presets: z.record(Name, Name).default({}),
    /** Groups. */
    admins: z.array(Name).default([]),
  })
  .refine(({ oidc, users }) => oidc || Object.keys(users).length, 'nobody could sign in. Add oidc or users')

export type AuthConfig = z.output<typeof AuthConfig>
export type OidcConfig = z.output<typeof Oidc>
