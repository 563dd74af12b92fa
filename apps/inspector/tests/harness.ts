import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { createSluice, defineTool, z } from 'sluice'
import { onTestFinished, vi } from 'vitest'
import { startInspector } from '../src/index.ts'

/** An inspector on a store of its own. `sent` lists the mail that went out; the first to "void" never returns. */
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
      execute: ({ text, ms }) => (ms ? sleep(ms, text) : text),
    }),
    ...['send', 'publish', 'erase'].map(writing),
  ]
  const sluice = await createSluice({
    store: 'sqlite',
    tools,
    policy: { ask: ['publish'], deny: ['erase'] },
    ...options,
  })
  const inspector = await startInspector(sluice)
  onTestFinished(async () => {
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
    /** Adds `mail`, which asks by default, so that an answer can have a longer reach. */
    addMail: () => sluice.ctx.tools.register(writing('mail')),
    url: inspector.url,
    origin,
    headers,
    get: async (path) => (await fetch(`${origin}/api/${path}`, { headers })).json(),
    post: (path, body) => fetch(`${origin}/api/${path}`, { method: 'POST', headers, body: JSON.stringify(body) }),
    /** A run that is cut off while its write is out. */
    async loseWrite() {
      const cut = new AbortController()
      const run = sluice.run('return await tools.send({ to: "void" })', { signal: cut.signal })
      await vi.waitUntil(() => sent.includes('void'), { timeout: 20_000 })
      cut.abort()
      return run
    },
  }
}
