import { Definitions, type LinkedType } from './model/definitions.ts'
import { TypeNames } from './model/names.ts'
import { descend, evaluate, type Recursion } from './model/recursion.ts'
import { ANY, type Field, membersOf, type Type, type TypeOf, union } from './model/type.ts'
import { mergeFields, narrowest } from './python-merge.ts'
import { indent, isAttribute, printComments, printString } from './python-text.ts'

/** Python's parser refuses 200 open brackets, so a deeper annotation gets a name. */
const MAX_NESTING = 16
/** Its compiler recurses once for each `|`. */
const MAX_OPERANDS = 32
const PRIMITIVES = { any: 'Any', unknown: 'Any', never: 'Never', null: 'None', boolean: 'bool', string: 'str' }
/** The model has one kind of number, and tells of an integer in its note. */
const INTEGER_NOTE = /(?:^|\()(?:deprecated, )?integer(?:,|\)$|$)/
/** In a class body, such a field could hide a name that a later annotation needs. */
const SHADOWING = /^(?:[A-Z]|(?:bool|dict|float|int|list|str)$)/

export interface Annotation {
  readonly text: string
  /** Python has no comments inside an expression, so those of its parts go above the line that holds it. */
  readonly notes: readonly string[]
  readonly nesting: number
  /** It names a type that may be declared further down. */
  readonly isForward: boolean
}

interface Place {
  readonly links: LinkedType['links']
  /** What to call a class that is declared for this place. */
  readonly hint: string
  /** A tool's arguments or result, or a definition: its class is its own, even if an equal one exists. */
  readonly name?: string
  readonly isInteger?: boolean
}

const plain = (text: string, ...notes: string[]): Annotation => ({ text, notes, nesting: 0, isForward: false })

/** Turns types into annotations, and collects the classes and aliases that those need. */
export class PythonTypes {
  readonly definitions = new Definitions()
  readonly #isTaken: (name: string) => boolean
  readonly #names = new TypeNames()
  readonly #lines: string[] = []
  readonly #classByBody = new Map<string, string>()
  readonly #merged = new Map<Type, string>()
  readonly #named = new Map<string, { name: string; definition: LinkedType }>()

  constructor(isTaken: (name: string) => boolean) {
    this.#isTaken = isTaken
  }

