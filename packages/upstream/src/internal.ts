export { isHeader, userSettings, withoutClaims } from './claims.ts'
export {
  boundedBody,
  causesOf,
  type Fetch,
  neverConnected,
  type Patience,
  reasonOf,
  waitOutRateLimit,
} from './fetch.ts'
export { argumentIdentities, urlIdentity } from './identity.ts'
export { parseJson, withIntegers } from './integers.ts'
export { type Person, PerUser } from './per-user.ts'
export { networkVariables, proxiedFetch, proxyFor } from './proxy.ts'
export { isSecretName, Redactor } from './secrets.ts'
export {
  Milliseconds,
  type OAuthSettings,
  type Remote,
  resolveRemote,
  SHARED_SETTINGS,
  Text,
  TextMap,
  toolFilter,
} from './settings.ts'
export type { SignInService } from './sign-in-links.ts'
export { closeQuote, type Health, Status } from './status.ts'
export {
  authorizedFetch,
  hasAuthorization,
  removeTokenFile,
  removeTokenRecords,
  storedTokens,
  type TokenStore,
} from './tokens.ts'
export {
  builtInValue,
  type Expand,
  expander,
  expandHome,
  expandValues,
  replaceVariables,
  unresolved,
  type Variable,
} from './variables.ts'
export { secretKeyProblem, Vault } from './vault.ts'
