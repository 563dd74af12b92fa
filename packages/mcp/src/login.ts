import { SluiceError } from '@sluice/core'
import {
  type Fetch,
  Redactor,
  reasonOf,
  removeTokenFile,
  type SignInService,
  withoutClaims,
} from '@sluice/upstream/internal'
import type { z } from 'zod'
import { ServerConfig } from './config.ts'
import { type RemoteTarget, resolveTarget } from './target.ts'

const TIMEOUT_MINUTES = 5

export interface LoginOptions {
  /** Shows the person the page on which they sign in. The URL is https, or http on this machine. */
  openUrl(url: URL): unknown
  signal?: AbortSignal
}

/** Signs in to a remote server with OAuth, and stores the tokens for every later connection to its URL. */
export async function login(name: string, server: z.input<typeof ServerConfig>, options: LoginOptions): Promise<void> {
  const redactor = new Redactor()
  const deadline = AbortSignal.timeout(TIMEOUT_MINUTES * 60_000)
  const signal = AbortSignal.any(options.signal ? [deadline, options.signal] : [deadline])
  try {
    const target = resolveTarget(ServerConfig.parse(server), redactor)
    if (target.kind === 'local') throw new Error('it is a local command. Only a server with a url has a sign-in')
    const { signIn } = await import('@sluice/upstream/internal/sign-in')
    await signIn({ remote: target, knock: (fetch) => knock(target, fetch) }, options.openUrl, signal)
  } catch (error) {
    const reason = deadline.aborted ? `it was not finished within ${TIMEOUT_MINUTES} minutes.` : reasonOf(error)
    throw new SluiceError(redactor.printable(`Could not sign in to MCP server "${name}": ${reason}`), 'LOGIN_FAILED')
  }
}

/** Removes the tokens that `login` stored. Returns whether there were any. */
export async function logout(name: string, server: ServerConfig): Promise<boolean> {
  const redactor = new Redactor()
  try {
    const target = resolveTarget(server, redactor)
    return target.kind === 'remote' && (await removeTokenFile(target.url))
  } catch (error) {
    const message = `Could not sign out of MCP server "${name}": ${reasonOf(error)}`
    throw new SluiceError(redactor.printable(message), 'LOGOUT_FAILED')
  }
}

export function signInOf(target: RemoteTarget): SignInService {
  return { remote: target, locate: async () => ({ knock: (fetch) => knock(target, fetch) }) }
}

async function knock({ url, headers, transport }: RemoteTarget, fetch: Fetch): Promise<Response> {
  const ping = { method: 'POST', body: JSON.stringify({ jsonrpc: '2.0', id: 0, method: 'ping' }) }
  const response = await fetch(url, {
    ...(transport !== 'sse' && ping),
    headers: {
      ...withoutClaims(headers),
      accept: 'application/json, text/event-stream',
      'content-type': 'application/json',
    },
    redirect: 'manual',
  })
  await response.body?.cancel()
  return response
}
