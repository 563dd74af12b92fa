import { join } from 'node:path'
import type { ToolSchema } from '@sluice/core'
import { KEPT_USERS, Recent, ScopedEvents, uuidOf } from '@sluice/core/internal'
import type { SearchDocument } from '@sluice/tool-search'
import type { Catalog } from '@sluice/tools'
import { describeSources, instructionsFor } from '@sluice/tools/internal'
import { type Context, Service } from 'cordis'
import { z } from 'zod'
import { abridgements } from './abridge.ts'
import { requireLanguage } from './languages.ts'
import type { ShapeSource } from './learned-sdk.ts'
import { isHttpOperation } from './model/tool.ts'
import { ShapeStore } from './shapes/store.ts'
import type { SdkOptions } from './typescript.ts'

declare module 'cordis' {
  interface Context {
    discovery: Discovery
  }
}

export type ToolListing = {
  name: string
  description: string
  /** The exact call path, with its types. */
  signature: string
  readOnly: boolean
  /** On the first match from a server: what that server says about the use of its tools. */
  instructions?: string
  /** Parts of it were left out for size. A search with a limit of 1 gives all. */
  abridged?: true
}

export interface DiscoveryOptions {
  /** Defaults to TypeScript. */
  language?: string
  /** With a query it defaults to 5. */
  limit?: number
  signal?: AbortSignal
}

/** What one operation of a REST API may take of a search result. */
const OPERATION_CHARS = 1700

const Config = z
  .strictObject({
    /** Where result shapes are kept across restarts. Without it they stay in memory. */
    shapesFolder: z.string().optional(),
  })
  .prefault({})

/** Finds tools and shows their types, with the result shapes that it has learned from calls. */
export class Discovery extends Service {
  static readonly inject = ['toolSearch']
  static readonly Config = Config

  /** Field names can be data, so what is learned from one user's results is shown only to them. */
  private readonly shapesOf: (account: string | undefined) => ShapeStore
  private readonly sdkOptions: SdkOptions
  private readonly documents = new WeakMap<Catalog['schemas'], SearchDocument[][]>()

  constructor(ctx: Context, config?: z.input<typeof Config>) {
    super(ctx, 'discovery')
    const warn = warnOnce(new ScopedEvents(ctx))
    const { shapesFolder: folder } = Config.parse(config)
    const local = new ShapeStore({ folder, warn })
    const others = new Recent<string, ShapeStore>(KEPT_USERS, (shapes) => void shapes.flush())
    const create = (account: string): ShapeStore =>
      new ShapeStore({ folder: folder && join(folder, 'users', uuidOf(account)), warn })
    this.shapesOf = (account) => (account ? others.obtain(account, () => create(account)) : local)
    this.sdkOptions = { warn }
    ctx.effect(() => async () => void (await Promise.all([local, ...others.values()].map((shapes) => shapes.flush()))))
  }

  /** Learns from a successful result: its keys and types, never its values. `account` is that of the tool's catalog. */
  readonly observe = (schema: ToolSchema, value: unknown, /** @internal */ account?: string): void =>
    this.shapesOf(account).observe(schema, value)

  /** The tools that match `query` best, or with no query all of them, by name. */
  async find(catalog: Catalog, query: string | undefined, options: DiscoveryOptions = {}): Promise<ToolListing[]> {
    const { language = 'typescript', limit, signal } = options
    const { renderSignature } = requireLanguage(language)
    const sdkOptions = this.withShapes(catalog)
    const found = query === undefined ? catalog.schemas.slice(0, limit) : await this.rank(catalog, query, limit, signal)
    const list = (schema: ToolSchema, typing = sdkOptions): ToolListing => {
      const { name, description, readOnly } = schema
      return { name, description, signature: renderSignature(schema, typing), readOnly }
    }
    const listings = found.map((schema) => {
      let listing = list(schema)
      // The types of a REST API can run to pages for one operation. Learned shapes must not fill the gaps again.
      for (const shorter of query !== undefined && limit !== 1 && isHttpOperation(schema) ? abridgements(schema) : []) {
        if (listing.signature.length + listing.description.length <= OPERATION_CHARS) break
        listing = { ...list(shorter, this.sdkOptions), abridged: true }
      }
      return listing
    })
    return withInstructions(listings, catalog)
  }

  /** Every tool's types, whatever their size. */
  sdk(catalog: Catalog, language = 'typescript'): string {
    const notes = describeSources(catalog).flatMap((note) => note.split(/[\n\u2028\u2029]/))
    const comments = notes.map((line) => `${language === 'python' ? '#' : '//'} ${line}\n`).join('')
    return comments + requireLanguage(language).renderSdk(catalog.schemas, this.withShapes(catalog))
  }

  private async rank(catalog: Catalog, query: string, limit = 5, signal?: AbortSignal): Promise<ToolSchema[]> {
    const indexes = this.documents.get(catalog.schemas) ?? documentsOf(catalog.schemas)
    this.documents.set(catalog.schemas, indexes)
    const ids = new Set<string>()
    for (const documents of indexes) {
      for (const { id } of await this.ctx.toolSearch.search(documents, query, { limit, signal })) ids.add(id)
      if (ids.size >= limit) break
    }
    return [...ids].slice(0, limit).flatMap((id) => catalog.entries.get(id)?.schema ?? [])
  }

  private withShapes({ entries, account }: Catalog): SdkOptions {
    const shapes = this.shapesOf(account)
    const observed: SdkOptions['observed'] = (name) => {
      const schema = entries.get(name)?.schema
      return schema && shapes.get(schema)
    }
    return { ...this.sdkOptions, observed }
  }
}

/** People search for what a tool can do, and often only a parameter's name says that. */
function withParameterNames({ description, parameters: { properties } }: ToolSchema): string {
  return [description, ...Object.keys(properties ?? {})].join(' ')
}

function withInstructions(listings: ToolListing[], catalog: Catalog): ToolListing[] {
  const unread = instructionsFor(catalog, listings)
  return listings.map((listing) => {
    const source = catalog.entries.get(listing.name)?.tool.source?.name ?? ''
    const instructions = unread.get(source)
    return instructions && unread.delete(source) ? { ...listing, instructions } : listing
  })
}

/** The learned shapes for one conversation. Each stays as it was when first asked for, so that a prompt cache holds. */
export function freezeShapes(discovery: Discovery, account: string | undefined): ShapeSource {
  return (Reflect.get(discovery, 'shapesOf') as Discovery['shapesOf'])(account).freeze()
}

/** A REST API's basic operations have the longest notes, which would rank them last. So titles are tried first. */
function documentsOf(schemas: readonly ToolSchema[]): SearchDocument[][] {
  const documents = (textOf: (schema: ToolSchema) => string): SearchDocument[] =>
    schemas.map((schema) => ({ id: schema.name, name: schema.name, description: textOf(schema) }))
  const whole = documents((schema) => (isHttpOperation(schema) ? schema.description : withParameterNames(schema)))
  if (!schemas.some(isHttpOperation)) return [whole]
  return [
    documents((schema) =>
      isHttpOperation(schema) ? schema.description.replace(/\n.*/s, '') : withParameterNames(schema),
    ),
    whole,
  ]
}

/** Types are rendered again and again, and a fault in a schema is worth one warning. */
export function warnOnce(events: ScopedEvents): (message: string) => void {
  const given = new Set<string>()
  return (message) => {
    if (!given.has(message)) events.warn(message)
    given.add(message)
  }
}
