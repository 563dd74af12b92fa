import { readFileSync, statSync } from 'node:fs'
import { createRequire } from 'node:module'
import type { JsonObject } from '@sluice/core'
import { codeOf, isJsonObject, messageOf } from '@sluice/core/internal'
import type * as Jsonc from 'jsonc-parser'
import type * as Yaml from 'yaml'
import { ConfigError } from './error.ts'

/** Some clients keep their whole history in the file that lists their servers. */
const MAX_BYTES = 64 * 2 ** 20

// The parsers load on first use, so that a program with no config file does not pay for them.
const require = createRequire(import.meta.url)

export function isJsonFile(file: string): boolean {
  return /\.json[c5]?$/i.test(file)
}

/** Reads a YAML file, or a JSON file that may have comments and trailing commas. */
export function readDocument(file: string): JsonObject {
  const text = readText(file).replace(/\r(?!\n)/g, '\n')
  let document: unknown
  try {
    document = (isJsonFile(file) ? parseJson(text) : parseEither(text)) ?? {}
  } catch (error) {
    throw new ConfigError(file, error instanceof RangeError ? 'it is nested too deeply.' : messageOf(error))
  }
  if (isJsonObject(document)) return document
  throw new ConfigError(file, 'expected a map of settings, such as "mcpServers", at the top level.')
}

function readText(file: string): string {
  let bytes: Buffer
  try {
    if (statSync(file).size > MAX_BYTES) throw new Error(`it is larger than ${MAX_BYTES / 2 ** 20} MB`)
    bytes = readFileSync(file)
  } catch (error) {
    throw new ConfigError(
      file,
      codeOf(error) === 'ENOENT' ? 'there is no such file.' : `cannot read it: ${messageOf(error)}.`,
    )
  }
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes)
  } catch {
    throw new ConfigError(file, 'it is not UTF-8 text. Save it as UTF-8.')
  }
}

/** JSON that was pasted into a `.yml` file may have comments that YAML would misread. */
function parseEither(text: string): unknown {
  try {
    return parseJson(text)
  } catch {
    return parseYaml(text)
  }
}

function parseJson(text: string): unknown {
  const { parse, printParseErrorCode, visit } = require('jsonc-parser') as typeof Jsonc
  const options = { allowTrailingComma: true, allowEmptyContent: true }
  const keys: Set<string>[] = []
  const refuse = (line: number, column: number, problem: string): never => {
    throw new Error(`line ${line + 1}, column ${column + 1}: not valid JSON: ${problem}.`)
  }
  const visitor: Jsonc.JSONVisitor = {
    onObjectBegin: () => void keys.push(new Set()),
    onObjectEnd: () => void keys.pop(),
    // The later one would win in silence, and the earlier may be a deny rule.
    onObjectProperty: (key, _offset, _length, line, column) =>
      keys.at(-1)?.has(key) ? refuse(line, column, `the key "${key}" is there twice`) : void keys.at(-1)?.add(key),
    onError: (code, _offset, _length, line, column) =>
      refuse(
        line,
        column,
        printParseErrorCode(code)
          .replace(/\B[A-Z]/g, ' $&')
          .toLowerCase(),
      ),
  }
  visit(text, visitor, options)
  return parse(text, [], options)
}

function parseYaml(text: string): unknown {
  const { LineCounter, parseDocument } = require('yaml') as typeof Yaml
  const lineCounter = new LineCounter()
  // A pretty error quotes its line, and that may hold a secret.
  const document = parseDocument(text, { lineCounter, merge: true, prettyErrors: false })
  const [first] = document.errors
  if (!first) return document.toJS()
  const { line, col } = lineCounter.linePos(first.pos[0])
  throw new Error(`line ${line}, column ${col}: not valid YAML: ${first.message}.`)
}
