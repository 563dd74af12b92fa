import { isArray, list, NativeTypeError } from './intrinsics.ts'

const { getPrototypeOf, keys, prototype: OBJECT_PROTOTYPE } = Object

const MAX_DEPTH = 10_000
/** `stringify` takes time that grows with the square of the depth, so from here on the depth is measured first. */
const LOOK_AHEAD_DEPTH = 500

/** For one call of `stringify`, whose replacer passes each value through the returned function, with its `this`. */
export function limitDepth(): (data: unknown, holder: unknown) => unknown {
  const ancestors = list<unknown>()
  let depth = 0
  return (data, holder) => {
    if (typeof data !== 'object' || data === null) return data
    while (depth && ancestors[depth - 1] !== holder) depth--
    ancestors[depth++] = data
    if (depth > MAX_DEPTH || (depth === LOOK_AHEAD_DEPTH && nestsPastLimit(data, depth))) {
      throw new NativeTypeError('it is nested more than 10,000 deep. Flatten it.')
    }
    return data
  }
}

/** Follows plain data only, and in linear time. */
function nestsPastLimit(root: object, rootDepth: number): boolean {
  const pending = list<{ value: object; depth: number }>()
  pending[0] = { value: root, depth: rootDepth }
  for (let size = 1; size; ) {
    const { value, depth } = pending[--size] as { value: Record<string, object>; depth: number }
    if (depth > MAX_DEPTH) return true
    const names = keys(value)
    for (let i = 0; i < names.length; i++) {
      const child = value[names[i] as string] as object
      if (isPlain(child)) pending[size++] = { value: child, depth: depth + 1 }
    }
  }
  return false
}

export function isPlain(value: unknown): boolean {
  return typeof value === 'object' && value !== null && (isArray(value) || getPrototypeOf(value) === OBJECT_PROTOTYPE)
}
