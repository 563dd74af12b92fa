import { hash } from 'node:crypto'
import { lstatSync } from 'node:fs'
import { isAbsolute } from 'node:path'
import { fileURLToPath } from 'node:url'
import type { SandboxMode } from '@sluice/core'
import type { EngineSite, RunLimits } from '@sluice/ptc-runtime'
import type { ConfinedLaunch, SandboxPolicyService } from '@sluice/sandbox-policy'
import { isPlaceholder } from '@sluice/sandbox-policy/internal'
import type { Interpreter } from './interpreter.ts'

// By way of the package's root, because this file runs from `src` and from `dist`.
export const GUEST = fileURLToPath(new URL('../guest', import.meta.url))

export interface EngineLimits extends RunLimits {
  maxProcesses: number
}

export interface EngineLaunch extends ConfinedLaunch {
  mode: SandboxMode
}

/** Makes the command lines of confined engines. */
export class Launcher {
  readonly interpreter: Interpreter
  readonly #sandbox: SandboxPolicyService
  readonly #args: string[]

  constructor(sandbox: SandboxPolicyService, interpreter: Interpreter, limits: EngineLimits) {
    const settings = {
      cpu_ms: limits.cpuMs,
      memory_mb: limits.memoryMb,
      output_bytes: limits.outputBytes,
      processes: limits.maxProcesses,
      recursion: limits.stackKb,
    }
    this.interpreter = interpreter
    this.#sandbox = sandbox
    this.#args = ['-I', '-B', '-X', 'utf8', GUEST, JSON.stringify(settings)]
  }

  confine({ sandboxPolicy: policy = this.#sandbox.resolve(), cwd = policy.workspaceRoot }: EngineSite): EngineLaunch {
    const files = this.#sandbox.files(policy)
    const launch = this.#sandbox.confine(policy, {
      command: this.interpreter.executable,
      args: this.#args,
      cwd: files.accessTo(files.follow(cwd)) === 'none' ? policy.workspaceRoot : cwd,
      readablePaths: [...this.interpreter.paths, GUEST],
      // The keeper is then safe from a program's signals, and there is no other process to tamper with.
      isInit: true,
    })
    return { ...launch, mode: policy.mode }
  }

  /**
   * Equal for as long as a running engine is confined just as a new one would be. A mount stays with the file
   * that it was made on: once an editor has replaced a protected file, an older sandbox could write the new one.
   */
  key(site: EngineSite): string {
    // Seatbelt's rules go by path, and its command line differs for each launch.
    if (process.platform !== 'linux') return JSON.stringify([site.sandboxPolicy ?? this.#sandbox.resolve(), site.cwd])
    const { mode, args, release } = this.confine(site)
    try {
      return hash('sha256', JSON.stringify([mode, args, [...new Set(args)].filter(isAbsolute).map(identify)]))
    } finally {
      release()
    }
  }
}

function identify(path: string): unknown {
  const stats = lstatSync(path, { throwIfNoEntry: false })
  // A placeholder lasts only while some sandbox holds it.
  return stats && !isPlaceholder(path) && [stats.dev, stats.ino, stats.birthtimeMs]
}
