import { readFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import type { ToolSchema } from '@sluice/core'
import type TypeScript from '@typescript/typescript6'
import { Definitions } from '../model/definitions.ts'
import { readSchema } from '../model/read-schema.ts'
import { pathOf } from '../namespaces.ts'
import { printType, printTypeName } from '../typescript-types.ts'

// Required, because an import would first scan its 9 MB for the names of exports.
export const ts: typeof TypeScript = createRequire(import.meta.url)('@typescript/typescript6')

export type CheckedTool = Pick<ToolSchema, 'name' | 'parameters' | 'output'>

export interface Compiled {
  file: TypeScript.SourceFile
  /** Every node of the program. */
  nodes: TypeScript.Node[]
  checker: TypeScript.TypeChecker
}

export const TOOLS_FILE = '/tools.d.ts'
const PROGRAM_FILE = '/program.ts'
const OPTIONS: TypeScript.CompilerOptions = {
  target: ts.ScriptTarget.ESNext,
  module: ts.ModuleKind.ESNext,
  moduleDetection: ts.ModuleDetectionKind.Force,
  lib: ['lib.esnext.d.ts'],
  types: [],
  strict: false,
}

/** The standard library is parsed once. */
const libraries = new Map<string, TypeScript.SourceFile>()

/** Infers the types in a program, given the declared results of `tools`. No other file is read. */
export function compile(code: string, tools: readonly CheckedTool[]): Compiled {
  const file = parse(PROGRAM_FILE, withoutAnnotations(code))
  const own = new Map([file, parse(TOOLS_FILE, declare(tools))].map((source) => [source.fileName, source]))
  const library = ts.getDefaultLibFilePath(OPTIONS).replaceAll('\\', '/')
  const folder = library.slice(0, library.lastIndexOf('/'))
  const host: TypeScript.CompilerHost = {
    getSourceFile(name) {
      const isLibrary = name.startsWith(`${folder}/lib.`)
      if (isLibrary && !libraries.has(name)) libraries.set(name, parse(name, readFileSync(name, 'utf8')))
      return own.get(name) ?? libraries.get(name)
    },
    getDefaultLibFileName: () => library,
    getDefaultLibLocation: () => folder,
    getCurrentDirectory: () => '/',
    getCanonicalFileName: (name) => name,
    getNewLine: () => '\n',
    useCaseSensitiveFileNames: () => true,
    fileExists: (name) => own.has(name),
    readFile: () => undefined,
    writeFile() {},
  }
  return { file, nodes: nodesOf(file), checker: ts.createProgram([...own.keys()], OPTIONS, host).getTypeChecker() }
}

export function nodesOf(root: TypeScript.Node): TypeScript.Node[] {
  const nodes = [root]
  for (const node of nodes) ts.forEachChild(node, (child) => void nodes.push(child))
  return nodes
}

function parse(name: string, text: string): TypeScript.SourceFile {
  const options: TypeScript.CreateSourceFileOptions = {
    languageVersion: ts.ScriptTarget.ESNext,
    jsDocParsingMode: ts.JSDocParsingMode.ParseNone,
  }
  // A module, so that `await` is a keyword at the top level, and a program may shadow a global.
  return ts.createSourceFile(name, name === PROGRAM_FILE ? `${text}\n;export {}` : text, options, true)
}

/** An annotation may be wrong and the program still right, so types are inferred. One with `any` asks to be left alone. */
function withoutAnnotations(code: string): string {
  const annotations = nodesOf(parse(PROGRAM_FILE, code)).flatMap((node) => {
    const isAnnotated =
      ts.isVariableDeclaration(node) || ts.isParameter(node) || (ts.isFunctionLike(node) && 'body' in node)
    const type = isAnnotated ? node.type : undefined
    return type && code[type.pos - 1] === ':' && !/\b(?:any|unknown)\b/.test(type.getText()) ? type : []
  })
  const characters = code.split('')
  for (const { pos, end } of annotations) {
    for (let at = pos - 1; at < end; at++) if (characters[at] !== '\n') characters[at] = ' '
  }
  return characters.join('')
}

/** Unlike the SDK, this lets a result have any field that its schema does not rule out. */
function declare(tools: readonly CheckedTool[]): string {
  const definitions = new Definitions()
  const members = tools.flatMap(({ name, output = true }) => {
    const call = `(args?: any) => Promise<${printType(definitions.link(readSchema(output, 'Result', () => true)), 0)}>`
    const under = (inner: string, key: string): string => `{ ${JSON.stringify(key)}: ${inner} }`
    return [under(call, name), ...(pathOf(name).length > 1 ? [pathOf(name).reduceRight(under, call)] : [])]
  })
  const named = [...definitions.entries()].map(([name, type]) => `type ${printTypeName(name)} = ${printType(type, 0)}`)
  return [...named, `declare const tools: ${['{}', ...members].join(' & ')}`].join('\n')
}
