import { hash } from 'node:crypto'
import { existsSync } from 'node:fs'
import { isAbsolute } from 'node:path'
import { isSecretName } from './secrets.ts'
import { builtInValue, expander, replaceVariables } from './variables.ts'

// Runs and grants store these texts to recognise a service. So they hold no secret, and a new token changes nothing.
// They are made from the entry as it is written, where a variable can still be told from its surroundings.

const HIDDEN = '[secret]'
/** `token=…` in a query or a flag, and `Authorization: …` in a header. */
const NAMED_VALUE = /([\w-]+)(=|:(?!\/\/) ?)((?:(?:Bearer|Basic|Token) )?(?:\$\{[^}]*\}|[^\s&#;/"])[^\s&#;"]*)/gi
const URL_PASSWORD = /(:\/\/[^\s:/@]*:)[^\s/]+@/g
const OPAQUE_WORD = /[\w+=-]{24,}/g
/** Shorter values, such as a port or `prod`, are not tokens. */
const MIN_TOKEN_LENGTH = 6

/** A URL. Its origin is always spelled out. */
export function urlIdentity(written: string, workspaceFolder?: string): string {
  const { origin } = new URL(expander({ workspaceFolder })(written))
  const text = textIdentity(written, workspaceFolder)
  return text.startsWith(origin) ? text : `${text} at ${origin}`
}

/** The arguments of a command. */
export function argumentIdentities(written: string[], workspaceFolder?: string): string[] {
  return written.map((argument, index) => {
    const flag = /^--?[\w-]+$/.exec(written[index - 1] ?? '')?.[0]
    const isSecret = flag && isSecretName(flag) && !argument.startsWith('-') && !isPath(argument)
    return isSecret ? HIDDEN : textIdentity(argument, workspaceFolder)
  })
}

function textIdentity(written: string, workspaceFolder = process.cwd()): string {
  const expand = expander({ workspaceFolder, missing: ({ text }) => text })
  const filled = replaceVariables(written, (variable) => {
    const value = expand(variable.text)
    if (builtInValue(variable, workspaceFolder) !== undefined || isPath(value)) return value
    const url = URL.parse(value)
    // A path on the web may hold a token. That of a database is its name.
    if (url?.host) return `${url.protocol}//${url.host}${/^https?:/.test(url.protocol) ? '' : url.pathname}`
    return value.length < MIN_TOKEN_LENGTH && !isSecretName(variable.name) ? value : `\${${variable.name}}`
  })
  if (isPath(filled)) return filled
  return filled
    .replace(URL_PASSWORD, `$1${HIDDEN}@`)
    .replace(NAMED_VALUE, (whole, name: string, sign: string) => (isSecretName(name) ? name + sign + HIDDEN : whole))
    .replace(OPAQUE_WORD, (word) => (/\d/.test(word) ? `[${hash('sha256', word).slice(0, 8)}]` : word))
}

function isPath(text: string): boolean {
  return isAbsolute(text) && existsSync(text)
}
