import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { beforeEach, describe, expect, it, vi } from 'vitest'
import { ENGINES } from './engine-programs.ts'
import { checkpoint, descendants, processes, start } from './engines.ts'

function startHost(runtime, script) {
  const entry = JSON.stringify(new URL('../dist/index.js', import.meta.url).href)
  const source = `const { createSluice } = await import(${entry})
    const tools = [{ name: 'checkpoint', description: '', readOnly: true, parameters: {}, execute: () => console.log('reached') }]
    const sluice = await createSluice({ runtime: '${runtime}', tools })
    ${script}`
  return spawn(process.execPath, ['--input-type=module', '-e', source], { stdio: ['ignore', 'pipe', 'inherit'] })
}

const stillAlive = (engines) => processes().filter(({ pid }) => engines.some((each) => each.pid === pid))

describe.each(ENGINES)('$runtime', ({ runtime, skip }) => {
  beforeEach((test) => test.skip(Boolean(skip), skip))

  it('does not keep its host alive with an idle pool', async () => {
    const host = startHost(runtime, `await Promise.all([1, 2, 3].map((n) => sluice.run('return ' + n)))`)
    expect(await once(host, 'exit')).toEqual([0, null])
  })
})

describe.each(ENGINES.filter((engine) => engine.hasProcess))(
  'the process of $runtime',
  ({ runtime, programs, skip }) => {
    beforeEach((test) => test.skip(Boolean(skip), skip))

    it('does not outlive a host that is killed while a program spins', async () => {
      const host = startHost(runtime, `await sluice.run(${JSON.stringify(programs.spinAfterCheckpoint)})`)
      await once(host.stdout, 'data')
      const engines = descendants(host.pid)
      expect(engines).not.toEqual([])
      host.kill('SIGKILL')
      await vi.waitFor(() => expect(stillAlive(engines)).toEqual([]), 10_000)
    })

    it('gives worker-exit when it is killed from outside, and is replaced', async () => {
      const before = descendants().map(({ pid }) => pid)
      const own = () => descendants().filter(({ pid, ppid }) => ppid === process.pid && !before.includes(pid))
      const waiting = checkpoint()
      const sluice = await start(runtime, { tools: [waiting.tool] })
      const result = sluice.run(programs.checkpoint)
      await waiting.reached
      for (const { pid } of own()) process.kill(pid, 'SIGKILL')
      expect((await result).error.kind).toBe('worker-exit')
      expect((await sluice.run('return 2')).value).toBe(2)
      const engines = own()
      await sluice.dispose()
      expect(stillAlive(engines)).toEqual([])
    })
  },
)
