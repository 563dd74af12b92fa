import type { LinkedType } from './model/definitions.ts'
import { descend, evaluate, type Recursion } from './model/recursion.ts'
import { membersOf, type Type, type TypeOf } from './model/type.ts'

/** Deeper levels are indented no further, so the text stays linear in the size of the schema. */
const MAX_INDENT = 10

export function lineBreak(depth: number): string {
  return `\n${'  '.repeat(Math.min(depth, MAX_INDENT))}`
}

export function isIdentifier(name: string): boolean {
  return /^[A-Za-z_$][\w$]*$/.test(name)
}

export function printKey(name: string): string {
  // A bare `new(…)` would declare a constructor.
  return isIdentifier(name) && name !== 'new' ? name : JSON.stringify(name)
}

/** The text is kept as it is, except where it would close the comment or instruct the compiler. */
export function printComment(text: string): string {
  return `/** ${text.replaceAll('*/', '*\\/').replaceAll('@ts-expect-error', '@\\ts-expect-error')} */`
}

/** The `$` keeps names such as `Error` and `Request` apart from the global types. */
export function printTypeName(name: string): string {
  return `$${name}`
}

export function printType({ type, links }: LinkedType, depth: number): string {
  const printer = new TypePrinter(links)
  evaluate(printer.noted(type, depth))
  return printer.parts.join('')
}

/** `operand` is a place that binds tighter than `|` and `&`. */
type Place = 'free' | 'operand'

class TypePrinter {
  readonly parts: string[] = []
  readonly #links: LinkedType['links']

  constructor(links: LinkedType['links']) {
    this.#links = links
  }

  *noted(type: Type, depth: number, place: Place = 'free'): Recursion<void> {
    if (type.note) this.parts.push(printComment(type.note), ' ')
    yield* descend(this.#bare(type, depth, place))
  }

  *#bare(type: Type, depth: number, place: Place): Recursion<unknown> {
    switch (type.kind) {
      case 'literal':
        return this.parts.push(type.json)
      case 'reference':
        return this.parts.push(printTypeName(this.#links.get(type.name) as string))
      case 'array':
        return yield* this.#array(type.items, depth)
      case 'tuple':
        return yield* this.#tuple(type, depth)
      case 'object':
        return yield* this.#object(type, depth)
      case 'union':
      case 'intersection':
        return yield* this.#members(type, depth, place)
      default:
        return this.parts.push(type.kind)
    }
  }

  *#array(items: Type, depth: number): Recursion<void> {
    yield* this.noted(items, depth, 'operand')
    this.parts.push('[]')
  }

  *#tuple({ items, required, rest }: TypeOf<'tuple'>, depth: number): Recursion<void> {
    for (const [index, item] of items.entries()) {
      this.parts.push(index ? ', ' : '[')
      yield* this.noted(item, depth, index < required ? 'free' : 'operand')
      if (index >= required) this.parts.push('?')
    }
    if (rest) {
      this.parts.push(', ...')
      yield* this.#array(rest, depth)
    }
    this.parts.push(']')
  }

  *#object({ fields, rest }: TypeOf<'object'>, depth: number): Recursion<void> {
    if (fields.length === 0 && !rest) return void this.parts.push('{}')
    const isTall = fields.some((field) => field.type.note)
    const inner = isTall ? depth + 1 : depth
    const gap = (index: number): string => (isTall ? lineBreak(inner) : index ? '; ' : ' ')
    this.parts.push('{')
    for (const [index, { name, type, required }] of fields.entries()) {
      if (type.note) this.parts.push(gap(index), printComment(type.note))
      this.parts.push(gap(index), printKey(name), required ? ': ' : '?: ')
      yield* descend(this.#bare(type, inner, 'free'))
    }
    if (rest) {
      this.parts.push(gap(fields.length), '[key: string]: ')
      yield* this.noted(rest, inner)
      // An index signature must admit the named fields too. The reader still sees the type of the others.
      const admitsFields = fields.every(({ type, required }) => required && type.digest === rest.digest)
      if (!admitsFields && rest.kind !== 'any') this.parts.push(' | any')
    }
    this.parts.push(isTall ? lineBreak(depth) : ' ', '}')
  }

  *#members(type: TypeOf<'union' | 'intersection'>, depth: number, place: Place): Recursion<void> {
    const members = membersOf(type)
    if (members.length === 1) return yield* this.noted(members[0] as Type, depth, place)
    const isUnion = type.kind === 'union'
    if (place === 'operand') this.parts.push('(')
    for (const [index, member] of members.entries()) {
      if (index) this.parts.push(isUnion ? ' | ' : ' & ')
      yield* this.noted(member, depth, isUnion ? 'free' : 'operand')
    }
    if (place === 'operand') this.parts.push(')')
  }
}
