import { AsyncLocalStorage } from 'node:async_hooks'
import { randomUUID } from 'node:crypto'
import { relative } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { SluiceError } from '@sluice/core'
import { messageOf, ScopedEvents, untilAborted } from '@sluice/core/internal'
import { RUN_CODE, type ToolRegistry } from '@sluice/tools'
import type { Context } from 'cordis'
import type { Composition, Stage } from '../compose/composition.ts'
import type { Mount } from '../compose/parts.ts'
import { type Plan, planFor } from '../compose/plan.ts'
import { mountAgents, usesAgents } from '../compose/services.ts'
import type { LoadedConfig, Source } from '../config/source.ts'
import { inTime } from './deadline.ts'
import { editsOf } from './edits.ts'
import { changed, type Digests, WatchedFiles } from './files.ts'
import { Handover } from './handover.ts'
import { RELOAD_QUESTION } from './question.ts'
import { registryFor } from './registry.ts'
import { Steps } from './steps.ts'
import { Swapper } from './swapper.ts'
import { startWatcher, type Watcher } from './watcher.ts'

/** How long the files must stay as they are, so that a save in several writes is read whole. */
const QUIET_MS = 50

/** Loads each edit to a config's files. A step that is about to begin waits for that. */
export class Reloader implements Stage {
  readonly #steps = new Steps()
  readonly mount: Mount = (ctx, part) => {
    this.#disposal.signal.throwIfAborted()
    return new Handover(ctx, part, this.#steps)
  }
  readonly Registry: typeof ToolRegistry = registryFor(this.#steps, (signal) => this.settled(signal))

  readonly #ctx: Context
  readonly #readConfig: () => Source
  readonly #files = new WatchedFiles()
  readonly #disposal = new AbortController()
  /** Which reload the running code is part of. A plugin that looks at the tools as it starts must not wait for itself. */
  readonly #within = new AsyncLocalStorage<object>()
  #source: Source
  /** The files as they were for the version in place, for the last edit dealt with, and for Node's module cache. */
  #loaded: Digests = new Map()
  #tried: Digests = new Map()
  #imported: Digests = new Map()
  #running: { watcher: Watcher; swapper: Swapper } | undefined
  #pending: { done?: Promise<void> } | undefined

  constructor(ctx: Context, given: LoadedConfig, source: Source) {
    this.#ctx = ctx
    this.#source = source
    this.#readConfig = editsOf(given, source)
    ctx.effect(() => () => this.#disposal.abort())
  }

  /** Call it as soon as the first plan is made, so that an edit during start-up counts as one. */
  noteLoaded(): void {
    this.#follow(this.#source)
    this.#loaded = this.#tried = this.#imported = this.#files.read()
  }

  async start(composition: Composition, plan: Plan): Promise<void> {
    const ctx = this.#ctx
    const watcher = await startWatcher(ctx, this.#source.folder, () => this.#check())
    watcher.watch(this.#files.paths)
    this.#running = { watcher, swapper: new Swapper(composition, plan, this.#steps) }
    ctx.on(
      'tools/execute',
      ({ name, schema }, next) => (schema?.readOnly || name === RUN_CODE ? next() : this.#files.during(next)),
      { prepend: true },
    )
    this.#source.warn(
      'Watching the config and its plugins. This is for development: whoever can edit them changes the rules at once.',
    )
  }

  async settled(signal?: AbortSignal): Promise<void> {
    if (this.#pending && this.#within.getStore() === this.#pending) return
    for (this.#check(); this.#pending?.done; this.#check()) {
      await (signal ? untilAborted(this.#pending.done, signal) : this.#pending.done)
    }
    const breakage = this.#running?.swapper.breakage
    if (breakage) throw new SluiceError(`Nothing runs until the config is mended. ${breakage}`, 'BAD_CONFIG')
  }

  #check(): void {
    const running = this.#running
    if (!running || this.#pending || this.#disposal.signal.aborted) return
    if (!changed(this.#tried, this.#files.read()).length) return
    const pending: { done?: Promise<void> } = (this.#pending = {})
    pending.done = this.#within
      .run(pending, () => this.#reload(running.watcher, running.swapper))
      .catch((error: unknown) => {
        const outcome = running.swapper.breakage ? 'nothing runs until it is mended' : 'the last good version stays'
        if (!this.#disposal.signal.aborted)
          this.#source.warn(`The edit was not loaded, so ${outcome}. ${messageOf(error)}`)
      })
      .finally(() => {
        this.#pending = undefined
        this.#check()
      })
  }

  async #reload(watcher: Watcher, swapper: Swapper): Promise<void> {
    const digests = await this.#quietDigests()
    const edited = changed(this.#tried, digests)
    this.#tried = digests
    if (!edited.length || !(await this.#confirm(digests))) return

    const source = this.#readConfig()
    const stuck = watcher.forget(changed(this.#imported, digests))
    if (stuck.length) source.warn(`${this.#name(stuck)} cannot be reloaded. Start Node with --expose-internals.`)
    // The files of an edit that fails are watched too, because the cure is in one of them.
    const plan = await inTime(planFor(source)).finally(() => {
      this.#follow(this.#source, source)
      this.#tried = this.#imported = new Map([...this.#files.read(), ...digests])
    })
    // What was read may be newer than what was confirmed. The next reload deals with it.
    if (changed(digests, this.#files.read()).length) return

    if (usesAgents(source.config) && !this.#ctx.get('agents'))
      await mountAgents(this.#ctx, source.config, source.origin)
    try {
      await swapper.swap(plan)
    } finally {
      // A new runtime changes what a model is shown, and no tool.
      new ScopedEvents(this.#ctx).notify('tools/change', undefined)
    }
    this.#source = source
    this.#loaded = this.#tried
    this.#follow(source)
    const reloaded = edited.filter((file) => !stuck.includes(file))
    if (reloaded.length) source.warn(`Reloaded ${this.#name(reloaded)}.`)
  }

  #follow(...sources: Source[]): void {
    this.#disposal.signal.throwIfAborted()
    this.#files.follow(sources)
    this.#running?.watcher.watch(this.#files.paths)
  }

  async #quietDigests(): Promise<Digests> {
    for (let before = this.#files.read(); ; ) {
      await sleep(QUIET_MS, undefined, { signal: this.#disposal.signal })
      const after = this.#files.read()
      if (!changed(before, after).length) return after
      before = after
    }
  }

  /** A tool that could rewrite a watched file could lift its own limits. Returns whether `digests` may be loaded. */
  async #confirm(digests: Digests): Promise<boolean> {
    const { suspects } = this.#files
    for (const file of suspects)
      if (!digests.has(file) || digests.get(file) === this.#loaded.get(file)) suspects.delete(file)
    if (!suspects.size) return true

    const files = [...suspects]
    const reason = `${this.#name(files)} changed while a tool was writing`
    const question = { callId: randomUUID(), name: RELOAD_QUESTION, arguments: { files }, reason }
    const outcome = await this.#ctx.approval.request({ ...question, signal: this.#disposal.signal })
    if (outcome !== 'allowed-once') {
      const answer = outcome === 'unavailable' ? 'there is nobody to confirm it' : 'it was not confirmed'
      throw new Error(`${reason}, and ${answer}. Undo that change, or review it and restart.`)
    }
    // The answer is about what was there when the question was asked.
    if (changed(digests, this.#files.read()).length) return false
    suspects.clear()
    return true
  }

  #name(files: readonly string[]): string {
    return files.map((file) => relative(this.#source.folder, file)).join(', ')
  }
}
