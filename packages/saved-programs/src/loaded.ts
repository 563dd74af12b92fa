import { messageOf, ScopedEvents } from '@sluice/core/internal'
import { defineProgramTool } from '@sluice/executor-ptc/internal'
import type { User } from '@sluice/session'
import type { Context } from 'cordis'
import type { ProgramFolder } from './folder.ts'
import type { LeftOut } from './left-out.ts'
import { explain, readProgram } from './program.ts'

/** Keeps the programs of one folder registered as tools. */
export class LoadedPrograms {
  readonly #folder: ProgramFolder
  readonly #ctx: Context
  readonly #ownerOf: (name: string) => User | undefined
  readonly #loaded = new Map<string, { version: string; remove?: () => void; problem?: string }>()
  #lastFailure: string | undefined

  /** A program with no owner is everyone's. */
  constructor(ctx: Context, folder: ProgramFolder, ownerOf: (name: string) => User | undefined) {
    this.#ctx = ctx
    this.#folder = folder
    this.#ownerOf = ownerOf
  }

  get isEmpty(): boolean {
    return !this.#loaded.size && !this.#lastFailure
  }

  leftOut(isOwn: boolean): LeftOut[] {
    return [...this.#loaded].flatMap(([name, { problem }]) =>
      problem ? { name: `programs.${name}`, problem, isOwn } : [],
    )
  }

  /** Returns false if a person's file has the name. */
  async save(name: string, source: string): Promise<boolean> {
    const isSaved = await this.#folder.save(name, source)
    if (isSaved) this.#load(name, this.#folder.versions().get(name))
    return isSaved
  }

  /** With no version, the file is gone. */
  #load(name: string, version: string | undefined): void {
    const [ctx, loaded, folder] = [this.#ctx, this.#loaded, this.#folder]
    loaded.get(name)?.remove?.()
    if (version === undefined) return void loaded.delete(name)
    loaded.set(name, { version })
    try {
      const tool = defineProgramTool(ctx, { name: `programs.${name}`, ...readProgram(folder.read(name)) })
      // It can do nothing that its caller could not, so it needs no approval of its own.
      loaded.set(name, { version, remove: ctx.tools.register(tool, { trusted: true, user: this.#ownerOf(name) }) })
    } catch (error) {
      const problem = `${folder.fileOf(name)} is left out: ${explain(error)}`
      loaded.set(name, { version, problem })
      new ScopedEvents(ctx).warn(problem)
    }
  }

  loadChanges(beforeChange?: () => void): void {
    try {
      const versions = this.#folder.versions()
      const names = new Set([...this.#loaded.keys(), ...versions.keys()])
      const changed = [...names].filter((name) => this.#loaded.get(name)?.version !== versions.get(name))
      if (changed.length) beforeChange?.()
      for (const name of changed) this.#load(name, versions.get(name))
      this.#lastFailure = undefined
    } catch (error) {
      const failure = `The programs in ${this.#folder.path} cannot be read. Check that it is a folder: ${messageOf(error)}`
      if (failure !== this.#lastFailure) new ScopedEvents(this.#ctx).warn(failure)
      this.#lastFailure = failure
    }
  }
}
