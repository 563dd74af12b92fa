import { spawnSync } from 'node:child_process'
import { delimiter, isAbsolute, join } from 'node:path'
import { type Confiner, unavailable } from '../launch.ts'
import type { Layout } from '../layout.ts'
import { contains, statsOf, trace } from '../paths.ts'
import { placeGuards } from './guards.ts'
import { mountArguments, tempFolder } from './mounts.ts'
import { seccompFilter } from './seccomp.ts'

/** Programs, libraries and their settings. /run, /var, /home and /mnt are left out. */
const SYSTEM_FOLDERS = ['/usr', '/bin', '/sbin', '/lib', '/lib32', '/lib64', '/etc', '/opt', '/nix/store']
const TEMP_BYTES = 512 * 1024 * 1024
const PROBE_TIMEOUT_MS = 10_000
const FILTER_FD = 200

/** `--new-session` takes away the terminal, on which a process could type an answer to its own question. */
const ISOLATION = ['--unshare-all', '--unshare-user', '--cap-drop', 'ALL', '--new-session', '--die-with-parent']

interface Installation {
  /** The start of every command line. */
  launcher: [command: string, ...args: string[]]
  tempOptions: string[]
  hasFilter: boolean
}

/** Looks for bubblewrap at the first launch, and again at each until it works. */
export function bubblewrap(): Confiner {
  let installation: Installation | undefined
  return (layout, { command, args, cwd, env, readablePaths = [] }) => {
    const { launcher, tempOptions, hasFilter } = (installation ??= findInstallation(layout))
    layout.expose([...SYSTEM_FOLDERS, ...readablePaths])
    const temp = tempFolder(layout)
    const variables = Object.entries({ ...(temp !== '/tmp' && { TMPDIR: temp }), ...env })
    const guards = placeGuards(layout)
    const hasGap = guards.hasHardLink || (layout.isHomeWorkspace && layout.mode === 'workspace-write')
    return {
      command: launcher[0],
      args: [
        ...launcher.slice(1),
        ...mountArguments(layout, guards, tempOptions),
        // Set inside only: a variable such as LD_PRELOAD must not reach what does the confining.
        ...variables.flatMap(([name, value]) => ['--setenv', name, value]),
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
  const launcher: Installation['launcher'] = filter
    ? [findProgram('bash', 'bash', layout), ...feedFilter(filter), bwrap, '--seccomp', `${FILTER_FD}`, ...ISOLATION]
    : [bwrap, ...ISOLATION]

  const [command, ...args] = [...launcher, '--ro-bind', '/', '/', '--proc', '/proc', bwrap, '--version']
  const probe = spawnSync(command, args, { env: {}, encoding: 'utf8', timeout: PROBE_TIMEOUT_MS })
  if (probe.status !== 0) {
    throw unavailable(
      `bubblewrap is installed but fails: ${probe.error?.message ?? probe.stderr.trim()}. It needs unprivileged user ` +
        'namespaces. On Ubuntu, give bwrap an AppArmor profile that allows them; in a container, allow them for it.',
    )
  }
  const canLimitSize = !/ 0\.[0-6]\./.test(probe.stdout)
  return { launcher, tempOptions: canLimitSize ? ['--size', `${TEMP_BYTES}`] : [], hasFilter: filter !== undefined }
}

/**
 * bubblewrap reads a filter only from a descriptor. bash opens one and then becomes bubblewrap, with the same pid.
 * It also closes what the host inherited: Node keeps only the first 16 such descriptors from its children.
 */
function feedFilter(filter: Buffer): string[] {
  const script = [
    'cd /proc/self/fd && for fd in *; do if ((fd > 15)); then exec {fd}<&-; fi; done; cd /',
    `exec ${FILTER_FD}< <(printf '${filter.toString('hex').replace(/../g, '\\x$&')}')`,
    'exec -c "$@"',
  ]
  return ['--norc', '-c', script.join('\n'), 'sluice-sandbox']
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
