import { execFile, execFileSync, spawn } from 'node:child_process'
import { once } from 'node:events'
import { chownSync, existsSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { createServer } from 'node:net'
import { tmpdir } from 'node:os'
import { delimiter, dirname, join } from 'node:path'
import { promisify } from 'node:util'
import { onTestFinished, vi } from 'vitest'

const gitea = process.env.PATH.split(delimiter)
  .map((folder) => join(folder, 'gitea'))
  .find(existsSync)
const MISSING = 'gitea is not on the PATH. It is in conda-forge, and `.ci/run` installs it.'

/** For `skipIf`. It says why it is true, and never is under CI, where a missing server fails the test. */
export const skipGitea = !gitea && process.env.CI !== 'true'
if (skipGitea) process.stderr.write(`Skipping the Gitea test: ${MISSING}\n`)

/** Starts a Gitea of its own on loopback, for one test. It has the user `ada`, whose token this gives. */
export async function startGitea() {
  if (!gitea) throw new Error(MISSING)
  const folder = mkdtempSync(join(tmpdir(), 'sluice-gitea-'))
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }))
  const probe = createServer()
  await once(probe.listen(0, '127.0.0.1'), 'listening')
  const { port } = probe.address()
  await once(probe.close(), 'close')
  const url = `http://127.0.0.1:${port}`

  const settings = join(folder, 'app.ini')
  writeFileSync(
    settings,
    `[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = ${port}
ROOT_URL = ${url}/
OFFLINE_MODE = true
DISABLE_SSH = true
[database]
DB_TYPE = sqlite3
SQLITE_JOURNAL_MODE = MEMORY
[security]
INSTALL_LOCK = true
[oauth2]
JWT_SIGNING_ALGORITHM = HS256
[indexer]
ISSUE_INDEXER_TYPE = db
[cron.update_checker]
ENABLED = false
`,
  )
  // Gitea refuses to run as root.
  const idOfNobody = (flag) => Number(execFileSync('id', [flag, 'nobody'], { encoding: 'utf8' }))
  const user = process.getuid?.() === 0 ? { uid: idOfNobody('-u'), gid: idOfNobody('-g') } : undefined
  if (user) for (const path of [folder, settings]) chownSync(path, user.uid, user.gid)
  const env = {
    PATH: [dirname(gitea), process.env.PATH].join(delimiter),
    HOME: folder,
    USER: 'git',
    GITEA_WORK_DIR: folder,
  }
  const options = { cwd: folder, env, ...user }
  const command = (words) => [...words.split(' '), '--config', settings]

  await promisify(execFile)(gitea, command('migrate'), options)
  const create =
    'admin user create --username ada --email ada@example.com --random-password --must-change-password=false --access-token'
  const { stdout } = await promisify(execFile)(gitea, command(create), options)
  const server = spawn(gitea, command('web'), { ...options, stdio: 'ignore' })
  const ended = once(server, 'close')
  onTestFinished(async () => void (server.kill('SIGKILL'), await ended))
  await vi.waitFor(() => fetch(`${url}/api/v1/version`), { timeout: 60_000, interval: 200 })
  return { url, token: /\b[\da-f]{40}\b/.exec(stdout)[0] }
}
