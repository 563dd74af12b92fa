import type { StepStart } from '@sluice/ptc-runtime'
import { type CallErrorClass, type Calls, callHead, createErrorClass } from './calls.ts'
import { define, global, NativeError, NativeTypeError, table } from './intrinsics.ts'
import { createNamespace, Names } from './namespace.ts'

export interface BindingsHost {
  /** The calls of the run under way. A `repl` guest's functions outlive the run that made them. */
  calls(): Calls
  explainMiss(global: string, name: string, names: string[]): string
  noteMiss(global: string, name: string): void
}

const errorClasses = table<CallErrorClass>()

/**
 * Defines each binding's global and error class.
 * Returns the function that swaps such a global for its twin, on which a wrong name throws instead of giving
 * `undefined`. Prepared source uses the twin wherever the name is called, so feature tests still work elsewhere.
 */
export function installBindings(bindings: StepStart['bindings'], host: BindingsHost): (value: unknown) => unknown {
  const twins: { lenient: object; strict(): object }[] = []
  for (let index = 0; index < bindings.length; index++) {
    const binding = bindings[index] as StepStart['bindings'][number]
    const ErrorClass = (errorClasses[binding.errorClass] ??= createErrorClass(binding.errorClass))
    const names = new Names(binding.names, binding.unlisted)

    const bind = (name: string): ((args: unknown) => Promise<unknown>) => {
      const head = callHead(index, name)
      return (args) => host.calls().start(head, name, ErrorClass, args, new NativeError())
    }
    const note = (name: string): undefined => void host.noteMiss(binding.global, name)
    const refuse = (name: string): never => {
      throw new NativeTypeError(host.explainMiss(binding.global, name, binding.names))
    }

    const lenient = createNamespace({ names, bind, miss: note })
    let strict: object | undefined
    twins[index] = { lenient, strict: () => (strict ??= createNamespace({ names, bind, miss: refuse })) }
    define(global, binding.global, lenient)
    define(global, binding.errorClass, ErrorClass)
  }
  return (value) => {
    for (let i = 0; i < twins.length; i++) if (twins[i]?.lenient === value) return twins[i]?.strict()
    return value
  }
}
