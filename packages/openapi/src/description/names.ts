const words = (list: string): Set<string> => new Set(list.split(/\s+/))

/** A name with one of these is about reading what its other words name: `get_guild_ban`, `preview_prune_guild`. */
const READS = words('get fetch retrieve describe read show find lookup preview count is has can')
/** These say the same, unless they are what is written: `search_delete`. */
const READS_OR_THINGS = words('list search query check view info status history stats details compare download resolve')
const WRITES = words(`abort accept acknowledge activate add append apply approve assign attach cancel clear confirm
  create deactivate decline decrement delete deregister destroy detach disable disconnect dismiss edit enable erase
  execute flush increment insert invalidate kick kill leave logoff logout mark modify mute pause publish purge put
  reboot regenerate register reject remove rename renew reopen replace resend reset restart restore resume revoke
  rotate save send set shutdown signout signup stop submit subscribe suspend terminate toggle truncate unarchive
  unassign unban unblock unfollow uninstall unlink unlock unmute unpin unpublish unregister unset unsubscribe
  update upsert wipe write`)
/** These also name things, so they count only in a name that has no word for reading. */
const WRITES_OR_THINGS = words(`archive ban block charge close complete completed connect copy deploy drop exchange
  failed follow generate grant import install invite join launch lock login merge move open pay pin post prune push
  refresh refund request retry run share signin start sync transfer trigger upgrade upload vote`)
const CONJUNCTIONS = words('and or then')
/** A GET that trades a code for a token uses the code up. */
const PHRASES = /\b(log|sign) (in|out|off|up)\b|\bo ?auth (v? ?\d+ )?(access|token)$/

function wordsOf(name: string): string[] {
  const found = name.match(/[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+/g) ?? []
  return found.map((word) => word.toLowerCase())
}

/** Whether a GET says of itself that it changes something. If the words can be read both ways, it does. */
export function saysItWrites(operationId: string, path: string): boolean {
  const name = wordsOf(operationId || path.replace(/\{[^}]*\}/g, ''))
  // Generators put `get` before any path, as in `getLogout`.
  const lastSegment = wordsOf(/[^/{}]*(?=\/?$)/.exec(path)?.[0] ?? '').join('')
  const isSecondVerb = (word: string, index: number): boolean =>
    WRITES.has(word) && CONJUNCTIONS.has(name[index - 1] ?? '')
  if (WRITES.has(lastSegment) || name.some(isSecondVerb)) return true

  const write = name.findIndex((word) => WRITES.has(word))
  const read = name.findIndex((word) => READS.has(word) || READS_OR_THINGS.has(word))
  if (read < 0) return write >= 0 || name.some((word) => WRITES_OR_THINGS.has(word)) || PHRASES.test(name.join(' '))
  if (write >= 0 && write < read) return true
  if (name.some((word) => READS.has(word))) return false
  // `search_delete` and `refreshStatus`, but not `merge_request_list`.
  return WRITES.has(name.at(-1) ?? '') || (WRITES_OR_THINGS.has(name[0] ?? '') && !name.includes('list'))
}

/** For an operation without an id: `get_pets_by_id`. */
export function derivedId(method: string, path: string): string {
  const text = `${method} ${path.replace(/\{([^}]*)\}/g, ' by $1 ')}`
  return (text.match(/[\p{L}\p{N}]+/gu) as string[]).join('_').slice(0, 200)
}

/** Gives each entry a name of its own. One that is written in the description goes to the first that has it. */
export function distinctIds(entries: readonly { written: string; derived: string }[]): string[] {
  const reserved = new Set(entries.map(({ written }) => written))
  const given = new Set<string>()
  const counts = new Map<string, number>()
  return entries.map(({ written, derived }) => {
    const base = written || derived
    let id = base
    while (given.has(id) || (id !== written && reserved.has(id))) {
      counts.set(base, (counts.get(base) ?? 1) + 1)
      id = `${base}_${counts.get(base)}`
    }
    given.add(id)
    return id
  })
}
