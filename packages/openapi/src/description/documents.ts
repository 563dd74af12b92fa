import { unescape as decodePercent } from 'node:querystring'
import type { JsonObject, JsonValue } from '@sluice/core'
import { isJsonObject, messageOf } from '@sluice/core/internal'
import { inBatches, type Source, type Sources } from './sources.ts'

const MAX_DEPTH = 200
/** Without aliases, a file has fewer values than bytes. */
const MAX_ALIASED_VALUES = 2_000_000
const MAX_REFERENCES_IN_A_ROW = 32
/** What text that was copied from a web page brings along, and the parser does not name. */
const PASTING_SLIPS: [RegExp, string][] = [
  [/^\s*```/, 'it is wrapped in a code fence. Remove the lines with ```'],
  [/^ *([\w$/{}-]+:)?\u00A0/m, 'it has no-break spaces. Replace them with plain ones'],
]

/** The parsed files of a description. Every `$ref` in them is rewritten to hold from anywhere. */
export class Documents {
  root: JsonObject = {}
  /** Each file's content or fault, by URL. The root's key is empty. */
  readonly #files = new Map<string, JsonValue | Error>()
  /** What a reference can name without a pointer: `$anchor` and `$id`. */
  readonly #named = new Map<string, JsonObject>()
  readonly #sources: Sources
  #rootUrl: URL
  #allowance = MAX_ALIASED_VALUES

  private constructor(sources: Sources) {
    this.#sources = sources
    this.#rootUrl = sources.root
  }

  static async read(sources: Sources): Promise<Documents> {
    const documents = new Documents(sources)
    const source = await sources.read(sources.root)
    if ('url' in source) documents.#rootUrl = source.url
    let wanted = await documents.#add('', source)
    while (wanted.length) wanted = (await inBatches(wanted, (key) => documents.#load(key))).flat()
    const root = documents.#files.get('')
    if (isJsonObject(root)) documents.root = root
    return documents
  }

  /** What a `$ref` points to. Throws if there is nothing. */
  target(reference: string): JsonValue {
    const named = this.#named.get(reference)
    if (named) return named
    const [key = '', fragment = ''] = reference.split('#')
    const file = this.#named.get(`${key}#`) ?? this.#files.get(key)
    const label = `$ref ${key.split('?')[0]?.split('/').at(-1)}${fragment && `#${fragment}`}`.slice(0, 200)
    if (file instanceof Error) throw new Error(`${label}: ${file.message}`)
    const [start, ...steps] = decodePercent(fragment).split('/')
    let found = start ? undefined : file
    for (const step of steps) {
      const name = step.replaceAll('~1', '/').replaceAll('~0', '~')
      found = typeof found === 'object' && found && Object.hasOwn(found, name) ? (found as JsonObject)[name] : undefined
    }
    if (found === undefined || found === null) throw new Error(`${label} points to nothing`)
    return found
  }

  /** The object itself, or the one that it refers to. `what` names it in an error. */
  object(value: JsonValue | undefined, what: string): JsonObject {
    for (let hops = 0; hops < MAX_REFERENCES_IN_A_ROW; hops++) {
      if (!isJsonObject(value)) throw new Error(`${what} is not an object`)
      const { $ref, ...siblings } = value
      if (typeof $ref !== 'string') return value
      const target = this.target($ref)
      value = isJsonObject(target) ? { ...target, ...siblings } : target
    }
    throw new Error(`${what} refers to itself`)
  }

  async #load(key: string): Promise<string[]> {
    if (this.#named.has(`${key}#`)) return []
    const url = URL.parse(key)
    const root = this.#rootUrl
    if (!url || url.protocol !== root.protocol || url.host !== root.host) {
      const allowed = root.protocol === 'file:' ? 'other files' : 'its own host'
      this.#files.set(key, new Error(`this description may refer only to ${allowed}`))
      return []
    }
    const source = await this.#sources.read(url)
    return this.#add(key, source).catch((error: unknown) => {
      this.#files.set(key, new Error(messageOf(error)))
      return []
    })
  }

  /** Returns the files that this one is the first to refer to. */
  async #add(key: string, source: Source): Promise<string[]> {
    if ('problem' in source) throw new Error(source.problem)
    const document = await parse(source.bytes)
    this.#allowance += source.bytes.length
    const wanted = new Set<string>()
    const seen = new Set<JsonObject>()
    const absolute = (reference: string, base: string): string => {
      if (reference.startsWith('#')) return base + reference
      const [file = '', fragment = ''] = reference.split('#')
      const href = URL.parse(file, base === key ? source.url.href : base)?.href ?? file
      return `${href === this.#rootUrl.href ? '' : href}#${fragment}`
    }
    const visit = (value: JsonValue, base: string, depth: number): void => {
      if (this.#allowance-- < 0) throw new Error('its YAML aliases expand too far. Use $ref for what is shared')
      if (typeof value !== 'object' || !value) return
      if (depth > MAX_DEPTH) throw new Error(`it is nested more than ${MAX_DEPTH} levels deep`)
      if (isJsonObject(value)) {
        if (typeof value.$id === 'string' && !value.$id.startsWith('#')) {
          base = absolute(value.$id, base).split('#')[0] as string
          this.#named.set(`${base}#`, value)
        }
        if (typeof value.$anchor === 'string') this.#named.set(`${base}#${value.$anchor}`, value)
        // An alias is the same object again.
        if (typeof value.$ref === 'string' && !seen.has(value)) {
          seen.add(value)
          // Bundlers leave pointers to the outer document inside a schema that has an `$id`.
          value.$ref = absolute(value.$ref, /^#\/(components|paths)\//.test(value.$ref) ? key : base)
          wanted.add(value.$ref.split('#')[0] as string)
        }
      }
      for (const item of Object.values(value)) visit(item, base, depth + 1)
    }
    visit(document, key, 0)
    this.#files.set(key, document)
    const unknown = [...wanted].filter((other) => !this.#files.has(other))
    for (const other of unknown) this.#files.set(other, null)
    return unknown
  }
}

/** An error never quotes the text, as a reference may have led to any file. */
async function parse(bytes: Uint8Array): Promise<JsonValue> {
  let text: string
  try {
    text = new TextDecoder('utf-8', { fatal: true }).decode(bytes)
  } catch {
    throw new Error('it is not UTF-8 text. Save it as UTF-8')
  }
  try {
    return JSON.parse(text)
  } catch {
    if (/^\s*</.test(text)) throw new Error('it is a web page or XML. Give the address of the JSON or YAML itself')
    return /^\s*({\s*["/]|\/[/*])/.test(text) ? parseLooseJson(text) : parseYaml(text)
  }
}

async function parseLooseJson(text: string): Promise<JsonValue> {
  const jsonc = await import('jsonc-parser')
  const errors: { error: number; offset: number; length: number }[] = []
  const document: JsonValue = jsonc.parse(text, errors, { allowTrailingComma: true })
  const [first] = errors
  if (!first) return document
  const line = text.slice(0, first.offset).split('\n').length
  throw new Error(`line ${line} is not valid JSON (${jsonc.printParseErrorCode(first.error)})`)
}

/** js-yaml, since descriptions run to tens of megabytes and it is several times as fast as the config's parser. */
async function parseYaml(text: string): Promise<JsonValue> {
  const { CORE_SCHEMA, load, mergeTag, YAMLException } = await import('js-yaml')
  try {
    const limits = { maxDepth: MAX_DEPTH, maxTotalMergeKeys: MAX_ALIASED_VALUES }
    return load(text, { schema: CORE_SCHEMA.withTags(mergeTag), json: true, ...limits }) as JsonValue
  } catch (error) {
    if (!(error instanceof YAMLException)) throw error
    const cause = PASTING_SLIPS.find(([pattern]) => pattern.test(text))?.[1]
    throw new Error(`${error.mark ? `line ${error.mark.line + 1}` : 'it'} is not valid YAML (${cause ?? error.reason})`)
  }
}

export function objectOf(value: JsonValue | undefined): JsonObject {
  return isJsonObject(value) ? value : {}
}

export function listOf(value: JsonValue | undefined): JsonValue[] {
  return Array.isArray(value) ? value : []
}

/** A description for a model to read. It cannot follow a link, so only the link's words are kept. */
export function proseOf(value: JsonValue | undefined): string {
  return textOf(value).replace(/\[([^[\]]*)\]\([^()\s]*\)/g, '$1')
}

export function textOf(value: JsonValue | undefined): string {
  return typeof value === 'string' || typeof value === 'number' ? String(value).trim() : ''
}
