import Module from 'node:module'
import { fileURLToPath } from 'node:url'

// This file must load on an old Node, so it imports nothing of Sluice until it knows that it may.

const REQUIRED_MAJOR = 24
const RELAUNCHED = 'SLUICE_RELAUNCHED'
/** To reload a plugin is to take it out of Node's module cache, which this flag opens. */
const NODE_FLAGS = process.argv.includes('--watch') ? ['--expose-internals'] : []

function pinnedNode(): string | undefined {
  try {
    return Module.createRequire(import.meta.url).resolve(`node/bin/node${process.platform === 'win32' ? '.exe' : ''}`)
  } catch {
    return undefined
  }
}

function refuse(): void {
  // The second install is for isolated-vm, which npm leaves out when it runs on an old Node.
  const remedy = import.meta.url.includes('/node_modules/')
    ? `In the folder where you installed Sluice, run:\n  npm install node@${REQUIRED_MAJOR}\n  npx -c "npm install"`
    : 'In a clone, `npm run setup` installs it.'
  console.error(`sluice: needs Node ${REQUIRED_MAJOR} or later, and this is ${process.version}. ${remedy}`)
  process.exitCode = 2
}

async function relaunch(node: string, flags: string[]): Promise<void> {
  const [{ spawn }, { constants }] = await Promise.all([import('node:child_process'), import('node:os')])
  const env = { ...process.env, [RELAUNCHED]: '1' }
  // The channel carries nothing. It closes if this process is killed, and then the child follows.
  const child = spawn(node, [...flags, ...process.argv.slice(1)], {
    env,
    stdio: ['inherit', 'inherit', 'inherit', 'ipc'],
  })
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) process.on(signal, () => child.kill(signal))
  child.on('error', refuse)
  child.on('exit', (code, signal) => process.exit(code ?? 128 + constants.signals[signal ?? 'SIGKILL']))
}

const isRelaunched = RELAUNCHED in process.env
delete process.env[RELAUNCHED]

if (Number.parseInt(process.versions.node, 10) < REQUIRED_MAJOR) {
  const node = isRelaunched ? undefined : pinnedNode()
  if (node) await relaunch(node, NODE_FLAGS)
  else refuse()
} else if (NODE_FLAGS.some((flag) => !process.execArgv.includes(flag))) {
  await relaunch(process.execPath, [...process.execArgv, ...NODE_FLAGS])
} else {
  if (isRelaunched) process.on('disconnect', () => process.kill(process.pid, 'SIGKILL')).channel?.unref()
  // Beside the code, and not in a temporary folder: whoever can write the cache decides what runs.
  Module.enableCompileCache(fileURLToPath(new URL('../.cache', import.meta.url)))
  const { main } = await import('./main.ts')
  await main(process.argv)
}
