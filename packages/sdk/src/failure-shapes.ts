import type { JsonValue } from '@sluice/core'
import { fitText } from '@sluice/core/internal'
import type { RunError } from '@sluice/ptc-runtime'
import { Definitions } from './model/definitions.ts'
import { readSchema } from './model/read-schema.ts'
import { pathOf } from './namespaces.ts'
import { shapeOf } from './shapes/observe.ts'
import { limitLevels, mergeAll, type Shape } from './shapes/shape.ts'
import { describeText } from './shapes/text-kind.ts'
import { printType } from './typescript-types.ts'

const SHOWN_TOOLS = 3
const TYPE_CHARS = 800

/** How both JavaScript engines say that a value is not what the program took it for. */
const WRONG_SHAPE =
  /cannot (?:read|set) propert|cannot destructure|cannot convert (?:undefined|to object)|not a function|not iterable|is not valid JSON|unexpected token|in JSON at/i
const PYTHON_ERRORS = ['KeyError', 'IndexError', 'AttributeError', 'TypeError', 'JSONDecodeError']
const HAS_OTHER_CAUSE = /is not a tool|cannot be called now|forget to await/

/** Whether a program may have failed because it guessed wrong about a result. */
export function suggestsWrongShape({ kind, name = '', message }: RunError, language: string): boolean {
  if (kind !== 'exception' || HAS_OTHER_CAUSE.test(message)) return false
  if (language === 'python') return PYTHON_ERRORS.includes(name)
  return /\b(?:Type|Syntax)Error\b/.test(`${name} ${message}`) && WRONG_SHAPE.test(message)
}

/** The real shapes of the results that a failing line most likely used. `results` has the latest tool last. */
export function describeResults(results: ReadonlyMap<string, JsonValue[]>, code: string, line = 0): string[] {
  const lines = code.split('\n')
  const failing = lines[line - 1] ?? ''
  const used = new Set(failing.match(/[\w$]+/g))
  const declarations = lines.filter((text) => namesSetBy(text).some((name) => used.has(name)))
  const nearby = [failing, ...declarations].join('\n')
  const isNearby = (tool: string): number => Number(nearby.includes(pathOf(tool).at(-1) as string))
  return [...results]
    .reverse()
    .sort(([a], [b]) => isNearby(b) - isNearby(a))
    .slice(0, SHOWN_TOOLS)
    .map(([tool, values]) => `${tool} returned ${printShape(mergeAll(values.map(shapeOf)) as Shape)}`)
}

function namesSetBy(line: string): string[] {
  const target = line.slice(0, Math.max(line.indexOf('='), 0))
  return target.match(/\b(?!(?:const|let|var)\b)[\w$]+/g) ?? []
}

/** With as many levels as fit. */
function printShape(shape: Shape): string {
  const print = (levels: number): string =>
    printType(new Definitions().link(readSchema(limitLevels(shape, levels), 'Result')), 0)
  const type = [8, 3, 2].map(print).find(({ length }) => length <= TYPE_CHARS) ?? fitText(print(1), TYPE_CHARS)
  return shape.text ? `${type} (${describeText(shape.text)})` : type
}
