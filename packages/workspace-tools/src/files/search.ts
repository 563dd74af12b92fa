import { once } from 'node:events'
import { lstat } from 'node:fs/promises'
import { basename, dirname, join, posix, resolve } from 'node:path'
import { Worker } from 'node:worker_threads'
import { SluiceError } from '@sluice/core'
import { codeOf, messageOf } from '@sluice/core/internal'
import picomatch from 'picomatch'
import { Folder } from './folder.ts'
import { isSystemError, type Workspace } from './workspace.ts'

/** Entered only by a search that names them. */
const NOISE = ['.git', 'node_modules']

export interface Search {
  workspace: Workspace
  signal: AbortSignal
  match: Match
  /** A folder, or one file. */
  path: string
  /** A glob, relative to `path`. */
  pattern: string
  /** Sees each matching file, folder by folder and in order of name. Returns whether to go on. */
  visit(file: { folder: Folder; name: string; path: string }): Promise<boolean>
}

/** Walks the regular files that the policy lets it read, and follows no link. Counts the folders it could not open. */
export async function walk({ workspace, signal, match, path, pattern, visit }: Search): Promise<number> {
  const { start, glob, only } = await findStart(workspace, path, pattern)
  const wanted = compileGlob(glob)
  const maxDepth = only ? 1 : glob.includes('**') ? Number.POSITIVE_INFINITY : glob.split('/').length
  const noise = NOISE.filter((name) => !glob.includes(name))
  const ahead = start ? [{ real: start, prefix: '', depth: 1 }] : []
  let unopened = 0

  const enter = async (folder: Folder, { real, prefix, depth }: (typeof ahead)[number]): Promise<boolean> => {
    const entries = (await folder.list())
      .filter(({ name }) => (!only || name === only) && workspace.canRead(join(real, name)))
      .sort((a, b) => (a.name < b.name ? -1 : 1))
    for (const entry of entries.toReversed()) {
      if (!entry.isDirectory() || depth === maxDepth || noise.includes(entry.name)) continue
      ahead.push({ real: join(real, entry.name), prefix: `${prefix}${entry.name}/`, depth: depth + 1 })
    }
    const files = entries.filter((entry) => entry.isFile()).map(({ name }) => prefix + name)
    for (const { text } of await match(wanted, files, files.length)) {
      const name = posix.basename(text)
      if (!(await visit({ folder, name, path: workspace.display(join(real, name)) }))) return false
    }
    return true
  }

  for (let next = ahead.pop(); next; next = ahead.pop()) {
    signal.throwIfAborted()
    const place = next
    try {
      if (!(await Folder.use(place.real, (folder) => enter(folder, place)))) break
    } catch (error) {
      if (!isUnreadable(error)) throw error
      unopened++
    }
  }
  return unopened
}

/** An entry that is closed, gone or changed does not end a search. */
export function isUnreadable(error: unknown): boolean {
  return isSystemError(error) || codeOf(error) === 'PATH_CHANGED' || codeOf(error) === 'NOT_A_FILE'
}

/** The pattern's plain first parts are a path like any other, so `../*` gets no further than `..` does. */
async function findStart(
  workspace: Workspace,
  path: string,
  pattern: string,
): Promise<{ start?: string; glob: string; only?: string }> {
  const oneFile = (real: string): { start: string; glob: string; only: string } => ({
    start: dirname(real),
    glob: '*',
    only: basename(real),
  })
  const root = workspace.locate(path, 'read')
  if (!(await lstat(root)).isDirectory()) return oneFile(root)
  const { base, glob } = picomatch.scan(pattern, { nonegate: true, unescape: true })
  const start = workspace.locate(resolve(root, base), 'read')
  const stats = await lstat(start).catch(() => undefined)
  if (stats?.isDirectory()) return { start, glob: glob || '*' }
  return stats && !glob ? oneFile(start) : { glob: '*' }
}

function compileGlob(glob: string): RegExp {
  try {
    return picomatch.makeRe(glob, { dot: true, nonegate: true, debug: true })
  } catch (error) {
    throw new SluiceError(`${glob} is not a valid glob: ${messageOf(error)}`, 'INVALID_ARGS')
  }
}

const WORKER_SOURCE = `
const { parentPort } = process.getBuiltinModule('node:worker_threads')
parentPort.on('message', ({ pattern, input, limit }) => {
  const texts = typeof input === 'string' ? input.split(/\\r?\\n/) : input
  if (texts.at(-1) === '') texts.pop()
  const hits = []
  for (let index = 0; index < texts.length && hits.length < limit; index++) {
    const at = texts[index].search(pattern)
    if (at >= 0) hits.push({ index, at, text: texts[index] })
  }
  parentPort.postMessage(hits)
})`

export interface Hit {
  /** Which of the texts matched, and where in it. */
  index: number
  at: number
  text: string
}

/** Finds the texts, or the lines of one text, that match. Only one call may be open at a time. */
export type Match = (pattern: RegExp, input: string | string[], limit: number) => Promise<Hit[]>

/** A pattern can take for ever, and only a thread can be stopped in the middle of one. */
export async function withMatcher<T>(signal: AbortSignal, work: (match: Match) => Promise<T>): Promise<T> {
  const worker = new Worker(WORKER_SOURCE, { eval: true, execArgv: [], env: {} })
  const crash = new AbortController()
  worker.on('error', (error) => crash.abort(error))
  const stopped = AbortSignal.any([signal, crash.signal])
  try {
    return await work(async (pattern, input, limit) => {
      worker.postMessage({ pattern, input, limit })
      const [hits] = await once(worker, 'message', { signal: stopped })
      return hits
    })
  } finally {
    await worker.terminate()
  }
}
