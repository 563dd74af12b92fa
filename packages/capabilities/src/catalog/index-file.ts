import { statSync } from 'node:fs'
import { join } from 'node:path'
import { isJsonObject } from '@sluice/core/internal'
import { z } from 'zod'
import { digestOf } from '../digest.ts'
import { checkSize, contentOf, decode, type Files, isInside, isLitter, MAX_CONTENT_BYTES } from '../files.ts'
import { parseAgent } from '../formats/agent.ts'
import {
  check,
  DEFINITION_FILES,
  Description,
  MAX_DEFINITION_BYTES,
  Name,
  parseJson,
  parseYaml,
  Version,
} from '../formats/common.ts'
import { parseServer } from '../formats/server.ts'
import { Digest, type Kind } from '../plan.ts'
import { type Collector, summariseAgent, summariseServer, summariseSkill } from './entry.ts'
import { collectFile } from './folder.ts'
import { beside, isUrl, labelOf, readLocation } from './location.ts'

const MAX_INDEX_BYTES = 32 * 2 ** 20
/** The size of a listed skill is unknown until it is downloaded. */
const TYPICAL_SKILL_BYTES = 6000
const SECTIONS = [
  ['skills', 'skill'],
  ['servers', 'mcp-server'],
  ['agents', 'agent'],
] as const

const Items = z.array(z.unknown()).nullish()
const NO_SECTION = 'expected an index, with skills, servers or agents'
const Index = z
  .object(
    {
      version: z.literal([1, '1'], 'expected 1. A later index needs a later Sluice').optional(),
      skills: Items,
      servers: Items,
      agents: Items,
    },
    { error: NO_SECTION },
  )
  .refine((index) => SECTIONS.some(([section]) => section in index), NO_SECTION)

const ListedSkill = z.object({
  name: Name,
  description: Description,
  version: Version,
  path: z.string(),
  files: z
    .record(z.string(), Digest)
    .refine((files) => DEFINITION_FILES.skill in files, 'expected SKILL.md among them')
    .refine(
      (files) => Object.keys(files).every((path) => isInside(path) && !path.split('/').some(isLitter)),
      'expected paths inside the skill, and no hidden files',
    ),
})

export async function collectIndex(collector: Collector, index: string, signal: AbortSignal): Promise<void> {
  const catalog = labelOf(index)
  const text = decode(await readLocation(index, MAX_INDEX_BYTES, signal))
  const sections = check(Index, /\.ya?ml$/i.test(catalog) ? parseYaml(text) : parseJson(text))
  for (const [section, kind] of SECTIONS) {
    for (const [position, item] of (sections[section] ?? []).entries()) {
      collector.attempt(`${catalog}#${section}[${position}]`, () => {
        if (typeof item === 'string') collectPath(collector, index, kind, item)
        else if (kind === 'skill') collectListedSkill(collector, index, item)
        else collectInline(collector, catalog, kind, item)
      })
    }
  }
}

function collectPath(collector: Collector, index: string, kind: Kind, path: string): void {
  if (isUrl(index)) throw new Error('an index by URL must spell out its entries, so that their content is pinned')
  const found = beside(index, path)
  collectFile(collector, index, kind, statSync(found).isDirectory() ? join(found, DEFINITION_FILES[kind]) : found)
}

function collectInline(collector: Collector, catalog: string, kind: Kind, item: unknown): void {
  // The MCP registry lists each server as `{ server, _meta }`.
  const document = isJsonObject(item) && isJsonObject(item.server) ? item.server : item
  const summary = kind === 'agent' ? summariseAgent(parseAgent(document)) : summariseServer(parseServer(document))
  const text = JSON.stringify(document)
  if (text.length > MAX_DEFINITION_BYTES) throw new Error(`it is over the limit of ${MAX_DEFINITION_BYTES} bytes`)
  const files = (): Files => new Map([[DEFINITION_FILES[kind], Buffer.from(text)]])
  collector.add(summary, { catalog, source: catalog, content: () => contentOf(files()), read: async () => files() })
}

function collectListedSkill(collector: Collector, index: string, item: unknown): void {
  const skill = check(ListedSkill, item)
  const paths = Object.keys(skill.files)
  checkSize(paths.length, 0)

  async function read(signal: AbortSignal): Promise<Files> {
    const files = new Map<string, Uint8Array>()
    let room = MAX_CONTENT_BYTES
    for (const path of paths) {
      const bytes = await readLocation(beside(index, `${skill.path.replace(/\/$/, '')}/${path}`), room, signal)
      room -= bytes.length
      files.set(path, bytes)
    }
    return files
  }
  const origin = {
    catalog: labelOf(index),
    source: beside(index, skill.path),
    content: () => digestOf(skill.files),
    read,
  }
  collector.add(summariseSkill(skill, TYPICAL_SKILL_BYTES), origin)
}
