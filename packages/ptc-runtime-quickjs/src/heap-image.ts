const PAGE = 4096
const PROBE_BYTES = 64 * 1024
/** Static data ends, and the unused bottom of the stack begins, well below this. */
const STATICS_LIMIT = 512 * 1024
/** Room past the guest's stack limit, for the frames of C code that does not check it. */
const STACK_SLACK = 64 * 1024

/**
 * Resets a wasm instance by restoring its memory, which avoids `dispose()`, where QuickJS aborts.
 * Emscripten lays memory out as static data, then the stack, which grows down, then the heap.
 */
export class HeapImage {
  readonly #bytes: Uint8Array
  readonly #words: Uint32Array
  readonly #stackLow: number
  readonly #heapStart: number
  /** The index of the word in which the allocator keeps the heap's end. It never lowers it. */
  readonly #heapEndWord: number
  #statics = new Uint8Array()
  #heap = new Uint8Array()

  /** Call it before anything else is allocated. */
  constructor(
    memory: WebAssembly.Memory,
    allocator: { _malloc(size: number): number; _free(at: number): void },
    stackBytes: number,
  ) {
    const words = new Uint32Array(memory.buffer)
    this.#bytes = new Uint8Array(memory.buffer)
    this.#words = words

    // The build does not export `sbrk`, so its variable is found as the highest address that an allocation moves.
    const before = words.slice(0, STATICS_LIMIT / 4)
    const probe = allocator._malloc(PROBE_BYTES)
    let heapEndWord = 0
    for (let index = 0; index < before.length; index++) {
      const value = words[index] as number
      if (value === before[index]) continue
      const isPastProbe = value >= probe + PROBE_BYTES && value <= probe + 2 * PROBE_BYTES + PAGE
      if (isPastProbe && (!heapEndWord || value > (words[heapEndWord] as number))) heapEndWord = index
    }
    allocator._free(probe)
    if (!heapEndWord) throw new Error('This build of QuickJS has a memory layout that Sluice cannot reset.')

    this.#heapEndWord = heapEndWord
    this.#heapStart = probe - (probe % PAGE) - PAGE
    this.#stackLow = this.#heapStart - stackBytes - STACK_SLACK
  }

  /** The most that the heap has held since the last restore. */
  get heapBytes(): number {
    return (this.#words[this.#heapEndWord] as number) - this.#heapStart
  }

  save(): void {
    const lastUsed = 4 * this.#words.subarray(0, STATICS_LIMIT / 4).findLastIndex(Boolean) + 3
    // Statics that are still zero follow the last used one.
    this.#statics = this.#bytes.slice(0, lastUsed + 16 * PAGE)
    this.#heap = this.#bytes.slice(this.#heapStart, this.#heapStart + this.heapBytes)
  }

  /** Also wipes what the run left in freed memory and on the stack, so that no bug in QuickJS could read it. */
  restore(): void {
    this.#bytes.fill(0, this.#heapStart + this.#heap.length, this.#heapStart + this.heapBytes)
    this.#bytes.fill(0, this.#stackLow, this.#heapStart)
    this.#bytes.set(this.#heap, this.#heapStart)
    this.#bytes.set(this.#statics)
  }
}
