import type { StepStart } from '@sluice/ptc-runtime'
import type { ProgramSupport } from '../source/instrument.ts'
import { type CallErrorClass, type Calls, calleeOf, createErrorClass } from './calls.ts'
import {
  create,
  define,
  getProperty,
  global,
  indexOf,
  NativeError,
  NativeProxy,
  NativeTypeError,
  slice,
  startsWith,
  table,
} from './intrinsics.ts'
import { SavedPrograms, type SavedProgramsHost, type ToolsView } from './saved-programs.ts'

interface BindingsHost extends SavedProgramsHost {
  /** The calls of the run under way. A `repl` guest's functions outlive the run that made them. */
  calls(): Calls
  explainMiss(global: string, name: string, names: string[], unavailable?: Record<string, string>): string
  noteMiss(global: string, name: string): void
}

const errorClasses = table<CallErrorClass>()

/**
 * Defines each binding's global and error class.
 * Returns the function that prepared source calls wherever such a global is called outright. It gives a twin for
 * that one place, on which a wrong name throws instead of giving `undefined`, and which knows its line already.
 */
export function installBindings(bindings: StepStart['bindings'], host: BindingsHost): ProgramSupport['callee'] {
  const views: ToolsView[] = []
  for (let index = 0; index < bindings.length; index++) {
    const binding = bindings[index] as StepStart['bindings'][number]
    const ErrorClass = (errorClasses[binding.errorClass] ??= createErrorClass(binding.errorClass))
    const view = (views[index] = createView(binding, index, ErrorClass, host))
    define(global, binding.global, view.namespace)
    define(global, binding.errorClass, ErrorClass)
  }
  return (value, site) => {
    for (let i = 0; i < views.length; i++) {
      const view = views[i] as ToolsView
      if (view.namespace === value) return view.callee(value, site)
    }
    return value
  }
}

/** A saved program gets a view of its own at each depth, which is how a call knows how deep it is. */
function createView(
  binding: StepStart['bindings'][number],
  index: number,
  ErrorClass: CallErrorClass,
  host: BindingsHost,
): ToolsView {
  const names = new Names(binding.names, binding.unlisted)
  const programNames = binding.programs && new Names(binding.programs, [])
  const programs = programNames && new SavedPrograms(host, ErrorClass)
  const inner = table<ToolsView>()
  const note = (name: string): undefined => void host.noteMiss(binding.global, name)
  const refuse = (name: string): never => {
    throw new NativeTypeError(host.explainMiss(binding.global, name, binding.names, binding.unavailable))
  }

  function bind(name: string, depth: number, knownSite?: Error): (args: unknown) => Promise<unknown> {
    const callee = calleeOf(index, name, ErrorClass)
    if (!programs || !programNames.has(name))
      return (args) => host.calls().start(callee, args, knownSite ?? new NativeError())
    const view = (): ToolsView => (inner[`${depth} ${name}`] ??= viewAt(depth + 1))
    return (args) => {
      const site = knownSite ?? new NativeError()
      const admit = (): Promise<unknown> => host.calls().start(callee, args, site)
      return programs.call({ name, args, depth: depth + 1, site, admit, view })
    }
  }

  function viewAt(depth: number): ToolsView {
    const namespace = createNamespace({ names, bind: (name) => bind(name, depth), miss: note, waitsForMember: false })
    const twins = table<object>()
    const twinAt = (site: Error): object =>
      createNamespace({ names, bind: (name) => bind(name, depth, site), miss: refuse, waitsForMember: true })
    return {
      namespace,
      callee: (value, site) => (value === namespace ? (twins[site] ??= twinAt(new NativeError())) : value),
    }
  }

  return viewAt(0)
}

/** The names of one binding. They are indexed on first use, so a run that calls nothing pays nothing for them. */
class Names {
  /** What `Object.keys` lists. */
  readonly listed: string[]
  readonly #unlisted: string[]
  #index: Record<string, true | undefined> | undefined

  constructor(listed: string[], unlisted: string[]) {
    this.listed = listed
    this.#unlisted = unlisted
  }

  /** Whether there is such a name or, if it ends in a dot, any name under it. */
  has(name: string): boolean {
    if (this.#index) return this.#index[name] === true
    const index = table<true>()
    const { listed } = this
    for (let i = 0; i < listed.length + this.#unlisted.length; i++) {
      const each = (i < listed.length ? listed[i] : this.#unlisted[i - listed.length]) as string
      index[each] = true
      for (let dot = indexOf(each, '.'); dot >= 0; dot = indexOf(each, '.', dot + 1))
        index[slice(each, 0, dot + 1)] = true
    }
    this.#index = index
    return this.has(name)
  }
}

interface NamespaceOptions {
  names: Names
  bind(name: string): (args: unknown) => Promise<unknown>
  /** Gives the value of a name that does not exist, or throws. */
  miss(name: string): undefined
  /** A wrong first part is reported together with what follows it, as that is often the name of a real tool. */
  waitsForMember: boolean
}

/** The `tools` object. An exact name is a function, and each dotted prefix is an object of the names under it. */
function createNamespace(options: NamespaceOptions, prefix = '', own?: object): object {
  const { names, bind, miss } = options
  const members = table<object>()

  const member = (key: string): object | undefined => {
    const name = prefix + key
    const tool = names.has(name) ? bind(name) : undefined
    return names.has(`${name}.`) ? createNamespace(options, `${name}.`, tool) : tool
  }
  const lookUp = (key: string | symbol): object | undefined =>
    typeof key === 'string' ? (members[key] ??= member(key)) : undefined

  const absent = (key: string): object | undefined =>
    options.waitsForMember && !prefix ? missLater(key, miss) : miss(prefix + key)

  const handler: ProxyHandler<object> = create(null)
  handler.get = (target, key) => {
    if (typeof key === 'symbol') return getProperty(target, key)
    return members[key] ?? lookUp(key) ?? (key in target ? getProperty(target, key) : absent(key))
  }
  handler.has = (target, key) => lookUp(key) !== undefined || key in target
  handler.ownKeys = () => {
    const keys: string[] = []
    for (let i = 0; i < names.listed.length; i++) {
      const name = names.listed[i] as string
      if (startsWith(name, prefix)) keys[keys.length] = slice(name, prefix.length)
    }
    return keys
  }
  handler.getOwnPropertyDescriptor = (_, key) => {
    const value = lookUp(key)
    return value && { value, enumerable: true, configurable: true, writable: false }
  }
  handler.set = () => false
  return new NativeProxy(own ?? create(null), handler)
}

function missLater(name: string, miss: NamespaceOptions['miss']): object {
  const handler: ProxyHandler<object> = create(null)
  handler.get = (_, key) => miss(typeof key === 'string' ? `${name}.${key}` : name)
  return new NativeProxy(() => miss(name), handler)
}
