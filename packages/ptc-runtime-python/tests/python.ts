import { execFileSync, spawnSync } from 'node:child_process'
import { hash, randomUUID } from 'node:crypto'
import { existsSync, readFileSync, renameSync, rmSync } from 'node:fs'
import { join } from 'node:path'

const PACKAGE = join(import.meta.dirname, '..')
const REQUIREMENTS = join(PACKAGE, 'requirements-dev.txt')

const works = (command, ...args) => spawnSync(command, args).status === 0

/** Says why tests are skipped. In CI nothing is, so that what is missing there fails. */
function isMissing(what, isPresent) {
  if (isPresent || process.env.CI === 'true') return false
  console.warn(`Skipping tests that need ${what}.`)
  return true
}

export const lacksPython = isMissing(
  'CPython 3.10 or later as python3',
  works('python3', '-c', 'import sys; sys.exit(sys.version_info < (3, 10))'),
)

export function lacksSandbox() {
  return isMissing('bubblewrap', works('bwrap', '--unshare-all', '--ro-bind', '/', '/', 'true'))
}

export function lacksCheckers() {
  return lacksPython || isMissing("Python's venv module", works('python3', '-c', 'import ensurepip'))
}

/** Installs the pinned checkers the first time. Test files run side by side, so they appear in one move. */
function checkers() {
  const venv = join(
    PACKAGE,
    'node_modules/.cache',
    `checkers-${hash('sha256', readFileSync(REQUIREMENTS)).slice(0, 12)}`,
  )
  if (existsSync(venv)) return venv
  const staged = `${venv}-${randomUUID()}`
  try {
    execFileSync('python3', ['-m', 'venv', staged])
    execFileSync(join(staged, 'bin/pip'), ['install', '--quiet', '--disable-pip-version-check', '-r', REQUIREMENTS])
    renameSync(staged, venv)
  } catch (error) {
    rmSync(staged, { recursive: true, force: true })
    if (!existsSync(venv)) throw error
  }
  return venv
}

/** What ruff or mypy complains of. */
export function check(tool, args, cwd = PACKAGE) {
  const python = join(checkers(), 'bin/python')
  // Without a cache that outlasts `cwd`, mypy would check the standard library's types on every call.
  const env = { ...process.env, MYPY_CACHE_DIR: join(PACKAGE, 'node_modules/.cache/mypy') }
  const { status, stdout, stderr } = spawnSync(python, ['-m', tool, ...args], { cwd, env, encoding: 'utf8' })
  return status === 0 ? '' : `${status}: ${stdout}${stderr}`
}
