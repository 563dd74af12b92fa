const PAGE = 4096
const PROBE_BYTES = 64 * 1024
/** Static data ends, and the unused bottom of the stack begins, well below this. */
const STATICS_LIMIT = 512 * 1024
/** Room past the guest's stack limit, for the frames of C code that does not check it. */
const STACK_SLACK = 64 * 1024

/** Emscripten lays memory out as static data, then the stack, which grows down, then the heap. */
export interface Layout {
  heapStart: number
  /** The index of the word in which the allocator keeps the heap's end. It never lowers it. */
  heapEndWord: number
}

/** The parts of memory that are in use between steps. */
export interface Contents {
  statics: Uint8Array
  heap: Uint8Array
}

/** Call it before anything else is allocated. */
export function findLayout(
  memory: WebAssembly.Memory,
  allocator: { _malloc(size: number): number; _free(at: number): void },
): Layout {
  // The build does not export `sbrk`, so its variable is found as the highest address that an allocation moves.
  const words = new Uint32Array(memory.buffer)
  const before = words.slice(0, STATICS_LIMIT / 4)
  const probe = allocator._malloc(PROBE_BYTES)
  let heapEndWord = 0
  before.forEach((old, index) => {
    const value = words[index] as number
    const isPastProbe = value >= probe + PROBE_BYTES && value <= probe + 2 * PROBE_BYTES + PAGE
    if (value !== old && isPastProbe && (!heapEndWord || value > (words[heapEndWord] as number))) heapEndWord = index
  })
  allocator._free(probe)
  if (!heapEndWord) throw new Error('This build of QuickJS has a memory layout that Sluice cannot reset.')
  return { heapStart: probe - (probe % PAGE) - PAGE, heapEndWord }
}

/** Starts and resets a wasm instance by restoring its memory, which avoids `dispose()`, where QuickJS aborts. */
export class HeapImage {
  readonly #bytes: Uint8Array
  readonly #words: Uint32Array
  readonly #stackLow: number
  readonly #heapStart: number
  readonly #heapEndWord: number

  constructor(memory: WebAssembly.Memory, { heapStart, heapEndWord }: Layout, stackBytes: number) {
    this.#bytes = new Uint8Array(memory.buffer)
    this.#words = new Uint32Array(memory.buffer)
    this.#heapEndWord = heapEndWord
    this.#heapStart = heapStart
    this.#stackLow = heapStart - stackBytes - STACK_SLACK
  }

  /** The most that the heap has held since the last restore. */
  get heapBytes(): number {
    return (this.#words[this.#heapEndWord] as number) - this.#heapStart
  }

  save(): Contents {
    const lastUsed = this.#bytes.subarray(0, STATICS_LIMIT).findLastIndex(Boolean)
    return {
      // Statics that are still zero follow the last used one.
      statics: this.#bytes.slice(0, lastUsed + 16 * PAGE),
      heap: this.#bytes.slice(this.#heapStart, this.#heapStart + this.heapBytes),
    }
  }

  /** Clears what a run left in freed memory and on the stack, so that no bug in QuickJS could read it. */
  wipe({ heap }: Contents): void {
    this.#bytes.fill(0, this.#heapStart + heap.length, this.#heapStart + this.heapBytes)
    this.#bytes.fill(0, this.#stackLow, this.#heapStart)
  }

  restore({ statics, heap }: Contents): void {
    this.#bytes.set(heap, this.#heapStart)
    this.#bytes.set(statics)
  }
}
