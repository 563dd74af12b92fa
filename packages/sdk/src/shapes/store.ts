import { hash } from 'node:crypto'
import { isDeepStrictEqual } from 'node:util'
import type { ToolSchema } from '@sluice/core'
import { stringifyJson } from '@sluice/core/internal'
import { leavesRoom } from '../model/observed.ts'
import { isCovered, shapeOf } from './observe.ts'
import { mergeShapes, type Shape, sizeOf } from './shape.ts'
import { ShapeFiles } from './shape-files.ts'

const SAVE_DELAY_MS = 1_000
/** A shape stops growing at this many types. */
const MAX_SHAPE_SIZE = 2_000

interface Entry {
  readonly key: string
  readonly tool: string
  shape?: Shape
  isLoaded?: boolean
  isFull?: boolean
}

/** Learns the shape of each tool's results. A tool whose description or parameters change starts afresh. */
export class ShapeStore {
  readonly #files: ShapeFiles | undefined
  readonly #byKey = new Map<string, Entry>()
  readonly #bySchema = new WeakMap<ToolSchema, Entry>()
  readonly #isLearnable = new WeakMap<ToolSchema, boolean>()
  readonly #unsaved = new Set<Entry>()
  #timer: NodeJS.Timeout | undefined
  #saving = Promise.resolve()

  /** With no `folder`, shapes are kept in memory only. */
  constructor({ folder, warn }: { folder?: string; warn: (message: string) => void }) {
    this.#files = folder === undefined ? undefined : new ShapeFiles(folder, warn)
  }

  /** Takes note of a successful result, unless the tool's declared type says it all. Never touches the disk. */
  observe(schema: ToolSchema, value: unknown): void {
    if (value === undefined || !this.#canLearn(schema)) return
    const entry = this.#entryOf(schema)
    if (entry.isFull || (entry.shape && isCovered(entry.shape, value))) return
    if (!widen(entry, shapeOf(value)) || !this.#files) return
    this.#unsaved.add(entry)
    this.#timer ??= setTimeout(() => this.flush(), SAVE_DELAY_MS).unref()
  }

  /** The same object until more is learned. Do not change it. */
  get(schema: ToolSchema): Shape | undefined {
    if (!this.#canLearn(schema)) return undefined
    const entry = this.#entryOf(schema)
    if (!entry.isLoaded) this.#load(entry)
    return entry.shape
  }

  /** A `get` that keeps to its first answer about each tool, whatever is learned later. */
  freeze(): ShapeStore['get'] {
    const given = new Map<Entry, Shape | undefined>()
    return (schema) => {
      const entry = this.#entryOf(schema)
      if (!given.has(entry)) given.set(entry, this.get(schema))
      return given.get(entry)
    }
  }

  /** Saves what was learned. Call it before exit, because the timer keeps no process alive. */
  flush(): Promise<void> {
    clearTimeout(this.#timer)
    this.#timer = undefined
    return (this.#saving = this.#saving.then(() => this.#save()))
  }

  async #save(): Promise<void> {
    const entries = [...this.#unsaved]
    this.#unsaved.clear()
    for (const entry of entries) {
      // Takes in what other processes saved. One that saves in the same instant loses a detail, to be seen again.
      const saved = this.#load(entry)
      if (entry.shape && !isDeepStrictEqual(saved, entry.shape))
        await this.#files?.write(entry.key, entry.tool, entry.shape)
    }
  }

  #load(entry: Entry): Shape | undefined {
    entry.isLoaded = true
    const saved = this.#files?.read(entry.key)
    if (saved) widen(entry, saved)
    return saved
  }

  #canLearn(schema: ToolSchema): boolean {
    if (!schema.output) return true
    if (!this.#isLearnable.has(schema)) this.#isLearnable.set(schema, leavesRoom(schema.output))
    return this.#isLearnable.get(schema) === true
  }

  #entryOf(schema: ToolSchema): Entry {
    const known = this.#bySchema.get(schema)
    if (known) return known
    const key = hash('sha256', stringifyJson([schema.name, schema.description, schema.parameters]))
    const entry = this.#byKey.get(key) ?? { key, tool: schema.name }
    this.#byKey.set(key, entry)
    this.#bySchema.set(schema, entry)
    return entry
  }
}

/** Returns whether the entry's shape changed. */
function widen(entry: Entry, addition: Shape): boolean {
  const shape = entry.shape ? mergeShapes(entry.shape, addition) : addition
  entry.isFull = sizeOf(shape) > MAX_SHAPE_SIZE
  if (entry.isFull || isDeepStrictEqual(shape, entry.shape)) return false
  entry.shape = shape
  return true
}
