import { randomBytes } from 'node:crypto'
import { messageOf } from '@sluice/core/internal'
import type { User } from '@sluice/session'
import { accountOf, LOCAL } from '@sluice/session/internal'
import type { Context } from 'cordis'
import { reasonOf } from './fetch.ts'
import type { Flow, SignInTarget } from './sign-in.ts'
import type { Status } from './status.ts'
import { removeTokenRecords, tokenRecord } from './tokens.ts'
import { keyOf, type Vault } from './vault.ts'

const LINK_MS = 600_000
/** A link is given out again while this much of its time is left, so a program that loops fills no store. */
const REUSE_MS = LINK_MS / 2
const PROVIDER_TIMEOUT_MS = 30_000
const TRY_AGAIN = 'Make the call again to get a new link.'

export interface SignInService {
  remote: SignInTarget['remote']
  /** How to find its authorization server. */
  locate(signal: AbortSignal): Promise<Omit<SignInTarget, 'remote'>>
}

/** What an HTTP gateway serves. Its package is above this one, so only its shape is known. */
interface Site {
  readonly url: URL | undefined
  route(path: `/${string}`, route: (request: Request, visit: Visit) => Promise<Response>): unknown
}

interface Visit {
  identify(): Promise<{ user: User } | Response>
}

interface Options {
  name: string
  status: Status
  service: SignInService
  vault: Vault
  onSignIn: (() => void) | undefined
}

/**
 * The pages at `/connect/NAME`, where users sign in to one service and out of it. Each takes a sign-in to Sluice, and
 * all their state is in the store, so any replica can serve any step.
 */
export class SignInLinks {
  readonly #options: Options
  readonly #site: Site | undefined
  readonly #path: `/${string}`

  constructor(ctx: Context, options: Options) {
    this.#options = options
    this.#site = ctx.get('site' as string) as Site | undefined
    this.#path = `/connect/${encodeURIComponent(options.name)}`
    this.#site?.route(this.#path, async (request, visit) => {
      const visitor = await visit.identify()
      if (visitor instanceof Response) return visitor
      return this.#serve(request, visitor.user).catch((error: unknown) => {
        const problem = options.status.describe(`could not sign you in: ${reasonOf(error)}`)
        return page(502, `${problem} ${TRY_AGAIN}`)
      })
    })
  }

  /** Says how this user can sign in. */
  async invite(user: User): Promise<string> {
    // Nobody can sign in to Sluice as a user whom no issuer vouches for.
    if (!this.#site?.url || !user.iss) {
      return 'Users sign in through a link from `sluice serve --http`, with `auth` in its config. In the library, send their token with a `headers` function.'
    }
    try {
      const link = new URL(`${this.#path}?ticket=${await this.#ticketFor(user)}`, this.#site.url)
      return `Ask the user to open ${link} and then try again.`
    } catch (error) {
      return `Sluice cannot offer one: ${messageOf(error)}`
    }
  }

  async #ticketFor(user: User): Promise<string> {
    const { name, vault } = this.#options
    // One that a replica with the wrong key has left is replaced.
    const last = await vault.find<{ ticket: string }>(keyOf('last-link', name, accountOf(user))).catch(() => undefined)
    if (last) return last.ticket
    const ticket = randomText()
    await vault.put(keyOf('link', name, accountOf(user), ticket), {}, Date.now() + LINK_MS)
    await vault.put(keyOf('last-link', name, accountOf(user)), { ticket }, Date.now() + REUSE_MS)
    return ticket
  }

  async #serve(request: Request, user: User): Promise<Response> {
    const { name, vault, service } = this.#options
    const { pathname, searchParams: query } = new URL(request.url)
    const ticket = query.get('ticket')
    if (user === LOCAL) return page(400, `This gateway has no users. Run \`sluice login ${name}\` where it runs.`)
    switch (`${request.method} ${pathname.slice(this.#path.length)}`) {
      case 'GET /callback':
        return this.#finish(user, query)
      case 'POST /sign-out':
        await removeTokenRecords(vault, name, user)
        return page(200, `You are signed out of ${name}.`)
      case 'GET ': {
        if (ticket !== null) return this.#begin(user, ticket)
        const { opened } = await tokenRecord(vault, name, service.remote.url, user)
        if (!opened) return page(200, `You are not signed in to ${name}. A call that needs it gives you a link.`)
        const form = `<form method="post" action="${escapeHtml(this.#path)}/sign-out"><button>Sign out</button></form>`
        return page(200, `You are signed in to ${name}.`, form)
      }
      default:
        return page(404, 'There is no such page.')
    }
  }

  /** A ticket is looked up under the visitor's own account, so nobody else can use it, or use it up. */
  async #begin(user: User, ticket: string): Promise<Response> {
    const { name, vault, service } = this.#options
    const account = accountOf(user)
    const link = keyOf('link', name, account, ticket)
    if (!(await vault.find(link)))
      return page(403, `This link is for another user, was used, or has expired. ${TRY_AGAIN}`)
    await vault.remove(keyOf('last-link', name, account))
    await vault.remove(link)

    const { beginSignIn } = await import('./sign-in.ts')
    const signal = AbortSignal.timeout(PROVIDER_TIMEOUT_MS)
    const flow = { redirectUrl: new URL(`${this.#path}/callback`, this.#site?.url).href, state: randomText() }
    const provider = await beginSignIn({ remote: service.remote, ...(await service.locate(signal)) }, flow, signal)
    await vault.put(this.#flowKey(flow.state), { account, flow }, Date.now() + LINK_MS)
    return new Response(null, { status: 303, headers: { ...PRIVATE, location: provider.href } })
  }

  async #finish(user: User, answer: URLSearchParams): Promise<Response> {
    const { name, vault, service } = this.#options
    const key = this.#flowKey(answer.get('state') ?? '')
    const begun = await vault.find<{ account: string; flow: Flow }>(key)
    // Even if another user has come back with it: the code is then for their account, and must never be redeemed.
    await vault.remove(key)
    if (begun?.account !== accountOf(user)) {
      return page(403, `This sign-in was begun by another user, is over, or has expired. ${TRY_AGAIN}`)
    }
    const { finishSignIn } = await import('./sign-in.ts')
    const store = await tokenRecord(vault, name, service.remote.url, user)
    const credentials = await finishSignIn(service.remote, begun.flow, answer, AbortSignal.timeout(PROVIDER_TIMEOUT_MS))
    await store.exclusive(() => store.save(credentials))
    this.#options.onSignIn?.()
    return page(200, `You are signed in to ${name}. You can close this page, and try the call again.`)
  }

  #flowKey(state: string): string {
    const { name, service } = this.#options
    return keyOf('flow', name, service.remote.url.href, state)
  }
}

const PRIVATE = { 'cache-control': 'no-store', 'referrer-policy': 'same-origin' }

function randomText(): string {
  return randomBytes(24).toString('hex')
}

function escapeHtml(text: string): string {
  return text.replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`)
}

function page(status: number, text: string, markup = ''): Response {
  const headers = {
    ...PRIVATE,
    'content-type': 'text/html; charset=utf-8',
    'content-security-policy': "default-src 'none'; form-action 'self'; frame-ancestors 'none'",
  }
  const head = '<!doctype html><html lang="en"><meta name="viewport" content="width=device-width"><title>Sluice</title>'
  return new Response(`${head}<p>${escapeHtml(text)}</p>${markup}`, { status, headers })
}
