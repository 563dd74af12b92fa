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
export { closeQuote, type Health, Status } from './status.ts'
export { authorizedFetch, storedTokens } from './tokens.ts'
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
