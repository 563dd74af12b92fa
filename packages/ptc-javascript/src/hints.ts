import { nearestName } from '@sluice/core/internal/engine'
import type { StepStart } from '@sluice/ptc-runtime'

export type Slip = { global: string; name: string } | { promiseKey: string } | null

const USE_TOOLS = 'A program has no modules, files, network or process: use the tools for anything outside it.'
const HOST_GLOBALS =
  /^(require|module|exports|process|fetch|fs|Deno|Bun|XMLHttpRequest|WebSocket|__dirname|__filename)$/
const LISTED_NAMES = 12

function pathTo(global: string, name: string): string {
  const accessor = (part: string): string =>
    /^[A-Za-z_$][\w$]*$/.test(part) ? `.${part}` : `[${JSON.stringify(part)}]`
  const [first = '', ...rest] = name.split('.')
  return global + (accessor(first).startsWith('.') ? [first, ...rest].map(accessor).join('') : accessor(name))
}

export function explainMiss(
  global: string,
  name: string,
  names: readonly string[],
  unavailable?: Record<string, string> | null,
): string {
  const [first = ''] = name.split('.')
  const down = Object.keys(unavailable ?? {}).find((each) => each.replaceAll('-', '_') === first.replaceAll('-', '_'))
  if (down) return `${pathTo(global, name)} cannot be called now. ${unavailable?.[down]}`

  const namespaces = new Set(names.flatMap((each) => (each.includes('.') ? each.slice(0, each.indexOf('.')) : [])))
  const nearest =
    nearestName(name, names) ??
    nearestName(first, namespaces.has(first) ? [] : namespaces) ??
    nearestName(name, namespaces)
  const problem = `${pathTo(global, name)} is not a tool.`
  if (nearest) return `${problem} Did you mean ${pathTo(global, nearest)}?`

  const prefix = namespaces.has(first) ? name.slice(0, name.lastIndexOf('.') + 1) : ''
  const siblings = names.filter((each) => each.startsWith(prefix))
  if (!siblings.length) return `${problem} There are no tools here.`
  const more = siblings.length > LISTED_NAMES ? `, and more in Object.keys(${global})` : ''
  return `${problem} These are: ${siblings.slice(0, LISTED_NAMES).join(', ')}${more}.`
}

export function explainImport(specifier: string): string {
  return `Cannot import ${JSON.stringify(specifier)}. ${USE_TOOLS}`
}

/** The error of a saved program, as its caller gets it. */
export function explainSavedError(program: string, file: string, name: string, message: string, stack: string): string {
  const line = new RegExp(`^ +at .*?\\b${RegExp.escape(file)}:(\\d+)`, 'm').exec(stack)?.[1]
  return `${program} failed${line ? ` at its line ${line}` : ''}: ${name && `${name}: `}${message}`
}

/** An engine's message, with what the program's author should do about it, where that can be told. */
export function explainError(name: string, message: string, slip: Slip, bindings: StepStart['bindings']): string {
  if (name !== 'ReferenceError' && name !== 'TypeError') return message
  const undefinedName = name === 'ReferenceError' ? /^'?([^' ]+)'? is not defined$/.exec(message)?.[1] : undefined
  const problem = undefinedName ? `${undefinedName} is not defined` : message
  const hint = (undefinedName && hintForName(undefinedName, bindings)) || hintForSlip(slip, name, bindings)
  return hint && !/ (is not a tool|cannot be called now)\./.test(message)
    ? `${problem.replace(/\.$/, '')}. ${hint}`
    : problem
}

function hintForName(identifier: string, bindings: StepStart['bindings']): string | undefined {
  for (const { global, names } of bindings) {
    const isNamespace = names.some((name) => name.startsWith(`${identifier}.`))
    const tool = names.find((name) => name === identifier) ?? names.find((name) => name.endsWith(`.${identifier}`))
    if (tool || isNamespace) return `Did you mean ${pathTo(global, isNamespace ? identifier : (tool as string))}?`
  }
  return HOST_GLOBALS.test(identifier) ? USE_TOOLS : undefined
}

function hintForSlip(slip: Slip, errorName: string, bindings: StepStart['bindings']): string | undefined {
  if (!slip) return undefined
  if ('global' in slip) {
    const binding = bindings.find(({ global }) => global === slip.global)
    return explainMiss(slip.global, slip.name, binding?.names ?? [], binding?.unavailable)
  }
  const use = slip.promiseKey ? `.${slip.promiseKey} was read from a promise` : 'A promise was iterated'
  return errorName === 'TypeError' ? `${use}: did you forget to await it?` : undefined
}
