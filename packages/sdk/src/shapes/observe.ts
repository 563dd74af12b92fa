import { isDataKey } from './data-keys.ts'
import { MAX_FIELDS, mergeAll, objectOf, recordOf, type Shape, type TypeName } from './shape.ts'
import { textKindOf } from './text-kind.ts'

/** Containers below this depth, or met after this many values, are noted without being opened. */
const MAX_DEPTH = 8
const MAX_VALUES = 600
/** How many entries of an array or a record are looked at. */
const SAMPLE_SIZE = 8
const SAMPLE_POINTS = Array.from({ length: SAMPLE_SIZE }, (_, index) => index / (SAMPLE_SIZE - 1))

type Fields = Record<string, unknown>

interface Budget {
  values: number
}

export function shapeOf(value: unknown): Shape {
  if (typeof value === 'string') return { type: ['string'], ...(value && { text: [textKindOf(value)] }) }
  return describe(value, 0, { values: MAX_VALUES })
}

/** Whether `shapeOf(value)` would add nothing to `shape`. This runs on every call, so it builds no shapes. */
export function isCovered(shape: Shape, value: unknown): boolean {
  if (typeof value === 'string' && value) return shape.text?.includes(textKindOf(value)) === true
  return covers(shape, value, 0, { values: MAX_VALUES })
}

function describe(value: unknown, depth: number, budget: Budget): Shape {
  const type = typeNameOf(value)
  if (!opens(type, depth, budget)) return { type: [type] }
  const describePart = (part: unknown): Shape => describe(part, depth + 1, budget)
  if (Array.isArray(value)) {
    const items = mergeAll(sample(value).map(describePart))
    return { type: [type], ...(items && { items }) }
  }
  return { type: [type], ...describeObject(value as Fields, describePart) }
}

function describeObject(object: Fields, describePart: (part: unknown) => Shape): Omit<Shape, 'type'> {
  const describeSample = (keys: string[]): Shape[] => sample(keys).map((key) => describePart(object[key]))
  const keys = Object.keys(object)
  if (keys.length > MAX_FIELDS) return { ...recordOf(describeSample(keys)), wide: true }
  const { data = [], names = [] } = Object.groupBy(keys, (key) => (isDataKey(key) ? 'data' : 'names'))
  // Among paths, `LICENSE` is a path too.
  if (data.length > 0 && data.length >= names.length) return recordOf(describeSample(keys))
  const fields = new Map(names.map((key) => [key, describePart(object[key])]))
  return objectOf(fields, names, mergeAll(describeSample(data)))
}

function covers(shape: Shape | undefined, value: unknown, depth: number, budget: Budget): boolean {
  const type = typeNameOf(value)
  if (!shape?.type.includes(type)) return false
  if (!opens(type, depth, budget)) return true
  if (Array.isArray(value)) return sample(value).every((item) => covers(shape.items, item, depth + 1, budget))
  return shape.wide ?? coversObject(shape, value as Fields, depth + 1, budget)
}

function coversObject(shape: Shape, object: Fields, depth: number, budget: Budget): boolean {
  const { properties, required, additionalProperties } = shape
  const keys = Object.keys(object)
  if (keys.length > MAX_FIELDS) return false
  if (!properties) return sample(keys).every((key) => covers(additionalProperties, object[key], depth, budget))
  const data: string[] = []
  for (const key of keys) {
    if (!Object.hasOwn(properties, key)) data.push(key)
    else if (!covers(properties[key], object[key], depth, budget)) return false
  }
  return (
    (!required || required.every((key) => Object.hasOwn(object, key))) &&
    data.every(isDataKey) &&
    sample(data).every((key) => covers(additionalProperties, object[key], depth, budget))
  )
}

/** Counts a value, and says whether to look inside it. */
function opens(type: TypeName, depth: number, budget: Budget): boolean {
  return budget.values-- > 0 && depth < MAX_DEPTH && (type === 'object' || type === 'array')
}

/** Evenly spread, from the first to the last. */
function sample<T>(items: readonly T[]): readonly T[] {
  if (items.length <= SAMPLE_SIZE) return items
  return SAMPLE_POINTS.map((point) => items[Math.round(point * (items.length - 1))] as T)
}

function typeNameOf(value: unknown): TypeName {
  if (typeof value === 'string') return 'string'
  if (typeof value === 'number') return 'number'
  if (typeof value === 'boolean') return 'boolean'
  if (typeof value !== 'object' || value === null) return 'null'
  return Array.isArray(value) ? 'array' : 'object'
}
