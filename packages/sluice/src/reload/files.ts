import { hash } from 'node:crypto'
import { readFileSync, statSync } from 'node:fs'
import { codeOf, messageOf, stringifyJson } from '@sluice/core/internal'
import { pluginFiles } from '../compose/plugins.ts'
import { readDocument } from '../config/document.ts'
import { importsOf, serversOf } from '../config/servers.ts'
import type { Source } from '../config/source.ts'

/** What each file holds, in short. */
export type Digests = ReadonlyMap<string, string>

/** The files that both know, and that differ. */
export function changed(before: Digests, after: Digests): string[] {
  return [...after].flatMap(([file, digest]) => (before.has(file) && before.get(file) !== digest ? file : []))
}

/** The files of a config, and which of them changed while a tool was writing. */
export class WatchedFiles {
  /** These stay until a person has confirmed them. */
  readonly suspects = new Set<string>()
  #readers = new Map<string, () => string>()
  #seen: Digests = new Map()
  #writes = 0

  get paths(): string[] {
    return [...this.#readers.keys()]
  }

  follow(sources: readonly Source[]): void {
    const readers = new Map<string, () => string>()
    for (const source of sources) {
      for (const file of importsOf(source)) readers.set(file, this.#readers.get(file) ?? serverReader(file))
      for (const file of [source.configFile, ...pluginFiles(source)]) {
        if (file) readers.set(file, () => attempt(() => readFileSync(file)))
      }
    }
    this.#readers = readers
  }

  read(): Digests {
    const now = new Map(this.#readers.entries().map(([file, read]) => [file, read()]))
    if (this.#writes) for (const file of changed(this.#seen, now)) this.suspects.add(file)
    this.#seen = now
    return now
  }

  /** Reads the files at both ends of a write, so that it does not matter how late the watcher reports a change. */
  async during<T>(write: () => Promise<T>): Promise<T> {
    this.read()
    this.#writes++
    try {
      return await write()
    } finally {
      this.read()
      this.#writes--
    }
  }
}

/** A client keeps much else in the file that lists its servers. It can be large, and it changes all the time. */
function serverReader(file: string): () => string {
  let last = { stamp: '', digest: '' }
  return () => {
    const stamp = attempt(() => {
      const { ino, size, ctimeMs } = statSync(file)
      return `${ino} ${size} ${ctimeMs}`
    })
    if (stamp !== last.stamp)
      last = { stamp, digest: attempt(() => stringifyJson(serversOf(readDocument(file), file))) }
    return last.digest
  }
}

function attempt(read: () => string | Buffer): string {
  try {
    return hash('sha256', read())
  } catch (error) {
    return `${codeOf(error)} ${messageOf(error)}`
  }
}
