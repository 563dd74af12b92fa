import type { JsonSchema } from '@sluice/core'
import type { Shape } from '../shapes/shape.ts'
import { describeText } from '../shapes/text-kind.ts'
import { readSchema } from './read-schema.ts'
import { ANY_OBJECT, createType, membersOf, partsOf, type Type, union, withNote } from './type.ts'

/** Whether results can tell more than their declared schema does: it is text, or some part of it could be anything. */
export function leavesRoom(declared: JsonSchema): boolean {
  const { root } = readSchema(declared, 'Result')
  const types = [root]
  for (const type of types) {
    if (saysNothing(type)) return true
    // An object with fields has said what it is, even if it allows others.
    const parts = type.kind === 'object' && type.fields.length ? type.fields.map((field) => field.type) : partsOf(type)
    for (const part of parts) if (part) types.push(part)
  }
  return root.kind === 'string'
}

function saysNothing({ kind, digest }: Type): boolean {
  return kind === 'any' || kind === 'unknown' || digest === ANY_OBJECT.digest
}

/** A declared type, with what was observed in the places where it says nothing. Those are marked. */
export function withObserved(type: Type, shape: Shape | undefined): Type {
  if (!shape) return type
  const note = shape.text ? `${describeText(shape.text)}, observed` : 'observed'
  if (type.kind === 'string') return shape.text ? withNote(type, note) : type
  if (!saysNothing(type)) return withNote(withObservedParts(type, shape), type.note)

  const isObject = type.kind === 'object'
  const { root } = readSchema(isObject ? { ...shape, type: 'object' } : shape, 'Result')
  return root.digest === type.digest ? type : withNote(withNote(root, type.note), isObject ? 'observed' : note)
}

function withObservedParts(type: Type, shape: Shape): Type {
  if (type.kind === 'array') return createType({ kind: 'array', items: withObserved(type.items, shape.items) })
  if (type.kind === 'union') return union(membersOf(type).map((member) => withObserved(member, shape)))
  if (type.kind !== 'object') return type
  const seen = new Map(Object.entries(shape.properties ?? {}))
  const fields = type.fields.map((field) => ({ ...field, type: withObserved(field.type, seen.get(field.name)) }))
  const rest = type.rest && !fields.length ? withObserved(type.rest, shape.additionalProperties) : type.rest
  return createType({ kind: 'object', fields, rest })
}