  claim(hint: string): string {
    let name = this.#names.claim(hint)
    while (this.#isTaken(name)) name = this.#names.claim(hint)
    return name
  }

  annotate({ type, links }: LinkedType, hint: string): Annotation {
    return evaluate(this.#noted(type, { links, hint, name: isRecord(type) ? this.claim(hint) : undefined }))
  }

  /** The declarations for every annotation so far. Call it once, last. */
  declare(): string[] {
    for (const { name, definition } of this.#named.values()) {
      const { type, links } = definition
      const annotation = evaluate(this.#noted(type, { links, hint: `${name} item`, name }))
      if (annotation.text !== name) this.#alias(name, annotation)
      // The class was declared last, and its note goes above it.
      else if (type.note) this.#lines.splice(-1, 0, printComments([type.note]).join('\n'))
    }
    return this.#lines
  }

  *#noted(type: Type, place: Place): Recursion<Annotation> {
    const isInteger = place.isInteger || INTEGER_NOTE.test(type.note ?? '')
    const bare = yield* descend(this.#bare(type, { ...place, isInteger }))
    const isSaid = !type.note || (type.note === 'integer' && type.kind === 'number')
    const annotation = isSaid ? bare : { ...bare, notes: [type.note as string, ...bare.notes] }
    return annotation.nesting > MAX_NESTING ? this.#alias(this.claim(place.hint), annotation) : annotation
  }

  *#bare(type: Type, place: Place): Recursion<Annotation> {
    const inner = { links: place.links, hint: place.hint }
    switch (type.kind) {
      case 'number':
        return plain(place.isInteger ? 'int' : 'float')
      case 'literal':
        return literal(type.json)
      case 'reference':
        return { ...plain(this.#nameOf(place.links.get(type.name) as string)), isForward: true }
      case 'array':
        return wrap('list[', yield* this.#noted(type.items, inner))
      case 'tuple':
        // JSON arrays arrive as lists, whose items have one type.
        return wrap('list[', yield* this.#noted(union([...type.items, ...(type.rest ? [type.rest] : [])]), inner))
      case 'object':
        if (type.fields.length) return yield* this.#record(type.fields, type.rest, place)
        return wrap('dict[str, ', yield* this.#noted(type.rest ?? ANY, inner))
      case 'union':
        return yield* this.#union(membersOf(type), { ...inner, isInteger: place.isInteger })
      case 'intersection':
        return yield* this.#intersection(type, place)
      default:
        return plain(PRIMITIVES[type.kind])
    }
  }

  *#union(members: readonly Type[], place: Place): Recursion<Annotation> {
    const values: string[] = []
    const others = new Set<string>()
    const parts: Annotation[] = []
    for (const member of members) {
      const part = yield* this.#noted(member, place)
      const value = member.kind === 'literal' ? /^Literal\[(.*)\]$/s.exec(part.text)?.[1] : undefined
      if (value) values.push(value)
      else others.add(part.text)
      parts.push(value ? { ...part, notes: part.notes.map((note) => `${value}: ${note}`) } : part)
    }
    const operands = [...(values.length ? [`Literal[${values.join(', ')}]`] : []), ...others]
    return {
      text: operands.length > MAX_OPERANDS ? `Union[${operands.join(', ')}]` : operands.join(' | '),
      notes: [...new Set(parts.flatMap(({ notes }) => notes))],
      nesting: parts.reduce((most, { nesting }) => Math.max(most, nesting), 0) + 1,
      isForward: parts.some(({ isForward }) => isForward),
    }
  }

  *#intersection(type: TypeOf<'union' | 'intersection'>, place: Place): Recursion<Annotation> {
    // Merging copies the fields of a definition, which may lead back here.
    const known = this.#merged.get(type)
    if (known) return { ...plain(known), isForward: true }
    const fields = mergeFields(type, (local) => this.#definitionOf(place.links.get(local) as string).type)
    if (!fields.length) return yield* this.#noted(narrowest(membersOf(type)) ?? ANY, place)
    const name = place.name ?? this.claim(place.hint)
    this.#merged.set(type, name)
    return yield* this.#record(fields, undefined, { ...place, name })
  }

  *#record(fields: readonly Field[], rest: Type | undefined, { links, hint, name }: Place): Recursion<Annotation> {
    const isClass = fields.every((field) => isAttribute(field.name) && !SHADOWING.test(field.name))
    const body: string[] = []
    for (const field of fields) {
      const annotation = yield* this.#noted(field.type, { links, hint: field.name })
      const text = isClass ? annotation.text : quotedIfForward(annotation)
      const typed = field.required ? text : `NotRequired[${text}]`
      for (const comment of printComments(annotation.notes)) body.push(comment)
      body.push(isClass ? `${field.name}: ${typed}` : `${printString(field.name)}: ${typed},`)
    }
    if (rest) body.push(`#: Any other key: ${(yield* this.#noted(rest, { links, hint: `${hint} value` })).text}`)

    const text = indent(body).join('\n')
    const equal = name ? undefined : this.#classByBody.get(text)
    if (equal) return plain(equal)
    const own = name ?? this.claim(hint)
    if (!name) this.#classByBody.set(text, own)
    this.#lines.push(isClass ? `class ${own}(TypedDict):\n${text}` : `${own} = TypedDict("${own}", {\n${text}\n})`)
    return plain(own)
  }

  #alias(name: string, annotation: Annotation): Annotation {
    const line = `${name}: TypeAlias = ${quotedIfForward(annotation)}`
    this.#lines.push([...printComments(annotation.notes), line].join('\n'))
    return { ...plain(name), isForward: annotation.isForward }
  }

  #nameOf(shared: string): string {
    const named = this.#named.get(shared) ?? { name: this.claim(shared), definition: this.#definitionOf(shared) }
    this.#named.set(shared, named)
    return named.name
  }

  #definitionOf(shared: string): LinkedType {
    return this.definitions.get(shared) as LinkedType
  }
}

function isRecord(type: Type): boolean {
  return type.kind === 'object' && type.fields.length > 0
}

function wrap(opening: string, inner: Annotation): Annotation {
  return { ...inner, text: `${opening}${inner.text}]`, nesting: inner.nesting + 1 }
}

function quotedIfForward({ text, isForward }: Annotation): string {
  return isForward ? printString(text) : text
}

/** `Literal` takes no fraction, list or dict. */
function literal(json: string): Annotation {
  if (json === 'null') return plain('None')
  if (json === 'true' || json === 'false') return plain(`Literal[${json === 'true' ? 'True' : 'False'}]`)
  if (/^(?:"|-?\d+$)/.test(json)) return plain(`Literal[${json}]`)
  return plain({ '[': 'list[Any]', '{': 'dict[str, Any]' }[json.charAt(0)] ?? 'float', `= ${json}`)
}
