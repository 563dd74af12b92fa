import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { createSluice, defineTool, z } from 'sluice'
import { afterAll, afterEach, onTestFinished, vi } from 'vitest'
import { startInspector } from '../src/index.ts'

export const SOON = { timeout: 20_000 }

/**
 * One inspector and one store for a file, emptied after each test. `sent` lists the mail that went out. The first to
 * "void" never returns, and that to "nobody" fails. `send` runs freely, `mail` asks by default, and rules cover the rest.
 */
export async function inspect(options = {}) {
  const home = mkdtempSync(join(tmpdir(), 'sluice-inspector-'))
  vi.stubEnv('SLUICE_HOME', home)
  const sent = []
  const writing = (name) =>
    defineTool({
      name,
      description: `Does ${name}`,
      parameters: z.object({ to: z.string(), text: z.string().optional() }),
      execute({ to }, { signal }) {
        if (to === 'nobody') throw new Error('No such address.')
        const isLost = to === 'void' && !sent.includes(to)
        sent.push(to)
        return isLost ? sleep(60_000, '', { signal }) : `reached ${to}`
      },
    })
  const tools = [
    defineTool({
      name: 'echo',
      description: 'Gives back its text',
      parameters: z.object({ text: z.string(), ms: z.number().optional() }),
      readOnly: true,
      async execute({ text, ms }) {
        if (ms) await sleep(ms)
        if (text === 'throw') throw new Error('As asked.')
        return text
      },
    }),
    ...['send', 'publish', 'erase'].map(writing),
  ]
  const sluice = await createSluice({
    store: 'sqlite',
    tools,
    policy: { ask: ['publish'], deny: ['erase'] },
    presets: {
      careful: { policy: { ask: ['send'] }, tools: { deny: ['mail'] } },
      mute: { policy: { deny: ['send'] } },
    },
    onWarning() {},
    ...options,
  })
  sluice.ctx.tools.register(writing('mail'))
  const inspector = await startInspector(sluice)
  afterEach(async () => {
    await sluice.ctx.runs.abortAll()
    await sluice.ctx.sessions.prune({ olderThanMs: 0 })
    for (const { id } of await sluice.ctx.approval.grants()) await sluice.ctx.approval.revoke(id)
    sent.length = 0
  })
  afterAll(async () => {
    await inspector[Symbol.asyncDispose]()
    await sluice.dispose()
    vi.unstubAllEnvs()
    rmSync(home, { recursive: true, force: true })
  })

  const { origin, hash } = new URL(inspector.url)
  const headers = { authorization: `Bearer ${hash.slice('#token='.length)}` }
  return {
    sluice,
    sent,
    url: inspector.url,
    origin,
    headers,
    get: async (path) => (await fetch(`${origin}/api/${path}`, { headers })).json(),
    post: (path, body) => fetch(`${origin}/api/${path}`, { method: 'POST', headers, body: JSON.stringify(body) }),
    /** Adds a tool until the test ends. */
    register: (tool, options = undefined) =>
      onTestFinished(sluice.ctx.tools.register(defineTool({ description: '', parameters: {}, ...tool }), options)),
    /** A run that is cut off while its write is out. */
    async loseWrite() {
      const cut = new AbortController()
      const run = sluice.run('return await tools.send({ to: "void" })', { signal: cut.signal })
      await vi.waitUntil(() => sent.includes('void'), SOON)
      cut.abort()
      return run
    },
  }
}
