import { isDeepStrictEqual } from 'node:util'
import type { JsonObject, JsonValue } from '@sluice/core'
import { isJsonObject } from '@sluice/core/internal'
import { applyEdits, modify } from 'jsonc-parser'
import { valueAt } from './clients/client.ts'
import { isTomlFile, loadToml, parseDocument } from './document.ts'
import { ConfigError } from './error.ts'

/** The new entry of each server that changes, or `undefined` for one to remove. */
export type Changes = ReadonlyMap<string, JsonValue | undefined>

/** The text of a client's file with changes to the servers at `path`. The rest keeps its comments and layout. */
export function editServers(text: string, file: string, path: string[], changes: Changes): string {
  const [bom = ''] = /^\ufeff/.exec(text) ?? []
  const eol = text.includes('\r\n') ? '\r\n' : '\n'
  const edit = isTomlFile(file) ? editToml : editJson
  const expected = parseDocument(text, file)
  const list = path.reduce((parent, key) => (isJsonObject(parent[key]) ? parent[key] : (parent[key] = {})), expected)
  let edited = text.slice(bom.length)
  try {
    for (const [name, entry] of changes) {
      edited = edit(edited, [...path, name], entry, eol)
      if (entry === undefined) delete list[name]
      else list[name] = entry
    }
    // Another program depends on this file, so the result must mean exactly what was intended.
    const actual = parseDocument(edited, file)
    if (!valueAt(actual, path) && !Object.keys(list).length) delete expected[path[0] ?? '']
    if (isDeepStrictEqual(plain(actual), plain(expected))) return bom + edited
  } catch {
    // The message below covers it.
  }
  throw new ConfigError(file, 'its layout cannot be edited safely, so it is left as it is. Make the change by hand.')
}

const plain = (document: JsonObject): unknown => JSON.parse(JSON.stringify(document))

function editJson(text: string, path: string[], entry: JsonValue | undefined, eol: string): string {
  const [indent = '  '] = /^[ \t]+(?=")/m.exec(text) ?? []
  const formattingOptions = { insertSpaces: !indent.includes('\t'), tabSize: indent.length, eol }
  // First in its list, which leaves the comment at the end of the last entry with that entry.
  return applyEdits(text, modify(text, path, entry, { formattingOptions, getInsertionIndex: () => 0 }))
}

/** Cuts the server's tables out, and adds the new ones at the end. */
function editToml(text: string, path: string[], entry: JsonValue | undefined, eol: string): string {
  const sections = text.split(/^(?=[ \t]*\[)/m)
  // The comments at the end of a table are about the next one.
  const lastComments = (section: string): string => {
    const lines = section.split(/(?<=\n)/)
    return lines
      .slice(lines.findLastIndex((line) => !/^\s*(#|$)/.test(line)) + 1)
      .join('')
      .trimStart()
  }
  const kept = sections.map((section) => (opensTable(section, path) ? lastComments(section) : section)).join('')
  if (entry === undefined) return kept
  const tables = loadToml().stringify(path.reduceRight<JsonValue>((value, key) => ({ [key]: value }), entry))
  return `${kept.trim() ? `${kept.trimEnd()}${eol}${eol}` : ''}${tables.trimEnd().replaceAll('\n', eol)}${eol}`
}

function opensTable(section: string, path: string[]): boolean {
  try {
    return valueAt(loadToml().parse(section.split(/\r?\n/, 1).join()), path) !== undefined
  } catch {
    // A line of a long list or string can start with a bracket too.
    return false
  }
}
