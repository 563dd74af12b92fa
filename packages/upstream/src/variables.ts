import { homedir } from 'node:os'
import { basename, sep } from 'node:path'
import { SluiceError } from '@sluice/core'
import { SECRET_KEY_VARIABLE } from '@sluice/core/internal'
import type { Redactor } from './secrets.ts'

/** Other uses of `${…}`, such as a shell's `${1}` or `${file%.txt}`, are left alone. */
const VARIABLE = /\$\{(?:(env|input|command|config):(?!-))?(user\.[^{}]+?|[A-Za-z_][\w.-]*|\/)(?::-([^}]*))?\}/g

/** One `${source:name:-fallback}` in a config value. */
export interface Variable {
  /** As it is written. */
  text: string
  source: string | undefined
  name: string
  fallback: string | undefined
}

export type Expand = (text: string) => string

interface ExpandOptions {
  /** What `${workspaceFolder}` stands for. Defaults to the current folder. */
  workspaceFolder?: string
  /** Defaults to this process's variables. */
  env?: NodeJS.Dict<string>
  /** Is told each value that came from `env`. */
  redactor?: Redactor
  /** The text of each `${user.CLAIM}`, by how it is written. Without these, a claim stays as it is written. */
  claims?: Record<string, string> | undefined
  /** Gives the text for a variable that has no value. By default, such a variable throws a SluiceError that names it. */
  missing?(variable: Variable): string
}

/** Replaces each variable once: a value that looks like a variable stays as it is. */
export function replaceVariables(text: string, valueOf: (variable: Variable) => string): string {
  return text.replace(VARIABLE, (whole, source, name, fallback) => valueOf({ text: whole, source, name, fallback }))
}

/** Returns the function that fills in built-in and environment variables. */
export function expander(options: ExpandOptions = {}): Expand {
  const { workspaceFolder = process.cwd(), env = process.env, redactor, claims, missing = refuse } = options
  const valueOf = (variable: Variable): string => {
    const { source = 'env', name, fallback } = variable
    if (isClaim(variable)) return claims?.[variable.text] ?? variable.text
    if (source !== 'env' || name.toUpperCase() === SECRET_KEY_VARIABLE) return missing(variable)
    const builtIn = builtInValue(variable, workspaceFolder)
    if (builtIn !== undefined) return builtIn
    const value = Object.hasOwn(env, name) ? env[name] : undefined
    if (value) redactor?.add(name, value)
    return value || (fallback ?? value ?? missing(variable))
  }
  return (text) => replaceVariables(text, valueOf)
}

export function isClaim({ source, name }: Variable): boolean {
  return !source && name.startsWith('user.')
}

/** The value of a variable that editors define, such as `${userHome}`. */
export function builtInValue({ source, name }: Variable, workspaceFolder: string): string | undefined {
  if (source) return undefined
  if (name === 'workspaceFolder') return workspaceFolder
  if (name === 'workspaceFolderBasename') return basename(workspaceFolder)
  if (name === 'userHome') return homedir()
  if (name === 'dollar') return '$'
  return name === 'pathSeparator' || name === '/' ? sep : undefined
}

export function expandValues(map: Record<string, string>, expand: Expand): Record<string, string> {
  return Object.fromEntries(Object.entries(map).map(([name, value]) => [name, expand(value)]))
}

/** Replaces the `~` that a path starts with. */
export function expandHome(path: string): string {
  return path.replace(/^~(?=$|[/\\])/, homedir)
}

/** An entry that cannot be used as it is written. The message follows the words `NAME is disabled:`. */
export function unresolved(problem: string): SluiceError {
  return new SluiceError(problem, 'UNRESOLVED_CONFIG')
}

function refuse({ text, source = 'env', name }: Variable): never {
  if (name.toUpperCase() === SECRET_KEY_VARIABLE) throw unresolved(`${name} is Sluice's own. Use another variable.`)
  if (source === 'env') throw unresolved(`the environment variable ${name} is not set.`)
  throw unresolved(`only an editor can fill in ${text}. Use an environment variable, as \${NAME}, in its place.`)
}
