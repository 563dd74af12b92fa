import { execFile, execFileSync, spawn } from 'node:child_process'
import { randomBytes } from 'node:crypto'
import { once } from 'node:events'
import { appendFileSync, chmodSync, chownSync, globSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { type AddressInfo, createServer } from 'node:net'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { promisify } from 'node:util'
import { Client } from 'pg'

const initdb = globSync('/usr/lib/postgresql/*/bin/initdb').sort().at(-1)
const MISSING = 'PostgreSQL is not under /usr/lib/postgresql. Install it with `apt-get install postgresql`.'

/** For `describe.skipIf`. It says why it is true, and never is under CI, where a missing server fails the tests. */
export const skipPostgres = !initdb && process.env.CI !== 'true'
if (skipPostgres) process.stderr.write(`Skipping the PostgreSQL tests: ${MISSING}\n`)

export interface PostgresServer {
  /** Creates an empty database and returns its URL, which has a password in it. */
  createDatabase(): Promise<string>
  /** Ends the server as a crash would, runs `meanwhile`, and starts it again on the same port. */
  crash(meanwhile?: () => Promise<void>): Promise<void>
  /** Ends the server and removes its files. */
  stop(): Promise<void>
}

/** Starts a server of its own on loopback, in a temporary folder. */
export async function startPostgres({ tls = false } = {}): Promise<PostgresServer> {
  if (!initdb) throw new Error(MISSING)
  const folder = mkdtempSync(join(tmpdir(), 'sluice-postgres-'))
  const password = randomBytes(12).toString('hex')
  writeFileSync(join(folder, 'password'), password)
  // PostgreSQL refuses to run as root.
  const user = process.getuid?.() === 0 ? { uid: idOfNobody('-u'), gid: idOfNobody('-g') } : undefined
  if (user) for (const path of [folder, join(folder, 'password')]) chownSync(path, user.uid, user.gid)
  const options = { cwd: folder, ...user }
  const setup = '-D data -U sluice --pwfile password -A scram-sha-256 -E UTF8 --locale C --no-sync'
  await promisify(execFile)(initdb, setup.split(' '), options)

  if (tls) {
    const request = 'req -x509 -newkey rsa:2048 -nodes -subj /CN=db.test -keyout data/server.key -out data/server.crt'
    await promisify(execFile)('openssl', request.split(' '), options)
    chmodSync(join(folder, 'data/server.key'), 0o600)
    appendFileSync(join(folder, 'data/postgresql.conf'), 'ssl = on\n')
  }

  const port = await freePort()
  const start = () => launch(join(dirname(initdb), 'postgres'), port, options)
  const urlOf = (database: string) => `postgres://sluice:${password}@127.0.0.1:${port}/${database}`
  let kill = await start()
  let databases = 0
  return {
    async createDatabase() {
      const name = `store_${++databases}`
      await query(urlOf('postgres'), `CREATE DATABASE ${name}`)
      return urlOf(name)
    },
    async crash(meanwhile) {
      await kill()
      try {
        await meanwhile?.()
      } finally {
        kill = await start()
      }
    },
    async stop() {
      await kill()
      rmSync(folder, { recursive: true })
    },
  }
}

/** Runs SQL on a connection of its own, and returns the rows. */
export async function query(url: string, sql: string) {
  const client = new Client(url)
  await client.connect()
  try {
    return (await client.query(sql)).rows
  } finally {
    await client.end()
  }
}

async function launch(program: string, port: number, options: object) {
  const args = ['-D', 'data', '-h', '127.0.0.1', '-p', String(port), '-k', '', '-c', 'shared_buffers=16MB']
  const server = spawn(program, args, { ...options, stdio: ['ignore', 'ignore', 'pipe'] })
  const exited = once(server, 'exit')
  const quit = () => server.kill('SIGQUIT')
  process.once('exit', quit)
  await new Promise<void>((resolve, reject) => {
    let log = ''
    server.stderr.on('data', (text) => {
      log = log.slice(-4000) + text
      if (log.includes('ready to accept connections')) resolve()
    })
    exited.then(() => reject(new Error(`PostgreSQL did not start:\n${log}`)), reject)
  })
  return async () => {
    process.off('exit', quit)
    quit()
    await exited
  }
}

function idOfNobody(flag: string): number {
  return Number(execFileSync('id', [flag, 'nobody'], { encoding: 'utf8' }))
}

async function freePort(): Promise<number> {
  const server = createServer().listen(0, '127.0.0.1')
  await once(server, 'listening')
  const { port } = server.address() as AddressInfo
  await once(server.close(), 'close')
  return port
}
