import type { JsonValue } from '@sluice/core'
import { defineMembers, type GuestEnvironment } from '../environment.ts'
import { type Convert, toLocales, toOptions } from './arguments.ts'

/** Calls a method of the host's formatter for one choice of locales and options. */
export type Remote = (method: string, ...args: JsonValue[]) => JsonValue

/** Makes the method for one instance. */
export type Method = (remote: Remote, name: string) => (first?: unknown, second?: unknown) => unknown

export function connect(ask: GuestEnvironment['ask'], service: string, locales: unknown, options: unknown): Remote {
  const tags = toLocales(locales)
  const plainOptions = toOptions(options)
  return (method, ...args) => ask('intl.call', service, tags, plainOptions, method, ...args)
}

/** A method that converts its arguments and leaves the rest to the host. */
export function forward(...converters: Convert[]): Method {
  return (remote, name) =>
    (...args) =>
      remote(name, ...converters.map((convert, index) => convert(args[index]))) ?? undefined
}

/**
 * A constructor such as `Intl.NumberFormat`. The three oldest have a `boundMethod`, which works when detached from
 * its instance, and the same three may be called without `new`.
 */
export function defineService(
  ask: GuestEnvironment['ask'],
  service: string,
  ownMethods: Record<string, Method>,
  boundMethod?: string,
): unknown {
  const instances = new WeakMap<object, { remote: Remote; methods: Record<string, ReturnType<Method>> }>()

  function Service(this: object, locales: unknown, options: unknown): object {
    if (!new.target && !boundMethod) throw new TypeError(`Constructor Intl.${service} requires 'new'`)
    const instance = new.target ? this : Object.create(Service.prototype)
    const remote = connect(ask, service, locales, options)
    remote('check')
    instances.set(instance, { remote, methods: {} })
    return instance
  }

  for (const [name, make] of Object.entries({ ...ownMethods, resolvedOptions: forward() })) {
    function get(this: object): ReturnType<Method> {
      const instance = instances.get(this)
      if (!instance) throw new TypeError(`${name} must be called on an Intl.${service}`)
      instance.methods[name] ??= make(instance.remote, name)
      return instance.methods[name]
    }
    function value(this: object, first: unknown, second: unknown): unknown {
      return get.call(this)(first, second)
    }
    const member = name === boundMethod ? { get } : { value, writable: true }
    Object.defineProperty(Service.prototype, name, { ...member, configurable: true })
  }
  defineMembers(Service.prototype, { [Symbol.toStringTag]: `Intl.${service}` })
  return defineMembers(Service, {
    name: service,
    supportedLocalesOf: (locales: unknown, options: unknown) =>
      ask('intl.supportedLocales', service, toLocales(locales), toOptions(options)),
  })
}
