import { randomUUID } from 'node:crypto'
import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { onTestFinished, vi } from 'vitest'
import { createSluice, defineTool } from '../src/index.ts'

export const ENGINES = ['quickjs', 'isolated-vm']

export const tool = (name, execute, rest = {}) =>
  defineTool({ name, description: `Does ${name}.`, parameters: { type: 'object' }, execute, ...rest })

export const statuses = ({ calls }) => calls.map(({ name, status }) => `${name} ${status}`)

/**
 * Tools that note what reaches them, and a SQLite store that every Sluice opened here shares.
 * `send` and `post` are writes, and `post` needs approval. `put` is an idempotent write.
 */
export function world(defaults = {}) {
  const home = mkdtempSync(join(tmpdir(), 'sluice-durable-'))
  vi.stubEnv('SLUICE_HOME', home)
  onTestFinished(() => {
    vi.unstubAllEnvs()
    rmSync(home, { recursive: true, force: true })
  })
  const writes = []
  const reads = []
  const faults = new Map()

  const write = (args, context) => {
    writes.push(args.id)
    const fault = faults.get(args.id)
    faults.delete(args.id)
    return fault ? fault(context) : { sent: args.id }
  }
  const read = async ({ id, ms = 0 }) => {
    reads.push(id)
    await new Promise((resolve) => setTimeout(resolve, ms))
    return `${id} after ${writes.length} writes`
  }
  const standard = [
    tool('read', read, { readOnly: true }),
    tool('send', write),
    tool('post', write),
    tool('put', write, { idempotent: true }),
  ]

  /** `tools` are added or replace those of their name, and `without` names are left out. */
  async function open({ tools = [], without = [], ...options } = {}) {
    const byName = new Map([...standard, ...tools].map((each) => [each.name, each]))
    for (const name of without) byName.delete(name)
    const config = { store: 'sqlite', policy: { ask: ['post'] }, onWarning() {}, ...defaults, ...options }
    const sluice = await createSluice({ ...config, tools: [...byName.values()] })
    onTestFinished(() => sluice.dispose())
    return sluice
  }

  /** The next write with this id takes effect, and then does `fault` in place of answering. */
  const once = (id, fault) => void faults.set(id, fault)

  /** Runs or resumes with a signal that aborts while the write with this id is out. */
  function abortDuring(id, attempt) {
    const controller = new AbortController()
    once(id, () => {
      controller.abort()
      throw new Error('It was cut off.')
    })
    return attempt({ signal: controller.signal })
  }

  return { home, writes, reads, write, open, once, abortDuring }
}

/** What a tool throws when its server went away with the call. */
export function lostServer() {
  throw Object.assign(new Error('The server went away.'), { code: 'OUTCOME_UNKNOWN' })
}

export const eventsOf = async ({ ctx }, runId) => (await ctx.sessions.read(runId)).events

/** Stores `events` as a new run that nobody holds, which is what a host leaves when it dies. Returns its id. */
export async function storeRun({ ctx }, events) {
  const session = ctx.sessions.create(randomUUID(), { kind: 'run' })
  for (const { type, data } of events) session.append(type, data)
  await session.close()
  return session.header.id
}

/** A copy of the run as if its host had died right after the last event that `isLast` accepts. */
export async function crashedAfter(sluice, runId, isLast) {
  const events = await eventsOf(sluice, runId)
  return storeRun(sluice, events.slice(0, events.findLastIndex(isLast) + 1))
}

export const intentOf =
  (call) =>
  ({ type, data }) =>
    type === 'run/intent' && data.call === call

export async function approveAndResume(sluice, { runId }) {
  await sluice.approve(runId)
  return sluice.resume(runId)
}

/** Tools as a server offers them, so that each asks by default. `ledger` has `NAME ID` for every call. */
export function shop(defaults = {}) {
  const here = world({ policy: {}, ...defaults })
  const ledger = []
  async function open({ changes = {}, folder = '/shop', ...options } = {}) {
    const sluice = await here.open(options)
    for (const name of ['create', 'comment', 'get']) {
      const execute = ({ id }) => ({ ticket: ledger.push(`${name} ${id}`), title: 'a "b"' })
      const source = { name: 'shop', identity: { folder } }
      sluice.ctx.tools.register(tool(`shop.${name}`, execute, { source, ...changes[name] }))
    }
    return sluice
  }
  return { ...here, ledger, open }
}
