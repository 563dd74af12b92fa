import { readFileSync, statSync } from 'node:fs'
import { createRequire } from 'node:module'
import type { JsonObject } from '@sluice/core'
import { codeOf, isJsonObject, messageOf } from '@sluice/core/internal'
import { type JSONVisitor, parse, printParseErrorCode, visit } from 'jsonc-parser'
import type * as Toml from 'smol-toml'
import type * as Yaml from 'yaml'
import { ConfigError } from './error.ts'

/** Some clients keep their whole history in the file that lists their servers. */
const MAX_BYTES = 64 * 2 ** 20

// The large parsers load on first use, so that only a config in their format pays for them.
const require = createRequire(import.meta.url)
export const loadToml = (): typeof Toml => require('smol-toml')

export function isJsonFile(file: string): boolean {
  return /\.json[c5]?$/i.test(file)
}

export function isTomlFile(file: string): boolean {
  return /\.toml$/i.test(file)
}

/** Reads a YAML or TOML file, or a JSON file that may have comments and trailing commas. */
export function readDocument(file: string): JsonObject {
  return parseDocument(readText(file), file)
}

export function parseDocument(text: string, file: string): JsonObject {
  const document = parseValue(text, file, false)
  if (isJsonObject(document)) return document
  throw new ConfigError(file, 'expected a map of settings, such as "mcpServers", at the top level.')
}

/** Reads a client's settings as the client does: of a repeated JSON key, the last one counts. */
export function readSettings(file: string): unknown {
  return parseValue(readText(file), file, true)
}

function parseValue(saved: string, file: string, mayRepeatKeys: boolean): unknown {
  const text = unfenced(saved.replace(/^\ufeff/, '').replace(/\r(?!\n)/g, '\n'))
  try {
    if (isTomlFile(file)) return parseToml(text)
    return (isJsonFile(file) ? parseJson(text, mayRepeatKeys) : parseEither(text)) ?? {}
  } catch (error) {
    if (error instanceof RangeError) throw new ConfigError(file, 'it is nested too deeply.')
    throw new ConfigError(file, messageOf(error) + likelyCause(text))
  }
}

/** What text brings along when it is copied from a page, and a parser's message does not name. */
function likelyCause(text: string): string {
  if (/^(```|~~~)/m.test(text)) return ' It has a Markdown code fence: keep only what is inside that.'
  const line = text.split('\n').findIndex((line) => line.includes('\u00a0')) + 1
  return line ? ` Line ${line} has a no-break space: replace it with a plain one.` : ''
}

/** A config that was copied from a page or a chat may still be inside its code fence. Lines keep their numbers. */
function unfenced(text: string): string {
  const [opening = '', fence] = /^\s*(`{3,}|~{3,})[^\n]*/.exec(text) ?? []
  const rest = text.slice(opening.length).trimEnd()
  return fence && rest.endsWith(fence) ? opening.replace(/[^\n]/g, '') + rest.slice(0, -fence.length) : text
}

/** The file's text, with its byte order mark if it has one. */
export function readText(file: string): string {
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
    return new TextDecoder('utf-8', { fatal: true, ignoreBOM: true }).decode(bytes)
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

function parseJson(text: string, mayRepeatKeys = false): unknown {
  const options = { allowTrailingComma: true, allowEmptyContent: true }
  const keys: Set<string>[] = []
  const refuse = (line: number, column: number, problem: string): never => {
    throw new Error(`line ${line + 1}, column ${column + 1}: not valid JSON: ${problem}.`)
  }
  const visitor: JSONVisitor = {
    onObjectBegin: () => void keys.push(new Set()),
    onObjectEnd: () => void keys.pop(),
    // The later one would win in silence, and the earlier may be a deny rule.
    onObjectProperty: (key, _offset, _length, line, column) =>
      !mayRepeatKeys && keys.at(-1)?.has(key)
        ? refuse(line, column, `the key "${key}" is there twice`)
        : void keys.at(-1)?.add(key),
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
  const yaml = require('yaml') as typeof Yaml
  const lineCounter = new yaml.LineCounter()
  // A pretty error quotes its line, and that may hold a secret.
  const document = yaml.parseDocument(text, { lineCounter, merge: true, prettyErrors: false })
  const [first] = document.errors
  if (!first) return document.toJS()
  const { line, col } = lineCounter.linePos(first.pos[0])
  throw new Error(`line ${line}, column ${col}: not valid YAML: ${first.message}.`)
}

function parseToml(text: string): unknown {
  const { parse, TomlError } = loadToml()
  try {
    // By way of JSON, so that a date is its text as it is in the other formats.
    return JSON.parse(JSON.stringify(parse(text)))
  } catch (error) {
    if (!(error instanceof TomlError)) throw error
    // The rest of its message quotes the line.
    const [problem] = error.message.replace('Invalid TOML document: ', '').split('\n')
    throw new Error(`line ${error.line}, column ${error.column}: not valid TOML: ${problem}.`)
  }
}
