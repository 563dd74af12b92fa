import { readdirSync } from 'node:fs'
import { homedir } from 'node:os'
import { dirname, join, parse, relative, sep } from 'node:path'
import { type SandboxMode, type SandboxPolicy, SluiceError } from '@sluice/core'
import { sluiceHome } from '@sluice/core/internal'
import { contains, nearest, type Route, statsOf, trace } from './paths.ts'

export type Access = 'none' | 'read' | 'write'

/** A policy's rules, for code on the host that touches files on a model's behalf. */
export interface FileAccess {
  /** Where the workspace really is. */
  readonly workspace: string
  /** Where an absolute path leads once its links are followed, whether or not it exists. */
  follow(path: string): string
  /** What may be done to a path that has no links in it. */
  accessTo(realPath: string): Access
}

/** Some file systems, also under Linux, take several spellings for one name. A ban must cover them all. */
const fold = (path: string): string => path.normalize('NFC').toUpperCase().toLowerCase()

/** What a policy allows at each path, as the disk stands now. Confined processes and the workspace tools share it. */
export class Layout implements FileAccess {
  readonly mode: SandboxMode
  readonly workspace: string
  readonly home: string = trace(homedir()).real
  /** Sluice's state: out of reach, whatever is granted. */
  readonly state: Route = trace(sluiceHome())
  /** Never writable, whatever is granted. */
  readonly locked: Route[]
  /** The routes to what is granted, whose links must work inside the sandbox too. */
  readonly entrances: Route[]
  /** The nearest one above a path decides. */
  readonly #grants = new Map<string, Access>()
  readonly #foldedGrants = new Map<string, Access>()

  constructor({ mode, workspaceRoot }: SandboxPolicy, protectedPaths: readonly string[]) {
    const entrance = trace(workspaceRoot)
    this.mode = mode
    this.workspace = entrance.real
    this.entrances = [entrance]
    this.locked = protectedPaths.map(trace)
    this.#checkWorkspace()

    const { root } = parse(this.workspace)
    if (mode === 'danger-full-access') {
      this.#grant(root, 'write')
    } else {
      if (this.home !== root) this.#grant(this.home, 'none')
      for (const path of this.#homeSettings()) this.#grant(path, 'none')
      this.#grant(this.workspace, mode === 'workspace-write' ? 'write' : 'read')
      // Its hooks and config name commands that the user's own git runs, unconfined.
      const git = join(this.workspace, '.git')
      if (statsOf(git)) this.locked.push(trace(git))
    }
    for (const path of ['/proc', '/dev']) this.#grant(path, 'none')
    if (this.accessTo('/sys') === 'write' && statsOf('/sys')) this.#grant('/sys', 'read')
  }

  /** Every path at which the access may differ from that of the folder above. */
  get boundaries(): string[] {
    return [...this.#grants.keys(), this.state.real, ...this.locked.map(({ real }) => real)]
  }

  /** Opens paths for reading. It passes over those that are missing, and any that a confined process could redirect. */
  expose(paths: readonly string[]): void {
    for (const route of paths.map(trace)) {
      if (route.missing || route.real === this.home) continue
      if (route.links.some(({ path }) => contains(this.workspace, path) && this.accessTo(path) !== 'none')) continue
      this.entrances.push(route)
      if (this.accessTo(route.real) === 'none') this.#grant(route.real, 'read')
    }
  }

  follow(path: string): string {
    return trace(path).real
  }

  accessTo(realPath: string): Access {
    const folded = fold(realPath)
    const covers = ({ real }: Route): boolean => contains(fold(real), folded)
    if (covers(this.state) || nearest(this.#foldedGrants, folded) === 'none') return 'none'
    const granted = nearest(this.#grants, realPath) ?? 'none'
    if (granted !== 'write') return granted
    return this.locked.some(covers) || this.#isSetting(folded) ? 'read' : 'write'
  }

  /** Whether the home folder is open only because it is the workspace. */
  get isHomeWorkspace(): boolean {
    return this.mode !== 'danger-full-access' && this.workspace === this.home
  }

  /** Told by name, so it also covers what does not exist yet. A mount cannot, so only tools on the host obey all of it. */
  #isSetting(folded: string): boolean {
    if (this.mode === 'danger-full-access') return false
    const names = relative(fold(this.workspace), folded).split(sep)
    return names.includes('.git') || (this.isHomeWorkspace && names[0]?.startsWith('.') === true)
  }

  #grant(path: string, access: Access): void {
    this.#grants.set(path, access)
    this.#foldedGrants.set(fold(path), access)
  }

  /** Keys, tokens and start-up scripts are no part of a workspace, even when the home folder is one. */
  #homeSettings(): string[] {
    if (!this.isHomeWorkspace) return []
    return readdirSync(this.home, { withFileTypes: true })
      .filter((entry) => !entry.isSymbolicLink() && (entry.name.startsWith('.') || entry.name === 'Library'))
      .map(({ name }) => join(this.home, name))
  }

  #checkWorkspace(): void {
    const refuse = (problem: string): never => {
      const message = `The workspace ${this.workspace} ${problem}. Set sandbox.workspaceRoot to a project's folder.`
      throw new SluiceError(message, 'INVALID_WORKSPACE')
    }
    if (!statsOf(this.workspace)?.isDirectory()) refuse('is not a folder')
    if (contains(this.state.real, this.workspace)) refuse('is inside SLUICE_HOME, which is never open')
    if (this.mode === 'workspace-write' && this.workspace === dirname(this.workspace)) {
      refuse('is the whole file system, which workspace-write does not open')
    }
  }
}
