import { spawnSync } from 'node:child_process'
import { delimiter, isAbsolute, join } from 'node:path'
import { type Confiner, unavailable } from '../launch.ts'
import type { Layout } from '../layout.ts'
import { contains, statsOf, trace } from '../paths.ts'
import { placeGuards } from './guards.ts'
import { launcher } from './launcher.ts'
import { mountArguments, tempFolder } from './mounts.ts'
import { seccompFilter } from './seccomp.ts'

/** Programs, libraries and their settings. /run, /var, /home and /mnt are left out. */
const SYSTEM_FOLDERS = ['/usr', '/bin', '/sbin', '/lib', '/lib32', '/lib64', '/etc', '/opt', '/nix/store']
const TEMP_BYTES = 512 * 1024 * 1024
const PROBE_TIMEOUT_MS = 10_000

interface Installation {
  /** The start of every command line. */
  prefix: [command: string, ...args: string[]]
  tempOptions: string[]
  hasFilter: boolean
}

/** Looks for bubblewrap at the first launch, and again at each until it works. */
export function bubblewrap(): Confiner {
  let installation: Installation | undefined
  return (layout, { command, args, cwd, isInit, env, readablePaths = [] }) => {
    const { prefix, tempOptions, hasFilter } = (installation ??= findInstallation(layout))
    layout.expose([...SYSTEM_FOLDERS, ...readablePaths])
    const temp = tempFolder(layout)
    const variables = Object.entries({ ...(temp !== '/tmp' && { TMPDIR: temp }), ...env })
    const guards = placeGuards(layout)
    const hasGap = guards.hasHardLink || (layout.isHomeWorkspace && layout.mode === 'workspace-write')
    return {
      command: prefix[0],
      args: [
        ...prefix.slice(1),
        ...mountArguments(layout, guards, tempOptions),
        // Set inside only: a variable such as LD_PRELOAD must not reach what does the confining.
        ...variables.flatMap(([name, value]) => ['--setenv', name, value]),
        ...(isInit ? ['--as-pid-1'] : []),
        ...['--chdir', layout.follow(cwd), '--', command, ...args],
      ],
      env: {},
      enforcement: hasFilter && !hasGap ? 'full' : 'partial',
      release: guards.release,
    }
  }
}

function findInstallation(layout: Layout): Installation {
  const bwrap = findProgram('bwrap', 'bubblewrap', layout)
  const filter = seccompFilter()
  const prefix = launcher(findProgram('bash', 'bash', layout), bwrap, filter)

  const [command, ...args] = [...prefix, '--ro-bind', '/', '/', '--proc', '/proc', bwrap, '--version']
  const probe = spawnSync(command, args, { env: {}, encoding: 'utf8', timeout: PROBE_TIMEOUT_MS })
  if (probe.status !== 0) {
    throw unavailable(
      `bubblewrap is installed but fails: ${probe.error?.message ?? probe.stderr.trim()}. It needs unprivileged user ` +
        'namespaces. On Ubuntu, give bwrap an AppArmor profile that allows them; in a container, allow them for it.',
    )
  }
  const canLimitSize = !/ 0\.[0-6]\./.test(probe.stdout)
  return { prefix, tempOptions: canLimitSize ? ['--size', `${TEMP_BYTES}`] : [], hasFilter: filter !== undefined }
}

/** Searches PATH, but not the part of it that a confined process may have written. */
function findProgram(name: string, packageName: string, { workspace }: Layout): string {
  const isPlanted = (path: string): boolean => workspace !== '/' && contains(workspace, path)
  for (const folder of (process.env.PATH ?? '').split(delimiter).filter(isAbsolute)) {
    const { real, links } = trace(join(folder, name))
    const stats = statsOf(real)
    if (stats?.isFile() && stats.mode & 0o111 && ![real, ...links.map(({ path }) => path)].some(isPlanted)) return real
  }
  throw unavailable(
    `${name} is not on the PATH. Install ${packageName}: "apt install ${packageName}" on Debian or Ubuntu, ` +
      `"dnf install ${packageName}" on Fedora.`,
  )
}
