import type { User } from '@sluice/session'
import { reasonOf } from '@sluice/upstream/internal'
import * as openid from 'openid-client'
import type { Issuer } from './issuer.ts'
import { Refusal } from './refusal.ts'

/** A request chooses the port in its Host, and with it the address to come back to. */
const MAX_REGISTRATIONS = 16

/** What a browser keeps while it is at the issuer, so that any replica can finish its sign-in. */
type Attempt = { clientId: string; state: string; verifier: string; resource?: string }

/** Signs a browser in at the issuer, by the authorization code flow with PKCE. */
export class CodeFlow {
  readonly #issuer: Issuer
  /** Client ids, by redirect URI. */
  readonly #registered = new Map<string, Promise<string>>()

  constructor(issuer: Issuer) {
    this.#issuer = issuer
  }

  /** Gives the page of the issuer to send the browser to. `namesGateway` asks for a token for it, as MCP clients do. */
  async begin(redirectUri: string, namesGateway: boolean): Promise<{ url: URL; attempt: Attempt }> {
    const { audience, scopes, groupsClaim, clientId = await this.#register(redirectUri) } = this.#issuer.config
    const client = await this.#client(clientId)
    const target = namesGateway && /^https?:/.test(audience) && { resource: audience }
    const attempt = { clientId, state: openid.randomState(), verifier: openid.randomPKCECodeVerifier(), ...target }
    const forGroups = client.serverMetadata().scopes_supported?.filter((scope) => scope === groupsClaim) ?? []
    const url = openid.buildAuthorizationUrl(client, {
      redirect_uri: redirectUri,
      scope: [...new Set(['openid', ...forGroups, ...scopes])].join(' '),
      state: attempt.state,
      code_challenge: await openid.calculatePKCECodeChallenge(attempt.verifier),
      code_challenge_method: 'S256',
      ...target,
    })
    return { url, attempt }
  }

  /** `url` is where the issuer sent the browser. No token is kept. */
  async finish(url: URL, { clientId, state, verifier, resource }: Attempt): Promise<User> {
    const client = await this.#client(this.#issuer.config.clientId ?? clientId)
    const checks = { expectedState: state, pkceCodeVerifier: verifier, idTokenExpected: true }
    const tokens = await openid.authorizationCodeGrant(client, url, checks, resource ? { resource } : {}).catch(refuse)
    const identity = tokens.claims() as openid.IDToken
    // An access token for this gateway says just what an MCP client's would. Any other is for the userinfo endpoint.
    const claims = await this.#issuer.verify(tokens.access_token).catch(async (error: Refusal) => {
      if (error.status !== 401) throw error
      return openid.fetchUserInfo(client, tokens.access_token, identity.sub).catch(() => ({}))
    })
    return this.#issuer.userOf({ ...identity, ...claims })
  }

  async #metadata(): Promise<openid.ServerMetadata> {
    const issuer = this.#issuer
    return (await issuer.discover().catch((error: unknown) => Promise.reject(issuer.unavailable(error)))).metadata
  }

  async #client(clientId: string): Promise<openid.Configuration> {
    const metadata = await this.#metadata()
    const { config, requestOptions } = this.#issuer
    const takesBasic = metadata.token_endpoint_auth_methods_supported?.includes('client_secret_basic') ?? true
    const withSecret = takesBasic ? openid.ClientSecretBasic : openid.ClientSecretPost
    const authentication = config.clientSecret ? withSecret(config.clientSecret) : openid.None()
    const client = new openid.Configuration(metadata, clientId, undefined, authentication)
    client.timeout = requestOptions.timeout
    client[openid.customFetch] = requestOptions[openid.customFetch] as openid.CustomFetch
    for (const extend of requestOptions.execute ?? []) extend(client)
    return client
  }

  async #register(redirectUri: string): Promise<string> {
    const remedy = `Register a client with the redirect URI ${redirectUri}, and set auth.oidc.clientId.`
    const canRegister = (await this.#metadata()).registration_endpoint !== undefined
    const known = this.#registered.get(redirectUri)
    if (known) return known
    if (!canRegister || this.#registered.size >= MAX_REGISTRATIONS) {
      throw new Refusal(501, `Sign-in from a browser is not set up. ${remedy}`)
    }
    const { config, requestOptions } = this.#issuer
    const client = { client_name: 'Sluice', redirect_uris: [redirectUri], token_endpoint_auth_method: 'none' }
    const clientId = openid.dynamicClientRegistration(new URL(config.issuer), client, undefined, requestOptions).then(
      (registered) => registered.clientMetadata().client_id,
      (error: unknown) => {
        this.#registered.delete(redirectUri)
        throw new Refusal(502, `The identity provider did not register the gateway (${codeIn(error)}). ${remedy}`)
      },
    )
    this.#registered.set(redirectUri, clientId)
    return clientId
  }
}

function refuse(error: unknown): never {
  throw new Refusal(400, `The identity provider did not sign you in (${codeIn(error)}).`)
}

/** OAuth's own name for a failure, if it has one. */
function codeIn(error: unknown): string {
  return String((error as { error?: unknown }).error ?? reasonOf(error)).slice(0, 200)
}
