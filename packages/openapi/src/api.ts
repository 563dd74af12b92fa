import { messageOf, nearestName } from '@sluice/core/internal'
import { isHeader, unresolved } from '@sluice/upstream/internal'
import type { Description, Operation, Place, Scheme, Server } from './description/model.ts'
import { base64, type Target, webAddress } from './target.ts'

/** A value that the config puts in a request. */
export interface Supplied {
  in: Place
  name: string
  value: string
}

/** Where an operation is sent, and what the config adds to it. */
export interface Route {
  server: URL
  supplied: Supplied[]
  /** The entry's `parameters`, less any secret that may not go there. */
  parameters: Map<string, string>
  /** Whether an OAuth token goes with it, if there is one. */
  takesToken: boolean
  /** Whether it is known to be refused without one. */
  needsToken: boolean
}

/** A description together with its entry: where requests go, and which credentials go with them. */
export class Api {
  readonly target: Target
  readonly description: Description
  /** The API's own address. Credentials go to its origin and to no other. */
  readonly home: URL
  readonly #credentials = new Map<string, Supplied>()
  readonly #headers: Supplied[]

  /** Throws a SluiceError if the two do not fit together. */
  constructor(target: Target, description: Description) {
    this.target = target
    this.description = description
    const { spec, baseUrl, headers, credentials, oauth, parameters, secrets } = target
    const base = spec.protocol === 'file:' ? undefined : spec
    const first = base ? undefined : description.operations.find((operation) => operation.server)?.server
    this.home = baseUrl ?? this.#addressOf(description.server ?? first, base)

    const hasSecrets =
      Object.keys({ ...headers, ...credentials }).length ||
      oauth.clientId ||
      Object.entries(parameters).some(([name, value]) => secrets.isParameter(name, value))
    // Whoever serves a description could otherwise have the credentials sent anywhere.
    if (hasSecrets && !baseUrl && spec.protocol !== 'file:' && this.home.origin !== spec.origin) {
      throw unresolved(
        `its description names a server on another host. To send the credentials there, set baseUrl to ${this.home}`,
      )
    }

    this.#headers = Object.entries(headers).flatMap(([name, value]): Supplied[] =>
      name.toLowerCase() === 'cookie' ? cookiesOf(value) : [{ in: 'header', name, value }],
    )
    for (const [name, value] of Object.entries(credentials)) {
      const supplied = present(this.#scheme(name), value)
      if (supplied.in !== 'query' && !isHeader(supplied.name, supplied.value)) {
        throw unresolved(`its credential ${name} has a character that a header cannot hold.`)
      }
      secrets.add(name, supplied.value.replace(/^[a-z]+ +/i, ''))
      this.#credentials.set(name, supplied)
    }
    for (const [name, scheme] of Object.entries(description.schemes)) {
      const given =
        scheme.kind === 'key' && [...this.#headers, ...queryOf(this.home)].find((one) => isSame(one, scheme))
      if (given) secrets.add(name, given.value)
      if (scheme.kind === 'key' && Object.hasOwn(parameters, scheme.name))
        secrets.add(name, parameters[scheme.name] as string)
    }
  }

  /** Throws if the operation has a server of its own that cannot be used. */
  route(operation: Operation): Route {
    const { baseUrl, oauth, parameters, secrets } = this.target
    const server = baseUrl ?? (operation.server ? this.#addressOf(operation.server, this.home) : this.home)
    const isHome = server.origin === this.home.origin
    const supplied = [...queryOf(server), ...(isHome ? this.#headers : [])]
    const credentials = isHome ? this.#credentialsFor(operation) : []
    supplied.push(...credentials.filter((credential) => !supplied.some((other) => isSame(other, credential))))
    const isAuthorized = supplied.some((one) => isSame(one, { in: 'header', name: 'authorization' }))
    const takesToken = isHome && !isAuthorized && operation.security?.length !== 0
    const isToken = (name: string): boolean => this.description.schemes[name]?.kind !== 'key'
    return {
      server,
      supplied,
      parameters: new Map(
        Object.entries(parameters).filter(([name, value]) => isHome || !secrets.isParameter(name, value)),
      ),
      takesToken,
      needsToken:
        takesToken && (operation.security?.every((names) => names.some(isToken)) ?? Boolean(oauth.authorizationUrl)),
    }
  }

  /** The first way to authenticate for which the config has everything. If the operation names none, all that it has. */
  #credentialsFor({ security }: Operation): Supplied[] {
    if (!security) return [...this.#credentials.values()]
    const isAtHand = (name: string): boolean => {
      const scheme = this.description.schemes[name]
      const slot = scheme?.kind === 'key' ? scheme : ({ in: 'header', name: 'authorization' } as const)
      return this.#credentials.has(name) || scheme?.kind === 'oauth' || this.#headers.some((one) => isSame(one, slot))
    }
    const way = security.find((names) => names.every(isAtHand) && names.some((name) => this.#credentials.has(name)))
    return (way ?? []).flatMap((name) => this.#credentials.get(name) ?? [])
  }

  #scheme(name: string): Scheme {
    const { schemes } = this.description
    if (Object.hasOwn(schemes, name)) return schemes[name] as Scheme
    const names = Object.keys(schemes)
    const nearest = nearestName(name, names)
    const known = names.length ? `Its schemes are: ${names.join(', ')}.` : 'It has none, so use headers.'
    throw unresolved(
      `its description has no security scheme "${name}". ${nearest ? `Did you mean "${nearest}"?` : known}`,
    )
  }

  #addressOf(server: Server | undefined, base: URL | undefined): URL {
    const values = new Map(Object.entries({ ...server?.defaults, ...this.target.serverVariables }))
    const filled = (server?.url || '/').replace(/\{([^{}]*)\}/g, (_, name: string) => {
      const value = values.get(name)
      if (value === undefined)
        throw unresolved(`its server has the variable {${name}}. Set it under serverVariables, or set baseUrl.`)
      return value
    })
    if (!base && !filled.includes('//'))
      throw unresolved('its description does not say which host it is on. Set baseUrl.')
    try {
      return webAddress(!base && filled.startsWith('//') ? `https:${filled}` : filled, 'server', base)
    } catch (error) {
      throw unresolved(`${messageOf(error)} Set baseUrl.`)
    }
  }
}

type Slot = Pick<Supplied, 'in' | 'name'>

export function isSame(a: Slot, b: Slot): boolean {
  return a.in === b.in && (a.in === 'header' ? a.name.toLowerCase() === b.name.toLowerCase() : a.name === b.name)
}

function present(scheme: Scheme, value: string): Supplied {
  if (scheme.kind === 'key') return { in: scheme.in, name: scheme.name, value }
  const prefix = scheme.kind === 'http' ? scheme.prefix : 'Bearer'
  const bare = value.toLowerCase().startsWith(`${prefix.toLowerCase()} `) ? value.slice(prefix.length + 1) : value
  const token = prefix === 'Basic' && bare.includes(':') ? base64(bare) : bare
  return { in: 'header', name: 'authorization', value: `${prefix} ${token}` }
}

function queryOf(url: URL): Supplied[] {
  return Array.from(url.searchParams, ([name, value]) => ({ in: 'query', name, value }))
}

function cookiesOf(header: string): Supplied[] {
  const pairs = header.matchAll(/([^=;\s]+)=([^;]*)/g)
  return Array.from(pairs, ([, name = '', value = '']) => ({ in: 'cookie', name, value }))
}
