import { AsyncLocalStorage } from 'node:async_hooks'
import { randomUUID } from 'node:crypto'
import { relative } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { SluiceError } from '@sluice/core'
import { messageOf, ScopedEvents, untilAborted } from '@sluice/core/internal'
import { RUN_CODE } from '@sluice/tools'
import type { Context } from 'cordis'
import type { Composition, Mounter } from '../compose/composition.ts'
import type { Mount } from '../compose/parts.ts'
import { mountAgents, type Plan, planFor } from '../compose/plan.ts'
import { forgetModules } from '../compose/plugins.ts'
import type { Source } from '../config/source.ts'
import { changed, type Digests, WatchedFiles } from './files.ts'
import { inTime, mountReplaceable } from './handover.ts'
import { Steps } from './steps.ts'

/** The `name` of the approval request that asks whether to load a file which a tool may have written. */
export const RELOAD_QUESTION = 'sluice/reload'

/** The files are read before each step, and this often besides. Unlike a watch, that also sees a file that appears. */
const POLL_MS = 250
/** How long the files must stay as they are, so that a save in several writes is read whole. */
const QUIET_MS = 50

/** Loads each edit to a config's files. A step that is about to begin waits for that. */
export class Reloader implements Mounter {
  readonly mount: Mount = (ctx, part) => {
    this.#disposal.signal.throwIfAborted()
    return mountReplaceable(ctx, part, this.#steps)
  }

  readonly #ctx: Context
  readonly #readConfig: () => Source
  readonly #files = new WatchedFiles()
  readonly #disposal = new AbortController()
  /** Which reload the running code is part of. A plugin that looks at the tools as it starts must not wait for itself. */
  readonly #within = new AsyncLocalStorage<object>()
  readonly #steps: Steps
  /** The last version that worked. */
  #good: { source: Source; plan: Plan; digests: Digests }
  /** The files as they were for the last edit that was dealt with, and for Node's module cache. */
  #tried: Digests = new Map()
  #imported: Digests = new Map()
  #composition: Composition | undefined
  #pending: { done?: Promise<void> } | undefined
  /** Why even the last good version is not in place, if it is not. A guard may then be missing, so nothing may run. */
  #failure: string | undefined

  /** Call it as soon as the first plan is made, so that an edit during start-up counts as one. */
  constructor(ctx: Context, readConfig: () => Source, source: Source, plan: Plan) {
    this.#ctx = ctx
    this.#readConfig = readConfig
    this.#files.follow([source])
    this.#tried = this.#imported = this.#files.read()
    this.#good = { source, plan, digests: this.#tried }
    this.#steps = new Steps(ctx, (signal) => this.settled(signal))
    ctx.provide('hotReload', this.#steps)
    ctx.effect(() => () => this.#disposal.abort())
  }

  start(composition: Composition): void {
    const ctx = this.#ctx
    this.#composition = composition
    const timer = setInterval(() => this.#check(), POLL_MS)
    ctx.effect(() => () => clearInterval(timer))
    ctx.on(
      'tools/execute',
      ({ name, schema }, next) => (schema?.readOnly || name === RUN_CODE ? next() : this.#files.during(next)),
      { prepend: true },
    )
    this.#good.source.warn(
      'Watching the config and its plugins. This is for development: whoever can edit them changes the rules at once.',
    )
  }

  async settled(signal?: AbortSignal): Promise<void> {
    if (this.#pending && this.#within.getStore() === this.#pending) return
    for (this.#check(); this.#pending?.done; this.#check()) {
      await (signal ? untilAborted(this.#pending.done, signal) : this.#pending.done)
    }
    if (this.#failure) throw new SluiceError(`Nothing runs until the config is mended. ${this.#failure}`, 'BAD_CONFIG')
  }

  #check(): void {
    const composition = this.#composition
    if (!composition || this.#pending || this.#disposal.signal.aborted) return
    this.#ctx.emit('reload/poll', () => this.#steps.nextVersion())
    if (!changed(this.#tried, this.#files.read()).length) return
    const pending: { done?: Promise<void> } = (this.#pending = {})
    pending.done = this.#within
      .run(pending, () => this.#reload(composition))
      .catch((error: unknown) => {
        const outcome = this.#failure ? 'nothing runs until it is mended' : 'the last good version stays'
        if (!this.#disposal.signal.aborted)
          this.#good.source.warn(`The edit was not loaded, so ${outcome}. ${messageOf(error)}`)
      })
      .finally(() => {
        this.#pending = undefined
        this.#check()
      })
  }

  async #reload(composition: Composition): Promise<void> {
    const digests = await this.#quietDigests()
    const edited = changed(this.#tried, digests)
    this.#tried = digests
    if (!edited.length || !(await this.#confirm(digests))) return

    const source = this.#readConfig()
    const stuck = forgetModules(changed(this.#imported, digests))
    if (stuck.length) source.warn(`${this.#name(stuck)} cannot be reloaded. Start Node with --expose-internals.`)
    // The files of an edit that fails are watched too, because the cure is in one of them.
    const plan = await inTime(planFor(source)).finally(() => {
      this.#files.follow([this.#good.source, source])
      this.#tried = this.#imported = new Map([...this.#files.read(), ...digests])
    })
    // What was read may be newer than what was confirmed. The next reload deals with it.
    if (changed(digests, this.#files.read()).length) return

    this.#disposal.signal.throwIfAborted()
    await mountAgents(this.#ctx, source)
    try {
      await this.#swap(composition, plan)
    } finally {
      // A new runtime changes what a model is shown, and no tool.
      new ScopedEvents(this.#ctx).notify('tools/change', undefined)
    }
    this.#good = { source, plan, digests: this.#tried }
    this.#files.follow([source])
    const reloaded = edited.filter((file) => !stuck.includes(file))
    if (reloaded.length) source.warn(`Reloaded ${this.#name(reloaded)}.`)
  }

  /** Moves to a new plan, or else back to the last one that worked. No step begins meanwhile. */
  async #swap(composition: Composition, plan: Plan): Promise<void> {
    const mayOverlap = !this.#steps.isIdle
    this.#steps.nextVersion()
    try {
      await composition.apply(plan)
      this.#failure = undefined
    } catch (error) {
      this.#failure = await composition.apply(this.#good.plan).then(() => undefined, messageOf)
      if (this.#failure === undefined || !mayOverlap) throw error
      // Neither version starts, so the copy that still serves a step may hold what both need, such as a port.
      await this.#steps.ended()
      await this.#swap(composition, plan)
    }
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
    const { unconfirmed } = this.#files
    for (const file of unconfirmed)
      if (!digests.has(file) || digests.get(file) === this.#good.digests.get(file)) unconfirmed.delete(file)
    if (!unconfirmed.size) return true

    const files = [...unconfirmed]
    const reason = `${this.#name(files)} changed while a tool was writing`
    const question = { callId: randomUUID(), name: RELOAD_QUESTION, arguments: { files }, reason }
    const outcome = await this.#ctx.approval.request({ ...question, signal: this.#disposal.signal })
    if (outcome !== 'allowed-once') {
      const answer = outcome === 'unavailable' ? 'there is nobody to confirm it' : 'it was not confirmed'
      throw new Error(`${reason}, and ${answer}. Undo that change, or review it and restart.`)
    }
    // The answer is about what was there when the question was asked.
    if (changed(digests, this.#files.read()).length) return false
    unconfirmed.clear()
    return true
  }

  #name(files: readonly string[]): string {
    return files.map((file) => relative(this.#good.source.folder, file)).join(', ')
  }
}
