import { once } from 'node:events'
import { mkdirSync, readdirSync, readFileSync, realpathSync, writeFileSync } from 'node:fs'
import { lstat, readdir } from 'node:fs/promises'
import { basename, join, sep } from 'node:path'
import { spawnOwned } from '@sluice/core'
import { codeOf } from '@sluice/core/internal'
import spawn from 'cross-spawn'
import { z } from 'zod'
import { sha256 } from '../digest.ts'
import { readBounded } from '../files.ts'
import { check } from '../formats/common.ts'
import type { NpmPackage } from '../formats/launch.ts'

const TIMEOUT_MS = 300_000
const MAX_INSTALLED_BYTES = 512 * 2 ** 20
const STDERR_KEPT = 600

const Manifest = z.object({
  name: z.string(),
  version: z.string(),
  bin: z.union([z.string(), z.record(z.string(), z.string())]).default({}),
})

const specOf = ({ name, version }: NpmPackage): string => `${name}@${version}`

/** npm would build a dependency from git by running its scripts, so those are refused too. */
const flagsOf = ({ registry }: NpmPackage): string[] => [
  '--ignore-scripts',
  '--allow-git=none',
  ...(registry ? [`--registry=${registry}`] : []),
]

export function installArguments(wanted: NpmPackage, spec = specOf(wanted)): string[] {
  return ['install', ...flagsOf(wanted), '--save-exact', spec]
}

/** Installs a package with its dependencies into a new folder, through the user's own npm and its settings. */
export async function installPackage(wanted: NpmPackage, folder: string, signal: AbortSignal): Promise<void> {
  mkdirSync(folder)
  writeFileSync(join(folder, 'package.json'), '{ "private": true }\n')
  const spec = wanted.sha256 ? await downloadChecked(wanted, folder, signal) : specOf(wanted)
  await npm(installArguments(wanted, spec), folder, signal)

  let bytes = 0
  for (const entry of await readdir(folder, { recursive: true, withFileTypes: true })) {
    bytes += (await lstat(join(entry.parentPath, entry.name))).size
    if (bytes > MAX_INSTALLED_BYTES)
      throw new Error(`${specOf(wanted)} is over the limit of ${MAX_INSTALLED_BYTES} bytes`)
  }
  programOf(wanted, folder)
}

/** The file that starts an installed package. Throws unless it is there, at the version that was asked for. */
export function programOf(wanted: NpmPackage, folder: string): string {
  const root = join(realpathSync(folder), 'node_modules', wanted.name)
  const { name, version, bin } = check(Manifest, JSON.parse(readFileSync(join(root, 'package.json'), 'utf8')))
  if (name !== wanted.name || version !== wanted.version)
    throw new Error(`npm gave ${name}@${version} for ${specOf(wanted)}`)
  // As npx chooses: the only program, or the one that is named after the package.
  const programs = typeof bin === 'string' ? [bin] : [...new Set(Object.values(bin))]
  const program = programs.length === 1 ? programs[0] : (bin as Record<string, string>)[basename(name)]
  if (!program) throw new Error(`${specOf(wanted)} does not say which program to run`)
  const file = realpathSync(join(root, program))
  if (!file.startsWith(root + sep)) throw new Error(`the program of ${specOf(wanted)} is outside its folder`)
  return file
}

async function downloadChecked(wanted: NpmPackage, folder: string, signal: AbortSignal): Promise<string> {
  await npm(['pack', ...flagsOf(wanted), specOf(wanted)], folder, signal)
  const tarball = readdirSync(folder).find((name) => name.endsWith('.tgz')) ?? ''
  if (sha256(readBounded(join(folder, tarball), MAX_INSTALLED_BYTES)) === wanted.sha256) return `./${tarball}`
  throw new Error(`${specOf(wanted)} does not have the fileSha256 that its catalog gives`)
}

async function npm(args: string[], cwd: string, signal: AbortSignal): Promise<void> {
  const quiet = ['--no-audit', '--no-fund', '--no-update-notifier', '--loglevel=error']
  // Without these, a setting of the user's or of an enclosing `npm run` could put the package somewhere else.
  const here = ['--global=false', `--prefix=${cwd}`]
  const owned = spawnOwned('npm', [...args, ...quiet, ...here], { cwd, stdio: ['ignore', 'ignore', 'pipe'] }, spawn)
  const deadline = AbortSignal.timeout(TIMEOUT_MS)
  let stderr = ''
  owned.child.stderr?.setEncoding('utf8').on('data', (text: string) => (stderr = (stderr + text).slice(0, STDERR_KEPT)))
  try {
    const [code] = await once(owned.child, 'close', { signal: AbortSignal.any([signal, deadline]) })
    if (code !== 0) throw new Error(`npm failed.\n${stderr.trim()}`)
  } catch (error) {
    if (deadline.aborted) throw new Error(`npm did not finish within ${TIMEOUT_MS / 1000} s`)
    throw codeOf(error) === 'ENOENT' ? new Error('npm is not on the PATH. Install it') : error
  } finally {
    await owned.kill()
  }
}
