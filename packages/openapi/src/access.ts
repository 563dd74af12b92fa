import { SluiceError } from '@sluice/core'
import { messageOf } from '@sluice/core/internal'
import { type Person, PerUser, Status, storedTokens } from '@sluice/upstream/internal'
import type { Context } from 'cordis'
import { Api } from './api.ts'
import { CHECK_CREDENTIALS, type Service } from './call.ts'
import type { ApiConfig } from './config.ts'
import { clientTokens, offersSignIn, signInOf, type Tokens, tokensOf } from './oauth.ts'
import { resolveTarget, Secrets } from './target.ts'
import type { Access } from './tools.ts'

const NO_TOKENS: Tokens = { current: () => undefined, replace: async () => undefined }

interface Mounted {
  name: string
  entry: ApiConfig
  folder: string
  /** With no claim filled in. */
  api: Api
  status: Status
}

/** One user's way to an API. Requests carry no state, so there is nothing to end. */
interface Copy {
  api: Api
  service: Service
  mustSignIn: boolean
}

/** Whose credentials a call goes with: the entry's, or with `isolation: user` the caller's own. */
export function accessTo(ctx: Context, mounted: Mounted): Access {
  const { name, entry, api, status } = mounted
  if (entry.isolation !== 'user') {
    const remedy = offersSignIn(api)
      ? `Give it credentials in its config, or run \`sluice login ${name}\`.`
      : CHECK_CREDENTIALS
    const service = {
      status,
      secrets: api.target.secrets,
      tokens: tokensOf(api),
      timeoutMs: entry.callTimeoutMs,
      remedy,
    }
    return (endpoint, _, work) => work(endpoint, service)
  }

  const signIn = offersSignIn(api) ? signInOf(api) : undefined
  const users = new PerUser(ctx, { name, entry, status, signIn, create: (person) => copyFor(person, mounted) })
  return ({ operation }, { user, signal }, work) =>
    users.call(user, signal, async ({ api, service, mustSignIn }) => {
      const route = api.route(operation)
      if (!mustSignIn || !route.needsToken) return work({ operation, route }, service)
      throw new SluiceError(
        `The call was not sent. API "${name}" has no token for this user. ${service.remedy}`,
        'LOGIN_REQUIRED',
      )
    })
}

function copyFor(person: Person, { name, entry, folder, api: common, status }: Mounted): Copy {
  const secrets = new Secrets()
  let api: Api
  try {
    api = new Api(resolveTarget(entry, folder, secrets, person), common.description)
  } catch (error) {
    throw new SluiceError(
      `The call was not sent. ${status.describe(`cannot be used: ${messageOf(error)}`)}`,
      'CALL_REFUSED',
    )
  }
  const store = person.tokens
  // Where users can sign in, one who has not must not get the client's own, wider, rights.
  const tokens = store ? storedTokens(signInOf(api).remote, secrets, store) : (clientTokens(api) ?? NO_TOKENS)
  const remedy = !store ? CHECK_CREDENTIALS : store.isLocal ? `Run \`sluice login ${name}\`.` : 'It needs a sign-in.'
  const own = new Status(`API "${name}"`, secrets.inMessages, () => {})
  const service = { status: own, secrets, tokens, timeoutMs: entry.callTimeoutMs, remedy, isPersonal: true }
  return { api, service, mustSignIn: store !== undefined && !store.opened }
}
