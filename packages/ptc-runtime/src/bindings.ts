import { exceedsBytes, messageOf, stringifyJson } from '@sluice/core/internal'
import type { RunLimits } from './config.ts'
import { failures } from './failures.ts'
import type { GuestCall, StepStart } from './protocol.ts'
import type { Binding, BindingCall } from './run-request.ts'

/** A binding as its guest is told of it. */
export function describeBinding({ global, errorClass, functions }: Binding): StepStart['bindings'][number] {
  const names = Object.keys(functions)
  const all = Object.getOwnPropertyNames(functions)
  const isUnlisted = (name: string): boolean => !Object.prototype.propertyIsEnumerable.call(functions, name)
  return { global, errorClass, names, unlisted: all.length > names.length ? all.filter(isUnlisted) : [] }
}

/** Makes a guest's call, and gives its `Settlement` as JSON text. It never rejects. */
export async function invoke(
  functions: Binding['functions'],
  [id, , name, args]: GuestCall,
  { isReplayed, holdDeadline, limits }: Pick<BindingCall, 'isReplayed' | 'holdDeadline'> & { limits: RunLimits },
): Promise<string> {
  let json: string | undefined
  let planned: string | undefined
  try {
    const call = Object.hasOwn(functions, name) ? functions[name] : undefined
    // A `repl` guest can still hold a function from an earlier run.
    if (!call) throw new Error(`${name} is no longer available.`)
    const reuseJson = (text: string): void => void (json = text)
    const markPlanned: BindingCall['markPlanned'] = ({ placeholder } = {}) => {
      planned = JSON.stringify(placeholder === undefined ? [id, 'planned', null] : [id, 'planned', null, placeholder])
    }
    const value = await call(args, { isReplayed, holdDeadline, reuseJson, markPlanned })
    if (planned) return planned
    json ??= stringifyJson(value)
    if (!exceedsBytes(json, limits.valueBytes)) return `[${id},true,${json}]`
    throw new Error(`${name} ran, but its result cannot be used. ${failures.valueSize(limits).message}`)
  } catch (error) {
    return `[${id},false,${JSON.stringify(messageOf(error))}${encodeDetails(error, limits)}]`
  }
}

/** An error's `FailureDetails` as JSON text after a comma, or nothing if it has none. */
function encodeDetails(error: unknown, { valueBytes }: RunLimits): string {
  const { code, data, status } = Object(error) as Record<string, unknown>
  const fields: string[] = []
  if (typeof code === 'string' || Number.isFinite(code)) fields.push(`"code":${JSON.stringify(code)}`)
  if (Number.isFinite(status)) fields.push(`"status":${status}`)
  try {
    const json = data === undefined ? undefined : stringifyJson(data)
    if (json && !exceedsBytes(json, valueBytes)) fields.push(`"data":${json}`)
  } catch {
    // Data that JSON cannot hold is left out, so that the failure itself still reaches the program.
  }
  return fields.length ? `,{${fields.join(',')}}` : ''
}
