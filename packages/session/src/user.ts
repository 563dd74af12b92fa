import { type JsonValue, SluiceError } from '@sluice/core'
import { isJsonObject, messageOf } from '@sluice/core/internal'

// An account is the key under which a user's things are stored. A session's `owner` is an account and, if it began
// under one, a preset. Both are stored, so their spelling cannot change.

/** The person or program that a run is for. It is stored with the run, so it must hold no secret. */
export interface User {
  readonly id: string
  readonly groups: readonly string[]
  /** Who vouches for the id. The same id from another issuer is another user. */
  readonly iss?: string
  readonly [claim: string]: JsonValue | readonly string[] | undefined
}

/** A user as a caller gives it: an id, perhaps groups, and any other claims that JSON can hold. */
export type UserInput = Pick<User, 'id'> & { readonly groups?: readonly string[] | undefined } & (object | Claims)

type Claims = { readonly [claim: string]: unknown }

export const LOCAL_USER = 'local'
/** Whom a run is for if nobody is named. No other user is this one, whatever their id. */
export const LOCAL: User = Object.freeze({ id: LOCAL_USER, groups: Object.freeze([]) })
/** The `iss` of a user whose token stands in the config. A real issuer is a URL. */
export const NAMED_TOKEN = 'named-token'

const ACCOUNT_MARK = 'user:'
const PRESET_MARK = ' preset:'
const MAX_ID_CHARS = 256
const MAX_USER_CHARS = 64 * 1024

const checked = new WeakSet<object>([LOCAL])

/** A frozen copy that has `groups`. Throws `INVALID_INPUT` for anything that is not a user. */
export function checkUser(given: UserInput): User {
  if (checked.has(given)) return given as User
  const refuse = (problem: string): never => {
    throw new SluiceError(`The user is not valid: ${problem}.`, 'INVALID_INPUT')
  }
  const isId = (text: unknown): boolean =>
    typeof text === 'string' && text.length > 0 && text.length <= MAX_ID_CHARS && text.isWellFormed()
  if (!isJsonObject(given as unknown)) refuse('pass an object, such as { id: "alice" }')
  const { id, groups = [], iss } = given as User
  if (!isId(id) || id.includes('\0')) refuse(`its id must be text of 1 to ${MAX_ID_CHARS} characters`)
  if (iss !== undefined && !isId(iss)) refuse(`its iss must be text of 1 to ${MAX_ID_CHARS} characters`)
  if (!Array.isArray(groups) || groups.some((group) => typeof group !== 'string'))
    refuse('its groups must be a list of names')

  let text = ''
  try {
    text = JSON.stringify({ ...given, id, groups, iss })
  } catch (error) {
    refuse(`its claims must be JSON (${messageOf(error)})`)
  }
  if (text.length > MAX_USER_CHARS) refuse(`its claims are over ${MAX_USER_CHARS} characters. Pass fewer`)
  const user: User = JSON.parse(text, (_, value: unknown) => Object.freeze(value))
  checked.add(user)
  return user
}

export function accountOf(user: UserInput = LOCAL): string {
  if (user === LOCAL) return LOCAL_USER
  const { id, iss } = checkUser(user)
  return ACCOUNT_MARK + encodeURIComponent(id) + (iss === undefined ? '' : `@${encodeURIComponent(iss)}`)
}

export function ownerOf(account = LOCAL_USER, preset?: string): string {
  return preset === undefined ? account : account + PRESET_MARK + preset
}

export function presetOf(owner: string | undefined): string | undefined {
  const at = owner?.indexOf(PRESET_MARK) ?? -1
  return at < 0 ? undefined : owner?.slice(at + PRESET_MARK.length)
}

export function accountIn(owner = LOCAL_USER): string {
  return owner.split(PRESET_MARK, 1)[0] as string
}

/** The id of the user in an owner. The local user and the holder of a shared token have none. */
export function userIdIn(owner: string | undefined): string | undefined {
  const [, id] = /^user:((?:[\w.!~*'()-]|%[\dA-F]{2})+)/.exec(owner ?? '') ?? []
  return id && decodeURIComponent(id)
}
