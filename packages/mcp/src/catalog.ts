import { hash } from 'node:crypto'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import type { JsonObject } from '@sluice/core'
import { isJsonObject, messageOf, replacePrivateFile, sluiceHome, stringifyJson } from '@sluice/core/internal'
import { z } from 'zod'
import type { Target } from './target.ts'

const Listing = z.object({
  tools: z.array(z.unknown()),
  prompts: z.array(z.unknown()),
  hasResources: z.boolean(),
  hasCompletions: z.boolean(),
  instructions: z.string().optional(),
})

/** What a server offers, as it said it. */
export type Listing = z.output<typeof Listing>

const Name = z.string().regex(/^\P{Cc}{1,256}$/u, 'expected 1 to 256 printable characters')
const Schema = z.custom<JsonObject>(isJsonObject, 'expected a JSON Schema object')
const Hint = z.boolean().catch(false)
const Words = z.string().optional().catch(undefined)
const lenient = <T extends z.ZodType>(part: T): z.ZodCatch<z.ZodOptional<T>> => part.optional().catch(undefined)

/** Only a name and usable parameters are essential. A flaw anywhere else costs the tool that one part. */
const ListedTool = z
  .object({
    name: Name,
    title: z.string().catch(''),
    description: z.string().catch(''),
    inputSchema: Schema.nullish().transform((schema): JsonObject => ({ type: 'object', ...schema })),
    outputSchema: lenient(Schema),
    annotations: lenient(z.object({ readOnlyHint: Hint.optional(), destructiveHint: Hint, idempotentHint: Hint })),
    execution: lenient(z.object({ taskSupport: z.string() })),
    _meta: lenient(
      z.object({ ui: lenient(z.object({ visibility: z.array(z.string()) })), 'openai/visibility': Words }),
    ),
  })
  .transform(({ execution, _meta: meta, ...tool }) => ({
    ...tool,
    needsTask: execution?.taskSupport === 'required',
    /** It is for the buttons of the server's own user interface, and a model must not call it. */
    isAppOnly: meta?.ui ? !meta.ui.visibility.includes('model') : meta?.['openai/visibility'] === 'private',
  }))

export type ListedTool = z.output<typeof ListedTool>

const Described = { name: Name, title: Words, description: Words }
const ListedPrompt = z.object({
  ...Described,
  arguments: lenient(z.array(z.object({ ...Described, required: lenient(z.boolean()) }))),
})

export type ListedPrompt = z.output<typeof ListedPrompt>

/** The usable entries of a list, by name. Of two with one name, the first counts. */
function parseEntries<T extends { name: string }>(
  Entry: z.ZodType<T>,
  kind: string,
  entries: readonly unknown[],
  problems: string[],
): Map<string, T> {
  const parsed = new Map<string, T>()
  for (const [index, entry] of entries.entries()) {
    const { data, error } = Entry.safeParse(entry)
    if (data) {
      if (!parsed.has(data.name)) parsed.set(data.name, data)
      continue
    }
    const label =
      isJsonObject(entry) && typeof entry.name === 'string' ? entry.name.slice(0, 80) : `${kind} ${index + 1}`
    const flaws = error?.issues.map(({ path, message }) => [...path, message].join(': '))
    problems.push(`${label} (${flaws?.join('; ')})`)
  }
  return parsed
}

/** A tool that the catalog should hold. */
export interface Offer {
  name: string
  /** It is registered again when this changes. */
  version: unknown
  /** Returns the function that unregisters it. */
  register(): () => unknown
}

interface CatalogHost {
  /** What to register for the list that the catalog now has. */
  offers(): Offer[]
  warn(problem: string): void
}

/** Keeps the registered tools in step with a server's list. Tools that did not change are left alone. */
export class Catalog {
  listing: Listing | undefined
  tools = new Map<string, ListedTool>()
  prompts = new Map<string, ListedPrompt>()
  readonly #host: CatalogHost
  readonly #registered = new Map<string, { signature: string; unregister: () => unknown }>()
  #lastWarning = ''

  constructor(host: CatalogHost) {
    this.#host = host
  }

  /** How many of the server's own tools are registered. */
  get size(): number {
    return [...this.#registered.keys()].filter((name) => this.tools.has(name)).length
  }

  update(listing: Listing): void {
    const problems: string[] = []
    this.listing = listing
    this.tools = parseEntries(ListedTool, 'tool', listing.tools, problems)
    this.prompts = parseEntries(ListedPrompt, 'prompt', listing.prompts, problems)
    const offers = this.#host.offers()
    const wanted = new Map(offers.map((offer) => [offer.name, { ...offer, signature: stringifyJson(offer.version) }]))

    for (const [name, { signature, unregister }] of this.#registered) {
      if (wanted.get(name)?.signature === signature) continue
      unregister()
      this.#registered.delete(name)
    }
    for (const [name, { signature, register }] of wanted) {
      if (this.#registered.has(name)) continue
      try {
        this.#registered.set(name, { signature, unregister: register() })
      } catch (error) {
        problems.push(`${name} (${messageOf(error)})`)
      }
    }
    this.#report(problems)
  }

  #report(problems: string[]): void {
    const more = problems.length > 5 ? `, and ${problems.length - 5} more` : ''
    const warning = problems.length ? `left out ${problems.slice(0, 5).join(', ')}${more}.` : ''
    if (warning && warning !== this.#lastWarning) this.#host.warn(warning)
    this.#lastWarning = warning
  }
}

/** The last listing of a server that starts on first use. Any change to its entry may change its tools. */
export class ListingFile {
  readonly #path: string

  constructor(target: Target) {
    this.#path = join(sluiceHome(), 'listings', `${hash('sha256', JSON.stringify(target))}.json`)
  }

  /** A missing or damaged file means the same: ask the server. */
  read(): Listing | undefined {
    try {
      return Listing.parse(JSON.parse(readFileSync(this.#path, 'utf8')))
    } catch {
      return undefined
    }
  }

  write(listing: Listing): Promise<void> {
    return replacePrivateFile(this.#path, stringifyJson(listing))
  }
}
