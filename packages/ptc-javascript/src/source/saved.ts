import type { JsonValue } from '@sluice/core'
import type { AnyNode } from 'acorn'
import type { MappedText } from './mapped-text.ts'
import { readProgram, unwrap } from './parse.ts'
import { prepareSource } from './prepare.ts'
import { ARGUMENTS, defaultExport } from './result.ts'
import { namesFor, withoutExport } from './rewrite.ts'

/** The same program, with `args` for its default export. No line moves, and a run's record then holds both. */
export function withArguments(text: string, args: JsonValue): string {
  // Parsed, because in a literal `__proto__` would not be a key.
  return declareArguments(text, `JSON.parse(${JSON.stringify(JSON.stringify(args))})`)
}

/** One expression with the lines of the source: a function from `tools` and the arguments to a prepared program. */
export function prepareSaved(text: string, isDryRun: boolean): string {
  const { code } = prepareSource(declareArguments(text, `${ARGUMENTS}Given`), 'function', isDryRun)
  return `((tools,${ARGUMENTS}Given)=>${code})`
}

function declareArguments(text: string, expression: string): string {
  return `${unwrap(text).text}\n;const ${ARGUMENTS}=${expression}`
}

export interface Exports {
  hasDefault: boolean
  constants: Map<string, { value: JsonValue; line: number }>
}

/** Reads the exported constants of these names, and runs nothing. Throws a `SourceError` if the program is broken. */
export function readExports(text: string, names: readonly string[]): Exports {
  prepareSource(text, 'function')
  const { source, program } = readProgram(unwrap(text), namesFor(text))
  const earlier = new Map<string, () => JsonValue>()
  const constants: Exports['constants'] = new Map()
  for (const statement of program.body) {
    const node = withoutExport(statement)
    if (node.type !== 'VariableDeclaration') continue
    for (const { id, init } of node.declarations) {
      if (id.type !== 'Identifier' || !init) continue
      // Only what an export needs is read, since other constants may be anything.
      earlier.set(id.name, lazyLiteral(init, source, earlier))
      if (node === statement || !names.includes(id.name)) continue
      constants.set(id.name, { value: earlier.get(id.name)?.() ?? null, line: source.origin(id.start).line })
    }
  }
  return { hasDefault: defaultExport(program) !== undefined, constants }
}

const MAX_LITERAL_CHARS = 1_000_000

function lazyLiteral(
  root: AnyNode,
  source: MappedText,
  constants: ReadonlyMap<string, () => JsonValue>,
): () => JsonValue {
  let state: { value: JsonValue } | 'reading' | undefined
  const refuse = (node: AnyNode): never => {
    throw source.errorAt(
      node.start,
      'This must be a plain value, as in JSON, because the file is read without running it.',
    )
  }
  const text = (node: AnyNode): string => {
    const value = read(node)
    return typeof value === 'string' ? value : refuse(node)
  }
  const field = (node: AnyNode): [string, JsonValue] => {
    if (node.type !== 'Property' || node.computed) return refuse(node)
    return [node.key.type === 'Identifier' ? node.key.name : String(read(node.key)), read(node.value)]
  }
  // Constants that each use the one before twice would grow without bound.
  let room = MAX_LITERAL_CHARS
  const constant = (node: AnyNode, name: string): JsonValue => {
    const value = (constants.get(name) ?? refuse(node))()
    room -= JSON.stringify(value).length
    if (room < 0) throw source.errorAt(node.start, `This value passes ${MAX_LITERAL_CHARS} characters. Shorten it.`)
    return value
  }

  function read(node: AnyNode): JsonValue {
    if (node.type === 'Literal' && !node.regex && !node.bigint) return node.value as JsonValue
    if (node.type === 'TemplateLiteral' && !node.expressions.length) return node.quasis[0]?.value.cooked ?? ''
    if (node.type === 'UnaryExpression' && node.operator === '-') return -Number(read(node.argument))
    if (node.type === 'BinaryExpression' && node.operator === '+') return text(node.left) + text(node.right)
    if (node.type === 'ArrayExpression') return node.elements.map((item) => read(item ?? refuse(node)))
    if (node.type === 'ObjectExpression') return Object.fromEntries(node.properties.map(field))
    return node.type === 'Identifier' ? constant(node, node.name) : refuse(node)
  }

  return () => {
    if (state === 'reading') return refuse(root)
    if (state) return state.value
    state = 'reading'
    state = { value: read(root) }
    return state.value
  }
}
