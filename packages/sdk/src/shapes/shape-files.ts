import { readFileSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { messageOf, replacePrivateFile } from '@sluice/core/internal'
import { z } from 'zod'
import { Shape } from './shape.ts'

const VERSION = 1
const MAX_FILE_BYTES = 1_000_000
const ShapeFile = z.object({ version: z.literal(VERSION), shape: Shape })

/** One file for each key, so processes that learn about different tools never meet. Nothing here throws. */
export class ShapeFiles {
  readonly #folder: string
  readonly #warn: (message: string) => void
  readonly #warned = new Set<string>()
  /** Keys whose files a newer Sluice wrote. They are never replaced. */
  readonly #newer = new Set<string>()

  constructor(folder: string, warn: (message: string) => void) {
    this.#folder = folder
    this.#warn = warn
  }

  read(key: string): Shape | undefined {
    const path = this.#pathOf(key)
    try {
      const size = statSync(path, { throwIfNoEntry: false })?.size
      if (size === undefined) return undefined
      if (size > MAX_FILE_BYTES) throw new RangeError('The file is too large.')
      const content = JSON.parse(readFileSync(path, 'utf8'))
      if (!(content.version > VERSION)) return ShapeFile.parse(content).shape
      this.#newer.add(key)
      this.#warnOnce('newer', `${path} is from a newer Sluice. Upgrade to use the result shape in it.`)
    } catch {
      this.#warnOnce('damaged', `${path} is damaged or unreadable. Its result shape will be learned again.`)
    }
    return undefined
  }

  async write(key: string, tool: string, shape: Shape): Promise<void> {
    if (this.#newer.has(key)) return
    try {
      await replacePrivateFile(this.#pathOf(key), JSON.stringify({ version: VERSION, tool, shape }))
    } catch (error) {
      this.#warnOnce(
        'write',
        `Result shapes will not outlast this process. Make ${this.#folder} writable: ${messageOf(error)}`,
      )
    }
  }

  #pathOf(key: string): string {
    return join(this.#folder, `${key}.json`)
  }

  #warnOnce(topic: string, message: string): void {
    if (this.#warned.has(topic)) return
    this.#warned.add(topic)
    this.#warn(message)
  }
}
