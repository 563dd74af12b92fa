import { create, getProperty, indexOf, NativeProxy, slice, startsWith, table } from './intrinsics.ts'

/** The names of one binding. They are indexed on first use, so a run that calls nothing pays nothing for them. */
export class Names {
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

export interface NamespaceOptions {
  names: Names
  bind(name: string): (args: unknown) => Promise<unknown>
  /** Gives the value of a name that does not exist, or throws. */
  miss(name: string): undefined
}

/** The `tools` object. An exact name is a function, and each dotted prefix is an object of the names under it. */
export function createNamespace(options: NamespaceOptions, prefix = '', own?: object): object {
  const { names, bind, miss } = options
  const members = table<object>()

  const member = (key: string): object | undefined => {
    const name = prefix + key
    const tool = names.has(name) ? bind(name) : undefined
    return names.has(`${name}.`) ? createNamespace(options, `${name}.`, tool) : tool
  }
  const lookUp = (key: string | symbol): object | undefined =>
    typeof key === 'string' ? (members[key] ??= member(key)) : undefined

  const handler: ProxyHandler<object> = create(null)
  handler.get = (target, key) => {
    if (typeof key === 'symbol') return getProperty(target, key)
    return members[key] ?? lookUp(key) ?? (key in target ? getProperty(target, key) : miss(prefix + key))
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
