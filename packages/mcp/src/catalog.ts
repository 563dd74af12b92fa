import type { JsonObject } from '@sluice/core'
import { isJsonObject, messageOf, stringifyJson } from '@sluice/core/internal'
import { z } from 'zod'

const Schema = z.custom<JsonObject>(isJsonObject, 'expected a JSON Schema object')
const Hint = z.boolean().catch(false)

/** Only a name and usable parameters are essential. A flaw anywhere else costs the tool that one part. */
const ListedTool = z.object({
  name: z.string().regex(/^\P{Cc}{1,256}$/u, 'expected 1 to 256 printable characters'),
  title: z.string().catch(''),
  description: z.string().catch(''),
  inputSchema: Schema.nullish().transform((schema): JsonObject => ({ type: 'object', ...schema })),
  outputSchema: Schema.optional().catch(undefined),
  annotations: z.object({ readOnlyHint: Hint, idempotentHint: Hint }).optional().catch(undefined),
})

export type ListedTool = z.output<typeof ListedTool>

interface CatalogHost {
  /** Returns the function that unregisters the tool. */
  register(tool: ListedTool): () => unknown
  /** Whether the config lets a tool of this name through. */
  offers(name: string): boolean
  warn(problem: string): void
}

/** Keeps the registered tools in step with a server's list. Tools that did not change are left alone. */
export class Catalog {
  readonly #host: CatalogHost
  readonly #registered = new Map<string, { signature: string; unregister: () => unknown }>()
  #lastWarning = ''

  constructor(host: CatalogHost) {
    this.#host = host
  }

  get size(): number {
    return this.#registered.size
  }

  /** Returns whether anything changed. */
  update(entries: readonly unknown[]): boolean {
    const problems: string[] = []
    const wanted = parseEntries(entries, problems)
    for (const name of wanted.keys()) if (!this.#host.offers(name)) wanted.delete(name)
    let changed = false

    for (const [name, { signature, unregister }] of this.#registered) {
      if (wanted.has(name) && stringifyJson(wanted.get(name)) === signature) continue
      unregister()
      this.#registered.delete(name)
      changed = true
    }
    for (const [name, tool] of wanted) {
      if (this.#registered.has(name)) continue
      try {
        this.#registered.set(name, { signature: stringifyJson(tool), unregister: this.#host.register(tool) })
        changed = true
      } catch (error) {
        problems.push(`${name} (${messageOf(error)})`)
      }
    }
    this.#report(problems)
    return changed
  }

  #report(problems: string[]): void {
    const more = problems.length > 5 ? `, and ${problems.length - 5} more` : ''
    const warning = problems.length ? `left out ${problems.slice(0, 5).join(', ')}${more}.` : ''
    if (warning && warning !== this.#lastWarning) this.#host.warn(warning)
    this.#lastWarning = warning
  }
}

/** Of two tools with one name, the first counts. */
function parseEntries(entries: readonly unknown[], problems: string[]): Map<string, ListedTool> {
  const tools = new Map<string, ListedTool>()
  for (const [index, entry] of entries.entries()) {
    const { data: tool, error } = ListedTool.safeParse(entry)
    if (tool) {
      if (!tools.has(tool.name)) tools.set(tool.name, tool)
      continue
    }
    const label = isJsonObject(entry) && typeof entry.name === 'string' ? entry.name.slice(0, 80) : `tool ${index + 1}`
    const flaws = error.issues.map(({ path, message }) => [...path, message].join(': '))
    problems.push(`${label} (${flaws.join('; ')})`)
  }
  return tools
}
