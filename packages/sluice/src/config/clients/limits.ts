import type { JsonObject } from '@sluice/core'
import { matcher } from '@sluice/tools/internal'
import { z } from 'zod'

/** What one setting of a client says about one server. In a tool's name, `*` stands for any text. */
export interface Limit {
  /** Why it is off, if the user switched this very server off. That needs no warning. */
  off?: string | false
  /** Why it is off, if the user may not expect that: a blanket rule, or a limit that Sluice cannot apply. */
  blocked?: string | false
  /** If present, only these tools are offered. */
  include?: string[] | undefined
  exclude?: string[]
  /** Tools that need approval, even if they only read. */
  ask?: string[]
}

/** All of the limits at once. Where they disagree, the strictest wins. */
export function combine(limits: readonly Limit[]): Limit {
  const all = (key: 'exclude' | 'ask'): string[] => [...new Set(limits.flatMap((limit) => limit[key] ?? []))]
  const [first, ...others] = limits.flatMap(({ include }) => (include ? [include] : []))
  return {
    off: limits.find(({ off }) => off)?.off,
    blocked: limits.find(({ blocked }) => blocked)?.blocked,
    include: first && others.reduce(intersect, first),
    exclude: all('exclude'),
    ask: all('ask'),
  }
}

/** A pattern that matches the text of another pattern also matches every name that the other does. */
function intersect(a: string[], b: string[]): string[] {
  return [...new Set([...a.filter(matcher(b)), ...b.filter(matcher(a))])]
}

const ToolList = z.array(z.string(), { error: 'expected a list of tool names' }).optional()
const NullableToolList = ToolList.nullable()

/** The keys that narrow a server inside its own entry. Entries get pasted between clients, so all count in any file. */
export const EntryLimits = z
  .object({
    enabled: z.boolean().nullish(),
    disabled: z.boolean().nullish(),
    includeTools: ToolList,
    enabledTools: ToolList,
    enabled_tools: ToolList,
    tools: ToolList.catch(undefined),
    excludeTools: NullableToolList,
    disabledTools: NullableToolList,
    disabled_tools: NullableToolList,
    askTools: NullableToolList,
    sandboxEnabled: z.boolean().nullish(),
  })
  .transform((entry): Limit => {
    // Gemini CLI lets a name be followed by its arguments.
    const names = (list: string[]): string[] => list.map((name) => name.replace(/\(.*/s, ''))
    const { includeTools, enabledTools, enabled_tools, tools, excludeTools, disabledTools, disabled_tools } = entry
    const included = [includeTools, enabledTools, enabled_tools, tools?.length ? tools : undefined]
    return combine([
      {
        off: (entry.disabled === true || entry.enabled === false) && 'its entry is switched off',
        blocked: entry.sandboxEnabled === true && 'it has sandboxEnabled, and Sluice cannot confine a server',
        ask: entry.askTools ?? [],
      },
      ...included.map((list) => ({ include: list && names(list) })),
      ...[excludeTools, disabledTools, disabled_tools].map((list) => ({ exclude: names(list ?? []) })),
    ])
  })

/** The same keys in another of the client's files. A fault there must not cost the other servers. */
export const LayerLimits = EntryLimits.catch({ blocked: "one of its limits in the client's settings is not valid" })

/** The entry with `limit` spelled out in Sluice's keys. */
export function limited(entry: JsonObject, { off, blocked, include, exclude, ask }: Limit): JsonObject {
  return {
    ...entry,
    ...((off || blocked) && { disabled: true }),
    ...(include && { includeTools: include }),
    ...(exclude?.length && { excludeTools: exclude }),
    ...(ask?.length && { askTools: ask }),
  }
}

/**
 * Clients name a tool with its server in front, as in `github_create_issue`. Given a pattern for such names and one
 * server's prefix, this gives the patterns for that server's own tool names. `?` stays, and stands for one character.
 */
export function afterPrefix(pattern: string, prefix: string): string[] {
  const glob = pattern.replace(/\*+/g, '*')
  const pastStar = (at: number): number[] => (glob[at] === '*' ? [at, at + 1] : [at])
  let places = pastStar(0)
  for (const char of prefix.split('')) {
    const step = (at: number): number[] => {
      if (glob[at] === '*') return pastStar(at)
      return glob[at] === char || glob[at] === '?' ? pastStar(at + 1) : []
    }
    places = [...new Set(places.flatMap(step))]
  }
  // What follows a star is covered by the star's own place.
  return places.filter((at) => at < glob.length && glob[at - 1] !== '*').map((at) => glob.slice(at))
}

/** A name as clients pass it to a model. */
export function modelName(name: string): string {
  return name.replace(/[^\w-]/g, '_')
}

export interface Rule {
  tools: string[]
  action: 'allow' | 'ask' | 'deny'
  /** Set for a rule about every tool of the client. Asking for those is what clients do anyway. */
  isBlanket?: boolean
}

/** Rules of which the last match wins. An exception to a partial ban cannot be expressed, so that ban stays whole. */
export function lastRuleWins(rules: readonly Rule[]): Limit {
  let include: string[] | undefined
  let exclude: string[] = []
  let ask: string[] = []
  for (const { tools, action, isBlanket } of rules) {
    // Sluice's patterns have no `?`. It widens to `*` where that holds more back.
    const wide = tools.map((tool) => tool.replaceAll('?', '*'))
    const exact = tools.filter((tool) => !tool.includes('?'))
    const covers = matcher(exact)
    if (action === 'deny') {
      if (wide.includes('*')) [include, exclude] = [[], []]
      else exclude.push(...wide)
      continue
    }
    include = exact.includes('*') ? undefined : include?.concat(exact)
    exclude = exclude.filter((tool) => !covers(tool))
    ask = [...ask.filter((tool) => !covers(tool)), ...(action === 'ask' && !isBlanket ? wide : [])]
  }
  return { include, exclude, ask }
}
