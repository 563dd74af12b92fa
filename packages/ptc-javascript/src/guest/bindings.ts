import type { StepStart } from '@sluice/ptc-runtime'
import type { ProgramSupport } from '../source/support.ts'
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
 * Returns the function that prepared source calls wherever such a global is called outright. It gives a twin for
 * that one place, on which a wrong name throws instead of giving `undefined`, and which knows its line already.
 */
export function installBindings(bindings: StepStart['bindings'], host: BindingsHost): ProgramSupport['callee'] {
  const installed: { namespace: object; twinAt(site: Error): object }[] = []
  for (let index = 0; index < bindings.length; index++) {
    const binding = bindings[index] as StepStart['bindings'][number]
    const ErrorClass = (errorClasses[binding.errorClass] ??= createErrorClass(binding.errorClass))
    const names = new Names(binding.names, binding.unlisted)

    const bind = (name: string, site?: Error): ((args: unknown) => Promise<unknown>) => {
      const head = callHead(index, name)
      return (args) => host.calls().start(head, name, ErrorClass, args, site ?? new NativeError())
    }
    const note = (name: string): undefined => void host.noteMiss(binding.global, name)
    const refuse = (name: string): never => {
      throw new NativeTypeError(host.explainMiss(binding.global, name, binding.names))
    }

    const namespace = createNamespace({ names, bind, miss: note })
    const twinAt = (site: Error): object => createNamespace({ names, bind: (name) => bind(name, site), miss: refuse })
    installed[index] = { namespace, twinAt }
    define(global, binding.global, namespace)
    define(global, binding.errorClass, ErrorClass)
  }

  const twins = table<object>()
  return (value, site) => {
    for (let i = 0; i < installed.length; i++) {
      if (installed[i]?.namespace === value) return (twins[site] ??= installed[i]?.twinAt(new NativeError()))
    }
    return value
  }
}
