import { Worker } from 'node:worker_threads'
import { SluiceError } from '@sluice/core'
import { messageOf, stringifyJson } from '@sluice/core/internal'
import { explainMiss } from '@sluice/ptc-javascript/internal'
import type { Catalog } from '@sluice/tools'
import type { Context } from 'cordis'
import { z } from 'zod'
import type { Mistake } from './mistakes.ts'
import type { CheckAnswer, CheckRequest } from './worker.ts'

declare module 'cordis' {
  interface Context {
    /** @internal */
    typeCheck: TypeCheck
  }
}

export type TypeFinding = { line: number; column: number; message: string }

// By way of the package's root, because this file also runs from `src`.
const WORKER = new URL('../../dist/check/worker.js', import.meta.url)
const MEMORY_MB = 512
/** The executor's own tools, which are in no catalog. */
const UNLISTED = ['search_tools', 'get_result']

const Config = z
  .strictObject({
    /** How long one check may take, with the loading of the compiler. */
    timeoutMs: z.int().positive().default(15_000),
  })
  .prefault({})

/** Finds the certain mistakes in a program, with the TypeScript compiler in a thread that starts on first use. */
export class TypeCheck {
  static readonly Config = Config

  readonly #timeoutMs: number
  readonly #waiting = new Map<number, (answer: CheckAnswer) => void>()
  #worker: Worker | undefined
  #lastId = 0

  constructor(ctx: Context, config?: z.input<typeof Config>) {
    this.#timeoutMs = Config.parse(config).timeoutMs
    ctx.provide('typeCheck', this)
    ctx.effect(() => () => this.#stop('it was unloaded'))
  }

  /** Rejects with `CHECK_UNAVAILABLE` if the compiler cannot answer. */
  async check(code: string, catalog: Catalog): Promise<TypeFinding[]> {
    const tools = toolsNamedIn(code, catalog).map(({ name, parameters, output }) => ({
      name,
      parameters,
      ...(output && { output }),
    }))
    const mistakes = await this.#ask(code, stringifyJson(tools))
    return mistakes.flatMap(({ tool, ...finding }) => {
      if (tool === undefined) return finding
      if (catalog.entries.has(tool) || UNLISTED.includes(tool)) return []
      const unavailable = Object.fromEntries(catalog.unavailable?.map(({ name, reason }) => [name, reason]) ?? [])
      return {
        ...finding,
        message: explainMiss(
          'tools',
          tool,
          catalog.schemas.map(({ name }) => name),
          unavailable,
        ),
      }
    })
  }

  async #ask(code: string, tools: string): Promise<Mistake[]> {
    const id = ++this.#lastId
    const { promise, resolve } = Promise.withResolvers<CheckAnswer>()
    ;(this.#worker ??= this.#start()).postMessage({ id, code, tools } satisfies CheckRequest)
    this.#waiting.set(id, resolve)
    const timer = setTimeout(() => this.#stop(`it took more than ${this.#timeoutMs} ms`), this.#timeoutMs)
    const answer = await promise
    clearTimeout(timer)
    this.#waiting.delete(id)
    if ('mistakes' in answer) return answer.mistakes
    throw new SluiceError(`The type check has no answer: ${answer.failure}.`, 'CHECK_UNAVAILABLE')
  }

  #start(): Worker {
    const worker = new Worker(WORKER, { env: {}, execArgv: [], resourceLimits: { maxOldGenerationSizeMb: MEMORY_MB } })
    worker.on('message', (answer: CheckAnswer) => this.#waiting.get(answer.id)?.(answer))
    worker.on('error', (error) => worker === this.#worker && this.#stop(messageOf(error)))
    // After the listeners, since adding one holds the process again.
    worker.unref()
    return worker
  }

  /** The next check starts a new thread. */
  async #stop(failure: string): Promise<void> {
    const worker = this.#worker
    this.#worker = undefined
    for (const [id, settle] of this.#waiting) settle({ id, failure })
    await worker?.terminate()
  }
}

type Schemas = Catalog['schemas']

const WORD = /[\w$]+/g
const indexes = new WeakMap<Catalog['schemas'], Map<string, Schemas>>()

/** The tools with every word of their name in the text. The others are never looked at, however many there are. */
export function toolsNamedIn(code: string, catalog: Catalog): Schemas {
  const index =
    indexes.get(catalog.schemas) ?? Map.groupBy(catalog.schemas, ({ name }) => name.match(WORD)?.at(-1) ?? '')
  indexes.set(catalog.schemas, index)
  const words = new Set(['', ...(code.match(WORD) ?? [])])
  const isNamed = ({ name }: Schemas[number]): boolean => (name.match(WORD) ?? []).every((word) => words.has(word))
  return [...words].flatMap((word) => index.get(word)?.filter(isNamed) ?? [])
}
