import type { JsonObject, JsonSchema } from '@sluice/core'
import { fitText, nearestName } from '@sluice/core/internal'
import type { Expression, Type as Inferred, Node, ObjectLiteralExpression, TypeChecker } from '@typescript/typescript6'
import { readSchema, type SchemaModel } from '../model/read-schema.ts'
import { ANY, membersOf, type Type, type TypeOf } from '../model/type.ts'
import { type Certainty, keyOf } from './certainty.ts'
import { ts } from './compiler.ts'

/** What is known of a value. `json` is the value itself, if that is known too. */
interface Value {
  kind: string
  json?: string
}

export interface Problem {
  node: Node
  text: string
}

/** A field that is not listed is a mistake even if the tool would ignore it, unless the schema lists none. */
const isOpen = ({ properties = {}, patternProperties }: JsonObject): boolean =>
  !Object.keys(properties ?? {}).length || patternProperties !== undefined

/** Holds what a program passes to a tool against the tool's parameters. */
export class ArgumentCheck {
  readonly #model: SchemaModel
  readonly #checker: TypeChecker
  readonly #certainty: Certainty

  constructor(parameters: JsonSchema, checker: TypeChecker, certainty: Certainty) {
    this.#model = readSchema(parameters, 'Args', isOpen)
    this.#checker = checker
    this.#certainty = certainty
  }

  /** With no argument, a call passes `{}`. */
  problems(call: Node, argument: Expression | undefined): Problem[] {
    const found = this.#compare(argument ?? ts.factory.createObjectLiteralExpression(), this.#model.root, '', false)
    return argument ? found : found.map(({ text }) => ({ node: call, text }))
  }

