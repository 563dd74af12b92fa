// Untested: this has not run on macOS yet.
import { spawnSync } from 'node:child_process'
import { existsSync, mkdtempSync, realpathSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { onceOrAtExit } from './cleanup.ts'
import { type ConfinedLaunch, type Launch, unavailable } from './launch.ts'
import type { Access, Layout } from './layout.ts'
import { outermostFirst } from './paths.ts'

const SANDBOX_EXEC = '/usr/bin/sandbox-exec'
const SYSTEM_FOLDERS = [
  ...['/usr', '/bin', '/sbin', '/opt', '/etc', '/nix/store', '/var/select', '/var/db/timezone', '/var/db/dyld'],
  ...['/System/Library', '/System/Cryptexes', '/System/Volumes/Preboot/Cryptexes'],
  ...['/Library/Apple', '/Library/Developer', '/Library/Frameworks', '/Applications/Xcode.app'],
]

/** Whatever is not named is denied, the network and Unix sockets included. A later rule beats an earlier one. */
const BASE = `(version 1)
(deny default)
(allow process-exec process-fork)
(allow signal process-info* (target same-sandbox))
(allow sysctl-read (sysctl-name-prefix "hw.") (sysctl-name-prefix "kern.os") (sysctl-name "kern.hostname" "kern.version" "kern.argmax"))
(allow ipc-posix-sem)
(allow mach-lookup (global-name "com.apple.system.opendirectoryd.libinfo"))
(allow file-read-metadata)
(allow file-read* (literal "/"))`

const DEVICES = `(allow file-read* file-write-data (literal "/dev/null" "/dev/zero" "/dev/random" "/dev/urandom") (subpath "/dev/fd"))`

const RULES: Record<Access, (filter: string) => string> = {
  none: (filter) => `(deny file-read-data file-read-xattr file-write* ${filter})`,
  read: (filter) => `(allow file-read-data file-read-xattr ${filter}) (deny file-write* ${filter})`,
  write: (filter) => `(allow file-read-data file-read-xattr file-write* ${filter})`,
}

/** Enforcement is partial: macOS cannot tie a process's life to that of its parent. */
export function seatbelt(layout: Layout, { command, args, cwd, env, readablePaths = [] }: Launch): ConfinedLaunch {
  if (!existsSync(SANDBOX_EXEC)) throw unavailable(`${SANDBOX_EXEC}, a part of macOS, is missing.`)
  layout.expose([...SYSTEM_FOLDERS, ...readablePaths])
  const temp = realpathSync(mkdtempSync(join(tmpdir(), 'sluice-')))

  // Paths go in as parameters, so that none is ever read as part of the profile.
  const parameters: string[] = []
  const filter = (kind: 'subpath' | 'literal', path: string): string =>
    `(${kind} (param "P${parameters.push(`-DP${parameters.length}=${path}`) - 1}"))`
  const pinned = [layout.state, ...layout.locked].flatMap(({ steps, links, missing }) => [
    ...steps,
    ...links.map(({ path }) => path),
    ...(missing ? [missing] : []),
  ])
  const profile = [
    BASE,
    ...outermostFirst(layout.boundaries).map((path) => RULES[layout.accessTo(path)](filter('subpath', path))),
    ...outermostFirst(pinned).map((path) => `(deny file-write-unlink file-write-create ${filter('literal', path)})`),
    RULES.write(filter('subpath', temp)),
    DEVICES,
  ].join('\n')

  const variables = Object.entries({ TMPDIR: temp, ...env }).map(([name, value]) => `${name}=${value}`)
  const inside = ['/bin/sh', '-c', 'cd "$0" && exec /usr/bin/env -i "$@"', cwd, ...variables, command, ...args]
  return {
    command: SANDBOX_EXEC,
    args: ['-p', profile, ...parameters, ...inside],
    env: {},
    enforcement: 'partial',
    release: onceOrAtExit(() => spawnSync('/bin/rm', ['-rf', temp])),
  }
}
