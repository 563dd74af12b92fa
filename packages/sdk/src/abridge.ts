import type { JsonObject, JsonValue, ToolSchema } from '@sluice/core'
import { isJsonObject } from '@sluice/core/internal'
import { resolveReferences } from './model/references.ts'

/** How much of a schema is shown: levels of objects, fields of each, and characters of each note. */
type Detail = readonly [levels: number, fields: number, noteChars: number]

const ALL = Number.POSITIVE_INFINITY
/** From most to least: the arguments, the result, and the characters of the description. A call needs its arguments most. */
const STEPS: readonly (readonly [Detail, Detail, number])[] = [
  [[4, ALL, 200], [3, ALL, 0], 400],
  [[4, ALL, 120], [2, ALL, 0], 300],
  [[4, ALL, 80], [1, ALL, 0], 200],
  [[4, ALL, 0], [1, ALL, 0], 200],
  [[3, ALL, 0], [1, 20, 0], 150],
  [[2, ALL, 0], [1, 10, 0], 100],
  [[2, 12, 0], [1, 6, 0], 100],
  [[1, 12, 0], [0, 0, 0], 100],
]
const COMBINATIONS = ['anyOf', 'oneOf', 'allOf']
/** References are written out, and so could multiply. */
const MAX_PARTS = 2000

/** Ever shorter versions of a tool. What is left out of a type takes any value, so each is still true. */
export function* abridgements(tool: ToolSchema): Generator<ToolSchema> {
  for (const [args, result, descriptionChars] of STEPS) {
    const output = tool.output && { output: abridge(tool.output, result) }
    const description = shorten(tool.description.replace(/\s+/g, ' '), descriptionChars)
    yield { ...tool, description, parameters: abridge(tool.parameters, args), ...output }
  }
}

function abridge(root: JsonObject, [maxLevels, maxFields, noteChars]: Detail): JsonObject {
  const { targets } = resolveReferences(root)
  let parts = 0
  const visit = (schema: JsonValue | undefined, level: number): JsonObject => {
    if (!isJsonObject(schema) || ++parts > MAX_PARTS) return {}
    const { type, enum: choices, required, items, properties, additionalProperties: others, description } = schema
    const note: JsonObject =
      typeof description === 'string' && noteChars ? { description: shorten(description, noteChars) } : {}
    if (targets.has(schema)) return { ...visit(targets.get(schema), level), ...note }
    if (level >= maxLevels && (properties || others || [type].flat().includes('object'))) return note

    const kept: JsonObject = { ...note }
    // `integer` is printed with a note.
    if (type) kept.type = [type].flat().map((name) => (name === 'integer' && !noteChars ? 'number' : name))
    if (Array.isArray(choices) && choices.length <= maxFields) kept.enum = choices
    if (items) kept.items = visit(items, level)
    if (others) kept.additionalProperties = visit(others, level + 1)
    for (const key of COMBINATIONS) {
      if (Array.isArray(schema[key])) kept[key] = schema[key].map((part) => visit(part, level))
    }
    if (!isJsonObject(properties)) return kept
    const needed = Array.isArray(required) ? required : []
    // Links are most of many results, and seldom what a program is after.
    const rank = (name: string): number => (/url$/i.test(name) ? 2 : needed.includes(name) ? 0 : 1)
    const names = Object.keys(properties)
    const shown = new Set(names.toSorted((a, b) => rank(a) - rank(b)).slice(0, maxFields))
    const fields = names.filter((name) => shown.has(name)).map((name) => [name, visit(properties[name], level + 1)])
    const rest = shown.size < names.length && { additionalProperties: true }
    return {
      ...kept,
      properties: Object.fromEntries(fields),
      required: needed.filter((name) => shown.has(`${name}`)),
      ...rest,
    }
  }
  return visit(root['x-expected'] ?? root, 0)
}

function shorten(text: string, maxChars: number): string {
  return text.length <= maxChars
    ? text
    : `${text
        .slice(0, maxChars)
        .replace(/\s+\S*$/, '')
        .toWellFormed()}…`
}
