import { hash } from 'node:crypto'

export interface Field {
  readonly name: string
  readonly type: Type
  readonly required: boolean
}

type Form =
  /** `unknown` is a value that must be present, and whose type another member of an intersection may give. */
  | { readonly kind: 'any' | 'unknown' | 'never' | 'null' | 'boolean' | 'number' | 'string' }
  | { readonly kind: 'literal'; readonly json: string }
  | { readonly kind: 'reference'; readonly name: string }
  | { readonly kind: 'array'; readonly items: Type }
  | { readonly kind: 'tuple'; readonly items: readonly Type[]; readonly required: number; readonly rest?: Type }
  | { readonly kind: 'object'; readonly fields: readonly Field[]; readonly rest?: Type }
  | { readonly kind: 'union' | 'intersection'; readonly members: readonly Type[] }

/** What a schema allows, in terms that any language can print. */
export type Type = Form & {
  /** Equal for equal types. It covers the notes of the type's parts, and not its own. */
  readonly digest: string
  /** Prose for the reader: the description, the default and constraints. */
  readonly note?: string
}

export type TypeOf<Kind> = Type & { kind: Kind }

export function digestOf(value: unknown): string {
  return hash('sha256', JSON.stringify(value), 'base64')
}

export function createType(form: Form): Type {
  const shallow = JSON.stringify(form, (_, part) => (part?.digest ? [part.digest, part.note] : part))
  return { ...form, digest: hash('sha256', shallow, 'base64') }
}

export const ANY = createType({ kind: 'any' })
export const UNKNOWN = createType({ kind: 'unknown' })
export const NEVER = createType({ kind: 'never' })
export const NULL = createType({ kind: 'null' })
export const BOOLEAN = createType({ kind: 'boolean' })
export const NUMBER = createType({ kind: 'number' })
export const STRING = createType({ kind: 'string' })
export const ANY_OBJECT = createType({ kind: 'object', fields: [], rest: ANY })

export function withNote(type: Type, note: string | undefined): Type {
  if (!note || note === type.note) return type
  return { ...type, note: type.note ? `${note} ${type.note}` : note }
}

export function union(members: readonly Type[]): Type {
  return combine('union', members, NEVER, ANY)
}

export function intersection(members: readonly Type[]): Type {
  // A member may be there for its description alone, as in `allOf: [{ $ref }, { description }]`.
  const notes = members.filter((member) => member.kind === 'any').map((member) => member.note)
  return notes.reduce(withNote, combine('intersection', members, ANY, NEVER))
}

function combine(kind: 'union' | 'intersection', all: readonly Type[], neutral: Type, absorbing: Type): Type {
  const members = all.filter((member) => member.kind !== neutral.kind)
  if (members.length < 2) return members[0] ?? neutral
  return members.find((member) => member.kind === absorbing.kind) ?? createType({ kind, members })
}

/**
 * The distinct members, with nested ones of the same kind lifted.
 * Done on reading, because lifting at every level while building takes quadratic time.
 */
export function membersOf(type: TypeOf<'union' | 'intersection'>): Type[] {
  const distinct = new Map<string, Type>()
  const pending = type.members.toReversed()
  for (let member = pending.pop(); member; member = pending.pop()) {
    if (member.kind === type.kind) {
      const { members, note } = member
      for (const inner of members.slice(1).reverse()) pending.push(inner)
      pending.push(withNote(members[0] as Type, note))
    } else if (!distinct.has(member.digest)) distinct.set(member.digest, member)
  }
  return [...distinct.values()]
}

export function partsOf(type: Type): readonly (Type | undefined)[] {
  if (type.kind === 'array') return [type.items]
  if (type.kind === 'tuple') return [...type.items, type.rest]
  if (type.kind === 'object') return [...type.fields.map((field) => field.type), type.rest]
  return 'members' in type ? type.members : []
}

/** The names that a type refers to. With `surface`, only those that are not inside an object or an array. */
export function referencesOf(type: Type, reach: 'all' | 'surface'): Set<string> {
  const names = new Set<string>()
  const types = [type]
  for (const next of types) {
    if (next.kind === 'reference') names.add(next.name)
    else if (reach === 'all' || 'members' in next) for (const part of partsOf(next)) if (part) types.push(part)
  }
  return names
}
