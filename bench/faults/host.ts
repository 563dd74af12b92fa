import { type ChildProcess, fork } from 'node:child_process'
import { once } from 'node:events'
import type { RunResult, RunSummary } from '../../packages/sluice/dist/index.js'

export interface HostOptions {
  /** `sqlite`, or a postgres:// URL. */
  store: string
  home: string
  ledgerUrl: string
  runtime?: string
  sabotage?: 'no-flush' | 'assume-done' | undefined
}

/** Sluice in a process of its own. What it was asked gives `undefined` if it is killed first. */
export class Host {
  readonly #child: ChildProcess
  readonly #ended: Promise<undefined>
  readonly ready: Promise<unknown>

  constructor({ home, ledgerUrl, ...config }: HostOptions) {
    const options = { ...config, mcpServers: { ledger: { url: ledgerUrl } }, policy: { allow: ['ledger.write'] } }
    const env = { ...process.env, SLUICE_HOME: home }
    this.#child = fork(new URL('host-process.ts', import.meta.url), [JSON.stringify(options)], { env, execArgv: [] })
    this.#ended = once(this.#child, 'exit').then(([code]) => {
      if (!this.#child.killed) throw new Error(`A host ended by itself, with code ${code}.`)
      return undefined
    })
    this.ready = this.#reply()
  }

  get isKilled(): boolean {
    return this.#child.killed
  }

  run(code: string, options: object = {}): Promise<RunResult | undefined> {
    return this.#ask('run', code, options)
  }

  resume(runId: string, options: object = {}): Promise<RunResult | undefined> {
    return this.#ask('resume', runId, options)
  }

  approve(runId: string): Promise<unknown> {
    return this.#ask('approve', runId)
  }

  async newestRun(): Promise<RunSummary | undefined> {
    return (await this.#ask<RunSummary[]>('list'))?.[0]
  }

  kill(): Promise<undefined> {
    this.#child.kill('SIGKILL')
    return this.#ended
  }

  async #ask<T>(...request: unknown[]): Promise<T | undefined> {
    await this.ready
    this.#child.send(request, () => {})
    return this.#reply() as Promise<T | undefined>
  }

  #reply(): Promise<unknown> {
    return Promise.race([new Promise((resolve) => this.#child.once('message', resolve)), this.#ended])
  }
}