  /** `isPart` is for a member of an intersection, whose other members may list more fields. */
  #compare(expression: Expression, type: Type, path: string, isPart: boolean): Problem[] {
    if (type.kind === 'any' || type.kind === 'unknown') return []
    if (type.kind === 'reference') return this.#compare(expression, this.#resolve(type), path, isPart)
    if (type.kind === 'intersection')
      return membersOf(type).flatMap((part) => this.#compare(expression, part, path, true))

    const node = this.#certainty.literalOf(expression)
    const values = this.#valuesOf(node)
    const members = type.kind === 'union' ? membersOf(type) : [type]
    const fitting = members.filter((member) => !values || values.some((value) => this.#admits(member, value)))
    if (!fitting.length && values) {
      const wanted = fitText([...new Set(members.map((member) => this.#describe(member)))].join(' or '), 300)
      const given = values.map(({ kind, json }) => (json && members.some(isLiteral) ? fitText(json, 60) : kind))
      return [
        {
          node: expression,
          text: `${path || 'the argument'} must be ${wanted}, not ${[...new Set(given)].join(' or ')}`,
        },
      ]
    }
    // The member that comes nearest says best what is wrong.
    if (type.kind === 'union') {
      const tries = fitting.map((member) => this.#compare(expression, member, path, isPart))
      return tries.sort((a, b) => a.length - b.length)[0] ?? []
    }
    if (type.kind === 'object' && ts.isObjectLiteralExpression(node))
      return this.#compareFields(node, type, path, isPart)
    if (type.kind !== 'array' || !ts.isArrayLiteralExpression(node)) return []
    return node.elements.flatMap((item, index) =>
      ts.isSpreadElement(item) ? [] : this.#compare(item, type.items, `${path}[${index}]`, false),
    )
  }

  #compareFields(node: ObjectLiteralExpression, type: TypeOf<'object'>, path: string, isPart: boolean): Problem[] {
    const given = new Map<string, Expression>()
    let isComplete = !this.#certainty.writesUnknownFields
    for (const property of node.properties) {
      const key = keyOf(property)
      if (key !== undefined && ts.isPropertyAssignment(property)) given.set(key, property.initializer)
      else if (key !== undefined && ts.isShorthandPropertyAssignment(property)) given.set(key, property.name)
      else {
        // A spread or a computed key may add any field, and replace those before it.
        given.clear()
        isComplete = false
      }
    }

    const at = (key: string): string => (path ? `${path}.${key}` : key)
    const fields = new Map(type.fields.map((field) => [field.name, field.type]))
    const problems = [...given].flatMap(([key, value]): Problem[] => {
      const wanted = fields.get(key) ?? type.rest ?? (isPart ? ANY : undefined)
      if (wanted) return this.#compare(value, wanted, at(key), false)
      if (!this.#isSent(value)) return []
      return [{ node: value, text: `${at(key)} is not an argument. ${suggest(key, [...fields.keys()])}` }]
    })
    const missing = type.fields.filter(({ name, required }) => required && isComplete && !given.has(name))
    return [...problems, ...missing.map(({ name }) => ({ node, text: `${at(name)} is required` }))]
  }

  /** A field whose value may be `undefined` may never reach the tool. */
  #isSent(value: Expression): boolean {
    const node = this.#certainty.literalOf(value)
    return Boolean(this.#valuesOf(node) ?? this.#certainty.originOf(node)) || ts.isNewExpression(node)
  }

  /** All that an expression can be, if that is certain. */
  #valuesOf(node: Node): Value[] | undefined {
    if (ts.isObjectLiteralExpression(node))
      return node.properties.some((part) => keyOf(part) === 'toJSON') ? undefined : [{ kind: 'an object' }]
    if (ts.isArrayLiteralExpression(node)) return [{ kind: 'an array' }]
    if (node.kind === ts.SyntaxKind.NullKeyword) return [{ kind: 'null' }]
    const origin = this.#certainty.originOf(node)
    if (!origin) return undefined
    const type = this.#checker.getTypeAtLocation(node)
    const values = (type.isUnion() ? type.types : [type]).map((member) => this.#valueOf(member, origin === 'result'))
    return values.every((value) => value !== undefined) ? values : undefined
  }

  #valueOf(type: Inferred, isResult: boolean): Value | undefined {
    const { BooleanLiteral, StringLike, NumberLike, Object: ObjectType } = ts.TypeFlags
    const json = type.isLiteral() ? JSON.stringify(type.value) : undefined
    if (type.flags & StringLike) return { kind: 'a string', json }
    if (type.flags & NumberLike) return { kind: 'a number', json }
    if (type.flags & BooleanLiteral) return { kind: 'a boolean', json: this.#checker.typeToString(type) }
    if (!(type.flags & ObjectType)) return undefined
    if (this.#checker.isArrayType(type) || this.#checker.isTupleType(type)) return { kind: 'an array' }
    if (type.symbol?.name === 'Promise') return { kind: 'a promise. Did you forget to await it?' }
    // Any other object may cross as something else, as a regular expression does.
    return isResult ? { kind: 'an object' } : undefined
  }

  #admits(member: Type, { kind, json }: Value): boolean {
    const type = this.#resolve(member)
    if (type.kind === 'literal') return kindOfJson(type.json) === kind && (json ?? type.json) === type.json
    return type.kind in KINDS ? KINDS[type.kind] === kind : true
  }

  #describe(member: Type): string {
    const type = this.#resolve(member)
    return type.kind === 'literal' ? type.json : (KINDS[type.kind] ?? type.kind)
  }

  #resolve(type: Type): Type {
    return type.kind === 'reference' ? this.#resolve(this.#model.definitions.get(type.name) ?? ANY) : type
  }
}

const KINDS: Record<string, string> = {
  null: 'null',
  boolean: 'a boolean',
  number: 'a number',
  string: 'a string',
  array: 'an array',
  tuple: 'an array',
  object: 'an object',
}

function isLiteral(type: Type): boolean {
  return type.kind === 'literal'
}

function kindOfJson(json: string): string | undefined {
  return KINDS[json.startsWith('[') ? 'array' : typeof JSON.parse(json)]
}

export function suggest(name: string, known: readonly string[]): string {
  const nearest = nearestName(name, known)
  if (nearest) return `Did you mean ${nearest}?`
  return known.length ? `These are: ${fitText(known.join(', '), 300)}` : 'There are none'
}
