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

/** `--new-session` takes away the terminal, on which a process could type an answer to its own question. */
const ISOLATION = ['--unshare-all', '--unshare-user', '--cap-drop', 'ALL', '--new-session', '--die-with-parent']

const [FILTER_FD, STATUS_FD] = [200, 201]

/**
 * `--die-with-parent` takes hold only once the sandbox is set up, so a kill in the first milliseconds would leave it
 * running. This watcher, in a group of its own, learns the sandbox's pid from bubblewrap's status pipe and kills it
 * when that pipe closes. Its /proc folder stays tied to the process, which makes a reused pid safe.
 */
const WATCHER = `watch() {
  for fd in {3..15}; do exec {fd}<&-; done
  read -r status && [[ $status =~ [0-9]+ ]] && cd "/proc/$BASH_REMATCH" || return
  if kill -0 ${process.pid}; then while read -r status; do :; done; fi
  if [[ -e stat ]]; then kill -KILL "$BASH_REMATCH"; fi
}`

/** Node keeps only the first 16 descriptors that the host inherited from its children. */
const CLOSE_INHERITED = 'cd /proc/self/fd && for fd in *; do if ((fd > 15)); then exec {fd}<&-; fi; done; cd /'

/** The start of a command line. bash opens the descriptors that bubblewrap needs, and then becomes bubblewrap. */
function launcher(bash: string, bwrap: string, filter: Buffer | undefined): [string, ...string[]] {
  const script = [
    CLOSE_INHERITED,
    WATCHER,
    `exec ${STATUS_FD}> >(exec >/dev/null 2>&1; set -m; watch <&0 &)`,
    'wait $! 2>/dev/null',
    filter ? `exec ${FILTER_FD}< <(printf '${filter.toString('hex').replace(/../g, '\\x$&')}')` : '',
    'exec -c "$@"',
  ]
  const descriptors = ['--json-status-fd', `${STATUS_FD}`, ...(filter ? ['--seccomp', `${FILTER_FD}`] : [])]
  return [bash, '--norc', '-c', script.join('\n'), 'sluice-sandbox', bwrap, ...descriptors, ...ISOLATION]
}
