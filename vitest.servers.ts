import { existsSync, readFileSync, renameSync } from 'node:fs'
import { join } from 'node:path'

/** Tests start these hundreds of times, and as one file each starts in less than half the time. */
const BUNDLED = ['filesystem', 'memory']
const MODULES = join(import.meta.dirname, 'node_modules')

const shipped = (name: string, file = 'dist/index.js'): string =>
  join(MODULES, `@modelcontextprotocol/server-${name}`, file)

function bundleOf(name: string): string {
  const { version } = JSON.parse(readFileSync(shipped(name, 'package.json'), 'utf8')) as { version: string }
  return join(MODULES, `.cache/servers/server-${name}-${version}.mjs`)
}

export async function bundleServers(): Promise<void> {
  for (const name of BUNDLED.filter((each) => !existsSync(bundleOf(each)))) {
    const { Rolldown } = await import('tsdown')
    const file = `${bundleOf(name)}.${process.pid}`
    await Rolldown.build({ input: shipped(name), platform: 'node', output: { file, codeSplitting: false } })
    renameSync(file, bundleOf(name))
  }
}

/** The config entry of one of MCP's reference servers. */
export function realServer(name: string, ...args: string[]): { command: string; args: string[] } {
  return { command: process.execPath, args: [BUNDLED.includes(name) ? bundleOf(name) : shipped(name), ...args] }
}
