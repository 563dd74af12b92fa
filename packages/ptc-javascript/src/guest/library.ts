import type { JsonValue } from '@sluice/core'
import { now, randomUint32 } from './clock.ts'
import type { GuestHost } from './host.ts'
import {
  define,
  defineProperty,
  global,
  NativeError,
  NativeTypeError,
  parse,
  slice,
  stringify,
  table,
} from './intrinsics.ts'
import type { GuestEnvironment, LibraryModule } from './library/environment.ts'
import { installLocaleMethods, LIBRARY_GLOBALS } from './library/manifest.ts'

const ERROR_CLASSES = { __proto__: null, TypeError: NativeTypeError, RangeError, SyntaxError } as unknown as Record<
  string,
  ErrorConstructor | undefined
>

export interface Library extends GuestEnvironment {
  /** Opens the logs of a new run. */
  openLogs(room: number): void
  droppedLogs(): number
}

/** Defines the library's globals. Each loads its module on first use, so a run pays only for what it touches. */
export function installLibrary(host: GuestHost): Library {
  const modules = table<Record<string, unknown>>()
  let room = 0
  let dropped = 0

  const library: Library = {
    now,
    randomUint32,
    ask(...question: JsonValue[]) {
      const answer = parse(host.ask(stringify(question)))
      if (answer[0]) return answer[1]
      const error = new (ERROR_CLASSES[answer[1]] ?? NativeError)(answer[2])
      if (error.name !== answer[1]) define(error, 'name', answer[1])
      throw error
    },
    load(name) {
      const script = (): string => stringify(library.ask('script', name))
      return (modules[name] ??= (host.evaluate(script(), `${name}.js`) as LibraryModule)(library))
    },
    log(text) {
      if (room <= 0) return void dropped++
      host.log(stringify(slice(text, 0, room)))
      room -= text.length + 1
    },
    logRoom: () => (room > 0 ? room : 0),
    openLogs(size) {
      // One more than the host keeps, so that it sees the entry that overflows.
      room = size + 1
      dropped = 0
    },
    droppedLogs: () => dropped,
  }

  installLocaleMethods(library.load, 'Intl' in global)
  for (const [module, names] of Object.entries(LIBRARY_GLOBALS)) {
    for (const name of names) {
      if (name !== 'console' && name in global) continue
      const set = <T>(value: T): T => (define(global, name, value), value)
      defineProperty(global, name, { get: () => set(library.load(module)[name]), set, configurable: true })
    }
  }
  return library
}
