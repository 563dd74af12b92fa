import { resolve } from 'node:path'
import { pathToFileURL } from 'node:url'
import {
  type Expand,
  expander,
  expandHome,
  expandValues,
  isHeader,
  isSecretName,
  type Person,
  Redactor,
  replaceVariables,
  unresolved,
  withoutClaims,
} from '@sluice/upstream/internal'
import type { ApiConfig } from './config.ts'
import { type Loaded, loadDescription } from './description/load.ts'

/** Narrower than for a header, since `projectKey` and `author` are ordinary parameters. */
const SECRET_PARAMETER = /token|secret|passw|credential|signature|(^|api.?|access.?|auth.?)key$/i
const SECRET_HEADER = /cookie|session|signature/i
/** Hiding a shorter text would garble results. */
const MIN_HIDDEN_LENGTH = 6

/** An entry with every variable filled in. */
export interface Target extends Pick<ApiConfig, 'headers' | 'parameters' | 'serverVariables' | 'startupTimeoutMs'> {
  spec: URL
  baseUrl: URL | undefined
  /** By security scheme. A name and password are joined and encoded, as basic authentication sends them. */
  credentials: Record<string, string>
  oauth: NonNullable<ApiConfig['oauth']>
  secrets: Secrets
}

/** Knows an API's credentials. A message hides every configured value, but a result only these, as it must stay true. */
export class Secrets {
  readonly inMessages = new Redactor()
  readonly #inResults = new Redactor()

  add(name: string, value: string): void {
    this.inMessages.add(name, value)
    if (value.length >= MIN_HIDDEN_LENGTH) this.#inResults.add(name, value)
  }

  hide(text: string): string {
    return this.#inResults.redactKnown(text)
  }

  /** Whether a parameter from the config is a secret, however short. */
  isParameter(name: string, value: string): boolean {
    return SECRET_PARAMETER.test(name) || this.areIn(value)
  }

  areIn(text: string): boolean {
    return this.hide(text) !== text
  }
}

/** Throws a SluiceError that names what is wrong. A path is relative to `folder`. */
export function resolveTarget(api: ApiConfig, folder: string, secrets = new Secrets(), person?: Person): Target {
  const fill = expander({ workspaceFolder: folder, redactor: secrets.inMessages, claims: person?.claims })
  const expand: Expand = (text) =>
    replaceVariables(text, (variable) => {
      const value = fill(variable.text)
      if (SECRET_PARAMETER.test(variable.name) && value !== variable.text) secrets.add(variable.name, value.trim())
      return value
    })

  const location = expand(api.spec)
  const file = fileOf(location, folder)
  const spec = file ? pathToFileURL(file) : webAddress(location, 'spec')
  const baseUrl = api.baseUrl === undefined ? undefined : webAddress(expand(api.baseUrl), 'baseUrl')
  for (const [name, value] of spec.searchParams) secrets.inMessages.add(name, value)
  const parameters = expandValues(api.parameters, expand)
  for (const [name, value] of [...spec.searchParams, ...(baseUrl?.searchParams ?? []), ...Object.entries(parameters)]) {
    if (SECRET_PARAMETER.test(name)) secrets.add(name, value)
  }

  const headers = { ...expandValues(api.headers, (value) => expand(value).trim()), ...person?.headers }
  for (const [name, value] of Object.entries(person?.headers ?? {})) secrets.inMessages.add(name, value)
  for (const [name, value] of Object.entries(headers)) {
    if (!isHeader(name, value)) throw unresolved(`its header ${name} has a character that a header cannot hold.`)
    if (/^cookie$/i.test(name)) for (const pair of value.split(';')) secrets.add(name, pair.replace(/^[^=]*=/, ''))
    else if (isSecretName(name) || SECRET_HEADER.test(name)) secrets.add(name, value.replace(/^[a-z]+ +/i, ''))
  }

  const credentials = Object.entries(api.credentials).map(([name, given]) => {
    const secret = expand(typeof given === 'string' ? given : given.password).trim()
    const value = typeof given === 'string' ? secret : base64(`${expand(given.username)}:${secret}`)
    for (const spelling of [secret.replace(/^[a-z]+ +/i, ''), value]) secrets.add(name, spelling)
    return [name, value]
  })
  const oauth = { ...api.oauth }
  for (const key of ['clientId', 'clientSecret', 'authorizationUrl', 'tokenUrl'] as const)
    oauth[key] &&= expand(oauth[key])
  secrets.add('clientSecret', oauth.clientSecret ?? '')

  const serverVariables = expandValues(api.serverVariables, expand)
  const { startupTimeoutMs } = api
  return {
    spec,
    baseUrl,
    headers,
    parameters,
    serverVariables,
    credentials: Object.fromEntries(credentials),
    oauth,
    secrets,
    startupTimeoutMs,
  }
}

/** The path of a description, unless it is on the web. */
export function fileOf(location: string, folder: string): string | undefined {
  return /^https?:\/\//i.test(location) ? undefined : resolve(folder, expandHome(location))
}

/** The headers also open a description that is on the API's own origin. Without `baseUrl`, its host must ask for them. */
export function describe({ spec, baseUrl, headers, startupTimeoutMs }: Target, signal?: AbortSignal): Promise<Loaded> {
  const late = new AbortController()
  const reason = new Error(`it took more than ${startupTimeoutMs} ms. Raise startupTimeoutMs if it needs longer`)
  const timer = setTimeout(() => late.abort(reason), startupTimeoutMs)
  const access = { headers: withoutClaims(headers), origin: (baseUrl ?? spec).origin, isEager: baseUrl !== undefined }
  const ended = AbortSignal.any(signal ? [signal, late.signal] : [late.signal])
  return loadDescription(spec, { ...access, signal: ended }).finally(() => clearTimeout(timer))
}

export function webAddress(text: string, key: string, base?: URL): URL {
  const url = URL.parse(text, base?.href)
  if (!url || !/^https?:$/.test(url.protocol)) throw unresolved(`its ${key} is not an http or https URL.`)
  if (url.username || url.password)
    throw unresolved(`its ${key} holds a password. Put that under headers or credentials.`)
  url.hash = ''
  return url
}

export function base64(text: string): string {
  return Buffer.from(text).toString('base64')
}
