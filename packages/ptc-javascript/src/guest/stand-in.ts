import { create, NativeProxy } from './intrinsics.ts'

const TO_PRIMITIVE = Symbol.toPrimitive

/**
 * The result of a write that a dry run only planned. Any field of it is another stand-in, and as text or JSON it
 * says where it came from. `onUse` hears of each reading, because the rest of the plan may depend on it.
 */
export function createStandIn(path: string, onUse: () => void): object {
  const describe = (): string => `<${path}>`
  const handler: ProxyHandler<object> = create(null)
  handler.get = (_, key) => {
    // Resolving a promise looks for this.
    if (key === 'then') return undefined
    onUse()
    if (key === 'toJSON' || key === 'toString' || key === TO_PRIMITIVE) return describe
    return typeof key === 'string' ? createStandIn(`${path}.${key}`, onUse) : undefined
  }
  handler.has = () => (onUse(), false)
  handler.ownKeys = () => (onUse(), [])
  return new NativeProxy(create(null), handler)
}
