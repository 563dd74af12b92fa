import { execFile } from 'node:child_process'
import { existsSync, realpathSync } from 'node:fs'
import { delimiter, isAbsolute, join, resolve, sep } from 'node:path'
import { promisify } from 'node:util'
import { SluiceError } from '@sluice/core'
import { SECRET_KEY_VARIABLE } from '@sluice/core/internal'
import { z } from 'zod'

const OLDEST_MINOR = 10
const PROBE_TIMEOUT_MS = 20_000
const REMEDY = 'Install CPython 3.10 or later, or set the option "python" to the path of one.'

/** Older Pythons can run this too, so that they can be named in the error. */
const PROBE = `import json, os, sys
print(json.dumps({
  "implementation": sys.implementation.name, "minor": sys.version_info[1], "executable": sys.executable,
  "prefix": sys.base_exec_prefix, "stdlib": os.path.dirname(os.__file__),
}))`
const Probe = z.object({
  implementation: z.string(),
  minor: z.number(),
  executable: z.string(),
  prefix: z.string(),
  stdlib: z.string(),
})

export interface Interpreter {
  /** The real program, behind any shim or virtual environment. */
  executable: string
  /** `3.12` */
  version: string
  stdlib: string
  /** What it must read. Not its whole prefix, which may be as wide as `~/.local`. */
  paths: string[]
}

/**
 * Finds the installation behind a path, or behind the first good `name` on the PATH. That takes running it,
 * unconfined, so the search passes over any file that `isPlantable` says a program could have written.
 */
export async function findInterpreter(name: string, isPlantable: (path: string) => boolean): Promise<Interpreter> {
  const isPath = name.includes(sep)
  const folders = (process.env.PATH ?? '').split(delimiter).filter(isAbsolute)
  const candidates = (isPath ? [resolve(name)] : folders.map((folder) => join(folder, name))).filter(existsSync)
  const problems: string[] = []
  for (const candidate of candidates) {
    const found =
      !isPath && isPlantable(realpathSync(candidate))
        ? 'is in the workspace, where a program could have written it'
        : await probe(candidate)
    if (typeof found !== 'string') return found
    problems.push(`${candidate} ${found}.`)
  }
  const cause = problems.join(' ') || `${name} ${isPath ? 'does not exist' : 'is not on the PATH'}.`
  throw new SluiceError(`The Python runtime has no interpreter: ${cause} ${REMEDY}`, 'RUNTIME_UNAVAILABLE')
}

/** Gives the installation, or what is wrong with it. */
async function probe(command: string): Promise<Interpreter | string> {
  let found: z.output<typeof Probe>
  try {
    // A shim chooses its Python by files in the current folder, and a program may have written those.
    const options = { cwd: sep, timeout: PROBE_TIMEOUT_MS, env: { ...process.env, [SECRET_KEY_VARIABLE]: undefined } }
    found = Probe.parse(JSON.parse((await promisify(execFile)(command, ['-I', '-S', '-c', PROBE], options)).stdout))
  } catch {
    return 'does not run as Python 3'
  }
  const { implementation, minor, prefix, stdlib } = found
  const version = `3.${minor}`
  if (implementation !== 'cpython' || minor < OLDEST_MINOR) return `is ${implementation} ${version}`
  // A virtual environment may hold a copy of the program, and not a link to it.
  const executable = realpathSync([join(prefix, `bin/python${version}`)].find(existsSync) ?? found.executable)
  const paths = [executable, stdlib, ...['lib', 'lib64', 'share/zoneinfo', 'Python'].map((part) => join(prefix, part))]
  return { executable, version, stdlib, paths }
}
