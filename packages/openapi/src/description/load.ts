import { hash } from 'node:crypto'
import { readFile } from 'node:fs/promises'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { replacePrivateFile, sluiceHome } from '@sluice/core/internal'
import { reasonOf } from '@sluice/upstream/internal'
import { type Description, MODEL_VERSION } from './model.ts'
import { type Access, inBatches, NOT_A_FILE, Sources, type Version } from './sources.ts'

/** With a copy at hand, a start does not wait long for a host that is away. */
const ANSWER_MS_WITH_COPY = 3000

export interface Loaded {
  description?: Description | undefined
  /** Why it could not be read. If there is a description all the same, that is the last copy. */
  problem?: string
  /** The local files that it was read from, or would be if they were there. */
  files: string[]
}

interface Copy {
  modelVersion: number
  /** By URL. The root's is left empty, as it may hold a key. */
  versions: [string, Version][]
  description: Description
}

/** Reads a description, or takes the copy from an earlier start if none of its files has changed. Never rejects. */
export async function loadDescription(root: URL, access?: Access): Promise<Loaded> {
  const path = join(sluiceHome(), 'apis', `${hash('sha256', root.href)}.json`)
  const isLocal = root.protocol === 'file:'
  const filesOf = (versions: Iterable<[string, Version]>): string[] => {
    const others = [...versions].flatMap(([url, { stamp }]) => (url && stamp !== NOT_A_FILE ? url : []))
    return isLocal ? [...new Set([root.href, ...others])].map((url) => fileURLToPath(url)).sort() : []
  }
  const sources = new Sources(root, access)
  const copy = await readCopy(path)
  try {
    if (copy) {
      sources.answerMs = ANSWER_MS_WITH_COPY
      const same = await inBatches(copy.versions, ([url, known]) => sources.isUnchanged(new URL(url || root), known))
      if (!same.includes(false)) return { description: copy.description, files: filesOf(copy.versions) }
    }
    // Its parsers are only loaded for a description that is new.
    const description = await (await import('./compile.ts')).compile(sources)
    const versions = [...sources.versions].map(([url, version]): [string, Version] => [
      url === root.href ? '' : url,
      version,
    ])
    const text = JSON.stringify({ modelVersion: MODEL_VERSION, versions, description } satisfies Copy)
    // Without a copy, the next start is only slower.
    await replacePrivateFile(path, text).catch(() => {})
    // Read back, it equals the copy, and keeps nothing of the source in memory.
    return { description: (JSON.parse(text) as Copy).description, files: filesOf(sources.versions) }
  } catch (error) {
    const description = isLocal ? undefined : copy?.description
    return { description, problem: reasonOf(error), files: filesOf(sources.versions) }
  }
}

/** A missing or damaged file means the same: read the description itself. */
async function readCopy(path: string): Promise<Copy | undefined> {
  try {
    const copy: Copy = JSON.parse(await readFile(path, 'utf8'))
    return copy.modelVersion === MODEL_VERSION ? copy : undefined
  } catch {
    return undefined
  }
}
