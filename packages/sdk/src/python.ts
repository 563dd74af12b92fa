import type { ToolSchema } from '@sluice/core'
import { readTool, type SdkOptions } from './model/tool.ts'
import { type Namespace, namespacesOf, pathOf } from './namespaces.ts'
import { indent, isAttribute, printComments, printDocstring, printString } from './python-text.ts'
import { PythonTypes } from './python-types.ts'

const IMPORTS = 'Any Literal Never NotRequired Protocol TypeAlias TypedDict Union overload'.split(' ')
/** Names that the SDK itself relies on, which no type and no member of a class may hide. */
const RESERVED = new Set([
  ...IMPORTS,
  ...'Exception False None ToolCallError Tools True bool dict float int str'.split(' '),
])

const HEADER = `from __future__ import annotations
from typing import ${IMPORTS.join(', ')}
class ToolCallError(Exception):
    """What a failed or denied call raises."""
    tool_name: str`

interface Call {
  /** `args: ReadArgs` */
  readonly parameter: string
  readonly result: string
  readonly notes: readonly string[]
}

/** A module that declares `tools` and `ToolCallError`. The order of `schemas` does not affect it. */
export function renderSdk(schemas: readonly ToolSchema[], options: SdkOptions = {}): string {
  const members = new Set(schemas.flatMap(({ name }) => pathOf(name)))
  const types = new PythonTypes((name) => RESERVED.has(name) || members.has(name))
  const classes: string[] = []

  const printMethod = (name: string, tool: ToolSchema): string[] => {
    const { parameter, result, notes } = readCall(tool, types, options)
    const head = `async def ${name}(self, ${parameter}) -> ${result}:`
    const text = [tool.description.trim(), ...notes].filter(Boolean).join('\n')
    return text ? [head, ...indent(printDocstring(text))] : [`${head} ...`]
  }

  const declareClass = (name: string, { tool, children }: Namespace, otherKeys?: string): string => {
    const bodies = tool ? [printMethod('__call__', tool)] : []
    const items: string[] = []
    // A member called `list` would hide the built-in from the annotations below it.
    for (const [key, child] of [...children].sort(([a], [b]) => Number(a === 'list') - Number(b === 'list'))) {
      const classOfChild = (): string =>
        declareClass(types.claim(`${key} tool${child.children.size ? 's' : ''}`), child)
      if (!isAttribute(key) || RESERVED.has(key)) items.push(printItem(`Literal[${printString(key)}]`, classOfChild()))
      else if (child.tool && !child.children.size) bodies.push(printMethod(key, child.tool))
      else bodies.push([`${key}: ${classOfChild()}`])
    }
    if (otherKeys) items.push(otherKeys)
    const lines = [...bodies.flat(), ...items.flatMap((item) => (items.length > 1 ? ['@overload', item] : item))]
    classes.push([`class ${name}(Protocol):`, ...indent(lines)].join('\n'))
    return name
  }

  // One line lets `tools["fs.read_file"]` pass. Giving each such name its types would double the text.
  declareClass('Tools', namespacesOf(schemas), printItem('str', 'Any'))
  return `${[HEADER, ...types.declare(), ...classes, 'tools: Tools'].join('\n')}\n`
}

/** The call path with its types, then the classes that those need. The tool's description is not part of it. */
export function renderSignature(schema: ToolSchema, options: SdkOptions = {}): string {
  const types = new PythonTypes((name) => RESERVED.has(name))
  const { parameter, result, notes } = readCall(schema, types, options)
  const path = pathOf(schema.name).map((key) => (isAttribute(key) ? `.${key}` : `[${printString(key)}]`))
  const call = `tools${path.join('')}(${parameter}) -> Awaitable[${result}]`
  return [call, ...printComments(notes), ...types.declare()].join('\n')
}

function readCall(tool: ToolSchema, types: PythonTypes, options: SdkOptions): Call {
  const model = readTool(tool, types.definitions, options)
  // Short enough for its suffix to survive.
  const stem = (pathOf(tool.name).at(-1) as string).slice(0, 50)
  const args = types.annotate(model.args, `${stem} args`)
  const result = types.annotate(model.result, `${stem} result`)
  return {
    parameter: `args: ${args.text}${model.argsOptional ? ' = ...' : ''}`,
    result: result.text,
    notes: [...args.notes.map((note) => `Args: ${note}`), ...result.notes.map((note) => `Returns: ${note}`)],
  }
}

function printItem(key: string, type: string): string {
  return `def __getitem__(self, name: ${key}) -> ${type}: ...`
}
