import { SluiceError } from '@sluice/core'
import { isJsonObject, messageOf, untilAborted } from '@sluice/core/internal'
import type { User } from '@sluice/session'
import type { z } from 'zod'
import type { UserHeaders } from './settings.ts'
import { isClaim, replaceVariables, type Variable } from './variables.ts'

// What an entry takes from its user: `${user.CLAIM}` in `env` and `headers`, or headers from a function.

/** The keys of an entry that may depend on the user. */
export interface UserSettings {
  isolation?: 'shared' | 'connection' | 'user' | undefined
  env?: Record<string, string>
  headers: Record<string, string>
  userHeaders?: UserHeaders | undefined
}

type Written = Omit<UserSettings, 'headers'> & { headers: Record<string, string> | UserHeaders }

/** For an entry's schema. Moves a function from `headers` to `userHeaders`, and reports each claim that is out of place. */
export function userSettings(
  entry: Written & Record<string, unknown>,
  context: z.RefinementCtx,
): Pick<UserSettings, 'headers' | 'isolation'> {
  const [headers, userHeaders] =
    typeof entry.headers === 'function' ? [{}, entry.headers] : [entry.headers, entry.userHeaders]
  const isolation = entry.isolation ?? (userHeaders && 'user')
  const report = (key: string, message: string): void => context.addIssue({ code: 'custom', message, path: [key] })

  if (userHeaders && isolation !== 'user') report('headers', 'a function of the user needs "isolation: user". Set that')
  for (const [key, value] of Object.entries(entry)) {
    const text = claimsIn(value)[0]?.text
    if (!text) continue
    if (key !== 'env' && key !== 'headers') report(key, `${text} can stand only in env and headers. Move it there`)
    else if (isolation !== 'user') report(key, `${text} differs from user to user. Add "isolation: user" to the entry`)
  }
  return { headers, ...(isolation && { isolation }), ...(userHeaders && { userHeaders }) }
}

function claimsIn(value: unknown): Variable[] {
  if (typeof value === 'object' && value) return Object.values(value).flatMap(claimsIn)
  const found: Variable[] = []
  if (typeof value === 'string') replaceVariables(value, (variable) => (found.push(variable), ''))
  return found.filter(isClaim)
}

/** The headers that can be sent on behalf of nobody. */
export function withoutClaims(headers: Record<string, string>): Record<string, string> {
  return Object.fromEntries(Object.entries(headers).filter(([, value]) => !claimsIn(value).length))
}

/** The text of each claim that an entry uses, by how it is written. Throws for one that would not arrive as it is. */
export function claimValues({ env = {}, headers }: UserSettings, user: User): Record<string, string> {
  const values: Record<string, string> = {}
  const take = (written: string, place: string, fits: (text: string) => boolean): void => {
    for (const variable of claimsIn(written)) {
      const text = (values[variable.text] = claimText(user, variable))
      if (!fits(text)) throw refusal(`the user's claim ${variable.name} has a character that ${place} cannot hold.`)
    }
  }
  for (const [name, written] of Object.entries(env))
    take(written, `the variable ${name}`, (text) => text.isWellFormed() && !text.includes('\0'))
  // Space around a header's value is dropped, which would make " ada" pass for "ada".
  for (const [name, written] of Object.entries(headers)) {
    const splits = (text: string): boolean => name.toLowerCase() === 'cookie' && text.includes(';')
    take(written, `the header ${name}`, (text) => isHeader('x', text) && text === text.trim() && !splits(text))
  }
  return values
}

function claimText(user: User, { name, fallback }: Variable): string {
  const path = name.slice('user.'.length)
  const field = (value: unknown, key: string): unknown =>
    isJsonObject(value) && Object.hasOwn(value, key) ? value[key] : undefined
  // The name of a claim may itself hold dots, as a URL does.
  const value = field(user, path) ?? path.split('.').reduce(field, user) ?? ''
  if (typeof value === 'object') throw refusal(`it needs ${name} as text, and the user's claim is a list or an object.`)
  if (value !== '') return String(value)
  if (fallback !== undefined) return fallback
  throw refusal(`it needs the claim ${name}, which this user lacks. Add it to the user, or to their token.`)
}

/** Calls an entry's function. No message quotes a value that it gave. */
export async function headersFrom(
  userHeaders: UserHeaders,
  user: User,
  timeoutMs: number,
): Promise<Record<string, string>> {
  const given: unknown = await untilAborted(Promise.try(userHeaders, user), AbortSignal.timeout(timeoutMs)).catch(
    (error: unknown) => {
      throw refusal(`its headers function failed: ${messageOf(error)}`)
    },
  )
  const headers = given instanceof Headers ? Object.fromEntries(given) : given
  if (!isJsonObject(headers)) throw refusal('its headers function must return an object, from names to text.')
  for (const [name, value] of Object.entries(headers)) {
    if (typeof value !== 'string') throw refusal(`its headers function gave no text for ${name}.`)
    if (!isHeader(name, value)) throw refusal(`its headers function gave ${name} a character that no header can hold.`)
  }
  return { ...headers } as Record<string, string>
}

/** `Headers` would refuse the same, with a message that quotes the value. */
export function isHeader(name: string, value: string): boolean {
  return /^[\w!#$%&'*+.^`|~-]+$/.test(name) && /^[\t -~\u0080-\u00ff]*$/.test(value)
}

function refusal(problem: string): SluiceError {
  return new SluiceError(problem, 'CALL_REFUSED')
}
