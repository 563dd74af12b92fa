import { readdirSync, realpathSync, statSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { contentOf, decode, type Files, isLitter, readBounded, readFolder } from '../files.ts'
import { parseAgent } from '../formats/agent.ts'
import { DEFINITION_FILES, MAX_DEFINITION_BYTES, parseJson, parseYaml } from '../formats/common.ts'
import { parseServer } from '../formats/server.ts'
import { parseSkill } from '../formats/skill.ts'
import type { Kind } from '../plan.ts'
import { type Collector, summariseAgent, summariseServer, summariseSkill } from './entry.ts'

const MAX_DEPTH = 8

/** What a file defines, by its name. */
export function kindOfFile(file: string): Kind | undefined {
  const name = basename(file)
  if (name === DEFINITION_FILES.skill) return 'skill'
  if (/(^|\.)server\.json$/.test(name)) return 'mcp-server'
  return /(^|\.)agent\.ya?ml$/.test(name) ? 'agent' : undefined
}

/** Finds every definition under a folder. A skill's own files are not searched. */
export function collectFolder(collector: Collector, catalog: string, root: string): void {
  const seen = new Set<string>()
  const visit = (folder: string, depth: number): void => {
    // People link skills into their catalog, and links can go round in a circle.
    const real = realpathSync(folder)
    if (seen.has(real)) return
    seen.add(real)
    if (depth > MAX_DEPTH) throw new Error(`it is more than ${MAX_DEPTH} folders deep`)
    const names = readdirSync(folder).filter((name) => !isLitter(name))
    for (const name of names.includes(DEFINITION_FILES.skill) ? [DEFINITION_FILES.skill] : names.sort()) {
      const path = join(folder, name)
      collector.attempt(path, () => {
        const kind = kindOfFile(name)
        if (kind) collectFile(collector, catalog, kind, path)
        else if (name.toLowerCase() === 'skill.md') throw new Error('it must be named SKILL.md, in capitals')
        else if (statSync(path).isDirectory()) visit(path, depth + 1)
      })
    }
  }
  visit(root, 0)
}

export function collectFile(collector: Collector, catalog: string, kind: Kind, file: string): void {
  const readDefinition = (): Buffer => readBounded(file, MAX_DEFINITION_BYTES)
  const bytes = readDefinition()
  if (kind === 'skill') {
    const source = dirname(file)
    // Only the few skills that a plan picks are read in full.
    const origin = {
      catalog,
      source,
      content: () => contentOf(readFolder(source)),
      read: async () => readFolder(source),
    }
    return collector.add(summariseSkill(parseSkill(bytes), bytes.length), origin)
  }
  const text = decode(bytes)
  const summary =
    kind === 'agent' ? summariseAgent(parseAgent(parseYaml(text))) : summariseServer(parseServer(parseJson(text)))
  const asFiles = (definition: Uint8Array): Files => new Map([[DEFINITION_FILES[kind], definition]])
  // The digest is of the bytes that the summary was made from, so what a person is shown is what they get.
  const content = contentOf(asFiles(bytes))
  collector.add(summary, { catalog, source: file, content: () => content, read: async () => asFiles(readDefinition()) })
}
