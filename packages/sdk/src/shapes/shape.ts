import { z } from 'zod'
import { isNumberedSeries } from './data-keys.ts'

const TYPE_NAMES = ['object', 'array', 'string', 'number', 'boolean', 'null'] as const
export type TypeName = (typeof TYPE_NAMES)[number]

/** The keys and types of some values, as a JSON Schema. Never changed once built. */
export type Shape = {
  type: TypeName[]
  items?: Shape
  /** Absent from a record, whose keys are all data. */
  properties?: Record<string, Shape>
  required?: string[]
  /** The values under keys that are data. */
  additionalProperties?: Shape
  /** A record that had so many keys that listing them again would slow the call. */
  wide?: true
  /** For a whole result that is text: the formats that it has had. */
  text?: string[]
}

export const Shape: z.ZodType<Shape> = z.lazy(() =>
  z.object({
    type: z.array(z.enum(TYPE_NAMES)),
    items: Shape.optional(),
    properties: z.record(z.string(), Shape).optional(),
    required: z.array(z.string()).optional(),
    additionalProperties: Shape.optional(),
    wide: z.literal(true).optional(),
    text: z.array(z.string()).optional(),
  }),
)

/** An object with more keys is a record. A GitHub repository has about 100. */
export const MAX_FIELDS = 128
/** So is one with this many keys whose values are all alike, or this many if those are objects. */
const ALIKE_VALUES = 32
const ALIKE_OBJECTS = 5

type ObjectPart = Pick<Shape, 'properties' | 'required' | 'additionalProperties' | 'wide'>

/** The shape of the values of both: types form a union, and keys that one lacks become optional. */
export function mergeShapes(a: Shape, b: Shape): Shape {
  const items = mergeAll([a.items, b.items])
  const text = (a.text || b.text) && [...new Set([a.text ?? [], b.text ?? []].flat())].sort()
  return {
    type: TYPE_NAMES.filter((name) => a.type.includes(name) || b.type.includes(name)),
    ...(items && { items }),
    ...(text && { text }),
    ...mergeObjects([a, b].filter((shape) => shape.properties || shape.additionalProperties)),
  }
}

export function mergeAll(shapes: readonly (Shape | undefined)[]): Shape | undefined {
  const present = shapes.filter((shape) => shape !== undefined)
  return present.length > 0 ? present.reduce(mergeShapes) : undefined
}

function mergeObjects(objects: readonly Shape[]): ObjectPart {
  if (objects.length === 0) return {}
  const fields = new Map<string, Shape>()
  for (const [key, shape] of objects.flatMap(({ properties = {} }) => Object.entries(properties))) {
    const known = fields.get(key)
    fields.set(key, known ? mergeShapes(known, shape) : shape)
  }
  const rest = mergeAll(objects.map((object) => object.additionalProperties))
  if (objects.some((object) => !object.properties)) {
    return { ...recordOf([rest, ...fields.values()]), ...(objects.some((object) => object.wide) && { wide: true }) }
  }
  const required = [...fields.keys()].filter((key) => objects.every((object) => object.required?.includes(key)))
  return objectOf(fields, required, rest)
}

/** An object with these fields, or a record if together they look like entries of a collection. */
export function objectOf(fields: ReadonlyMap<string, Shape>, required: string[], rest: Shape | undefined): ObjectPart {
  const shapes = [...fields.values()]
  if (fields.size > MAX_FIELDS || areAlike(shapes) || isNumberedSeries([...fields.keys()]))
    return recordOf([rest, ...shapes])
  return { properties: Object.fromEntries(fields), required, ...(rest && { additionalProperties: rest }) }
}

export function recordOf(values: readonly (Shape | undefined)[]): ObjectPart {
  const additionalProperties = mergeAll(values)
  return additionalProperties ? { additionalProperties } : {}
}

function areAlike(shapes: readonly Shape[]): boolean {
  if (shapes.length < (shapes[0]?.required?.length ? ALIKE_OBJECTS : ALIKE_VALUES)) return false
  return new Set(shapes.map(({ type, properties = {} }) => `${type} ${Object.keys(properties)}`)).size === 1
}

export function sizeOf(shape: Shape | undefined): number {
  if (!shape) return 0
  const parts = [shape.items, shape.additionalProperties, ...Object.values(shape.properties ?? {})]
  return parts.reduce((sum, part) => sum + sizeOf(part), 1)
}

/** The same shape, with the objects below its first `levels` left unopened. */
export function limitLevels(shape: Shape, levels: number): Shape {
  const { type, text, items, properties, required, additionalProperties: rest } = shape
  const outer = { type, ...(text && { text }), ...(items && { items: limitLevels(items, levels) }) }
  if (levels <= 0) return outer
  const fields = Object.entries(properties ?? {}).map(([key, field]) => [key, limitLevels(field, levels - 1)])
  return {
    ...outer,
    ...(properties && { properties: Object.fromEntries(fields), required }),
    ...(rest && { additionalProperties: limitLevels(rest, levels - 1) }),
  }
}
