import { readFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { expect, it, vi } from 'vitest'
import { createSandbox } from '../src/sandbox.ts'

it('restores every byte of memory, freed memory and the stack included', async () => {
  const wasm = new WebAssembly.Module(
    readFileSync(createRequire(import.meta.url).resolve('@jitl/quickjs-wasmfile-release-sync/wasm')),
  )
  const sandbox = await createSandbox({
    wasm,
    memoryMb: 32,
    stackKb: 128,
    log: vi.fn(),
    send: vi.fn(),
    ask: vi.fn(),
    outOfMemory: vi.fn(),
  })
  let memory
  const run = (body) => {
    const limits = { logChars: 0, valueChars: 100, calls: 0, unsettledCalls: 0 }
    const start = { code: `() => (async () => { ${body} })()`, seed: '1'.repeat(32), bindings: [], limits }
    let end
    sandbox.step(JSON.stringify({ now: 1, skipped: 0, start, settled: [] }), (output) => {
      memory = Buffer.from(output.buffer)
      end = JSON.parse(output).end
    })
    return end.value
  }
  run('')
  sandbox.reset()
  const clean = Buffer.from(memory)

  const code = `const all = Array.from({ length: 50000 }, (_, i) => ({ text: 'the-secret-' + i, at: new Date(i) }))
    const dive = (text) => dive(text) + 1
    try { dive(JSON.stringify(all)) } catch { return all.length }`
  expect(run(code)).toBe(50_000)
  expect(memory.includes('the-secret-49999')).toBe(true)
  sandbox.reset()
  expect(memory.equals(clean)).toBe(true)
})
