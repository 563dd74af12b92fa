import { type ChildProcess, spawn } from 'node:child_process'
import { once } from 'node:events'
import { createInterface } from 'node:readline'
import type { Readable } from 'node:stream'
import { fileURLToPath } from 'node:url'
import type { Call, Sighting } from './record.ts'

const BIN = fileURLToPath(new URL('../../../apps/cli/bin/sluice.js', import.meta.url))

/** One `sluice serve --http` process. What its witness reports goes into `calls`. */
export class Replica {
  readonly url: Promise<URL>
  readonly ended: Promise<unknown>
  isReady = false
  signal?: 'SIGKILL' | 'SIGTERM'
  readonly #child: ChildProcess

  constructor(args: string[], env: NodeJS.ProcessEnv, calls: Call[]) {
    const url = Promise.withResolvers<URL>()
    const child = spawn(process.execPath, [BIN, 'serve', '--http', '0', ...args], { env: { ...process.env, ...env } })
    let log = ''
    child.stderr.on('data', (text) => {
      log = log.slice(-4000) + text
      const [, address] = (!this.isReady && /serving MCP at (\S+)\n/.exec(log)) || []
      if (address) url.resolve(new URL(address))
      this.isReady ||= address !== undefined
    })
    createInterface(child.stdout as Readable).on('line', (line) => {
      const [word, id, sighting, time] = line.split(' ') as [string, string, Sighting, string]
      const seen = word === 'seen' && calls[Number(id)]?.seen
      if (seen && (sighting === 'asked' || !seen[sighting])) seen[sighting] = Number(time)
    })
    this.#child = child
    this.ended = once(child, 'close').then(([code]) => {
      if (!this.signal) throw new Error(`A replica ended by itself, with code ${code}:\n${log}`)
    })
    this.ended.catch(url.reject)
    this.url = url.promise
  }

  stop(signal: 'SIGKILL' | 'SIGTERM'): Promise<unknown> {
    this.signal ??= signal
    this.#child.kill(signal)
    return this.ended
  }
}
