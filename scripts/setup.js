import { spawnSync } from 'node:child_process'
import { readFileSync } from 'node:fs'

// Installs and builds, then runs the package script that the arguments name, if any, under the pinned Node.
// Plain JavaScript with no dependencies, because it starts on the host's Node with nothing installed.

const { packageManager } = JSON.parse(readFileSync(new URL('../package.json', import.meta.url), 'utf8'))

// An outer `npx -c` or `npx -p` leaves its arguments in these, and the inner npx would take them for its own.
delete process.env.npm_config_call
delete process.env.npm_config_package

function pnpm(command, stdio) {
  const options = { cwd: new URL('..', import.meta.url), shell: true, stdio, maxBuffer: Infinity }
  const { status, output } = spawnSync(`npx -y ${packageManager} ${command}`, options)
  if (status === 0) return
  for (const text of output ?? []) if (text) process.stderr.write(text)
  process.exit(status ?? 1)
}

/** Prints one line, and the command's own output only if it fails. */
function step(label, command) {
  console.error(label)
  pnpm(command, ['ignore', 'pipe', 'pipe'])
}

step('Installing dependencies...', 'install --frozen-lockfile --reporter=append-only')
step('Building...', 'run build')
if (process.argv[2]) pnpm(`--silent run ${process.argv.slice(2).join(' ')}`, 'inherit')
