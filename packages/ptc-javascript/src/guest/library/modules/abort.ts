import { type LibraryModule, namedError } from '../environment.ts'

type Listener = (event: { type: 'abort'; target: unknown }) => void

const abortModule: LibraryModule = () => {
  let abort: (signal: AbortSignal, reason: unknown) => void

  class AbortSignal {
    onabort: Listener | null = null
    readonly #listeners = new Set<Listener>()
    #state: { reason: unknown } | undefined

    static {
      abort = (signal, reason = namedError('AbortError', 'This operation was aborted')) => {
        if (signal.#state) return
        signal.#state = { reason }
        for (const listener of [signal.onabort, ...signal.#listeners]) {
          listener?.call(signal, { type: 'abort', target: signal })
        }
      }
    }

    static abort(reason?: unknown): AbortSignal {
      const signal = new AbortSignal()
      abort(signal, reason)
      return signal
    }

    static timeout(ms: number): AbortSignal {
      const signal = new AbortSignal()
      setTimeout(() => abort(signal, namedError('TimeoutError', 'The operation was aborted due to timeout')), ms)
      return signal
    }

    static any(sources: Iterable<AbortSignal>): AbortSignal {
      const signal = new AbortSignal()
      for (const source of sources) {
        if (source.aborted) abort(signal, source.reason)
        else source.addEventListener('abort', () => abort(signal, source.reason))
      }
      return signal
    }

    get aborted(): boolean {
      return this.#state !== undefined
    }

    get reason(): unknown {
      return this.#state?.reason
    }

    throwIfAborted(): void {
      if (this.#state) throw this.#state.reason
    }

    addEventListener(type: string, listener: Listener): void {
      if (type === 'abort') this.#listeners.add(listener)
    }

    removeEventListener(type: string, listener: Listener): void {
      if (type === 'abort') this.#listeners.delete(listener)
    }
  }

  class AbortController {
    readonly signal = new AbortSignal()

    abort(reason?: unknown): void {
      abort(this.signal, reason)
    }
  }

  return { AbortController, AbortSignal }
}

export default abortModule
