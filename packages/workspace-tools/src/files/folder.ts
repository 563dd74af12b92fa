import { constants, type Dirent, type Stats } from 'node:fs'
import { type FileHandle, lstat, mkdir, open, readdir, readlink, realpath } from 'node:fs/promises'
import { basename, dirname, join } from 'node:path'
import { SluiceError } from '@sluice/core'
import { codeOf } from '@sluice/core/internal'

const { O_RDONLY, O_DIRECTORY, O_NOFOLLOW, O_NONBLOCK, O_NOCTTY } = constants

/**
 * A folder that is known to be the one whose path was checked. A confined process can swap any part of a path for a
 * link at any moment, so on Linux the folder is held open, and its entries are reached through the descriptor.
 */
export class Folder {
  readonly #address: string

  private constructor(address: string) {
    this.#address = address
  }

  /** `path` must have no links in it. */
  static async use<T>(path: string, work: (folder: Folder) => Promise<T>): Promise<T> {
    if (process.platform !== 'linux') {
      expectSame(path, await realpath(path))
      return work(new Folder(path))
    }
    const handle = await open(path, O_RDONLY | O_DIRECTORY)
    try {
      const address = `/proc/self/fd/${handle.fd}`
      expectSame(path, await readlink(address))
      return await work(new Folder(address))
    } finally {
      await handle.close()
    }
  }

  /** Makes whichever of the folders down to `path` are missing, each inside one that has been checked. */
  static async make(path: string): Promise<void> {
    try {
      await Folder.use(path, async () => {})
    } catch (error) {
      if (codeOf(error) !== 'ENOENT' || path === dirname(path)) throw error
      await Folder.make(dirname(path))
      await Folder.use(dirname(path), (parent) => mkdir(parent.entry(basename(path)), { recursive: true }))
    }
  }

  /** How to name an entry to the system, in a call that does not follow a final link. */
  entry(name: string): string {
    return join(this.#address, name)
  }

  list(): Promise<Dirent[]> {
    return readdir(this.#address, { withFileTypes: true })
  }

  /** Opens a regular file for reading. Opening a pipe must not wait for its writer. */
  async read<T>(name: string, work: (file: FileHandle, size: number) => Promise<T>): Promise<T> {
    const file = await open(this.entry(name), O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_NOCTTY)
    try {
      const stats = await file.stat()
      if (!stats.isFile()) throw notAFile(name, stats.isDirectory())
      return await work(file, stats.size)
    } finally {
      await file.close()
    }
  }

  /** The file that a write would replace, if there is one. Throws if it may not be replaced. */
  async replaceable(name: string): Promise<Stats | undefined> {
    const stats = await lstat(this.entry(name)).catch((error) => {
      if (codeOf(error) !== 'ENOENT') throw error
    })
    if (!stats) return undefined
    if (!stats.isFile()) throw notAFile(name, stats.isDirectory())
    // The rename that replaces a file ignores its permissions.
    if (!(stats.mode & constants.S_IWUSR)) throw new SluiceError(`${name} is marked read-only.`, 'EACCES')
    return stats
  }
}

function notAFile(name: string, isFolder: boolean): SluiceError {
  return new SluiceError(`${name} is ${isFolder ? 'a folder' : 'not a regular file'}. Name a file.`, 'NOT_A_FILE')
}

function expectSame(checked: string, found: string): void {
  if (found !== checked) throw new SluiceError(`${checked} changed while it was being opened.`, 'PATH_CHANGED')
}
