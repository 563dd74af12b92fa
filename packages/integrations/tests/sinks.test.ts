import { execFile } from 'node:child_process'
import { writeFileSync } from 'node:fs'
import { promisify } from 'node:util'
import { expect, it } from 'vitest'
import { agent, RunTracker, startTracing } from '../src/index.ts'
import { readTrace, startReceiver, tempFile } from './harness.ts'

function work() {
  const tracker = new RunTracker()
  return agent('boss', () => {
    tracker.start('tool_use', 'k', { tool_name: 'add', input: 'private input' })
    tracker.end('k', { output: 'private output', error: 'private error' })
    return 'finished'
  })
}

it.each([
  ['ends', '', 2],
  ['calls process.exit', 'process.exit()', 0],
])('cancels open agents, children first, and flushes when the process %s', async (_, ending, spanCount) => {
  const [file, { url, spans }] = [tempFile(), await startReceiver()]
  const script = `
    import { agent, startTracing } from '${new URL('../src/index.ts', import.meta.url)}'
    await startTracing(${JSON.stringify({ file, otlp: { url } })})
    agent('parent', () => agent('child', () => new Promise(() => {})))
    ${ending}`
  await promisify(execFile)(process.execPath, ['--input-type=module', '-e', script])
  const ends = readTrace(file).slice(2)
  expect(ends.map((event) => `${event.agent_id} ${event.status}`)).toEqual(['child cancelled', 'parent cancelled'])
  expect(spans).toHaveLength(spanCount)
})

it.each([false, true])('puts content into spans only by opt-in: %s', async (content) => {
  const { url, spans, headers } = await startReceiver()
  const tracing = await startTracing({ otlp: { url, content, headers: { 'x-key': 'k' } } })
  work()
  await tracing.close()
  expect(JSON.stringify(spans).match(/private/g)?.length ?? 0).toBe(content ? 3 : 0)
  expect([spans[0].status.code, headers[0]['x-key']]).toEqual([2, 'k'])
})

it.each([
  ['refuses', (response) => response.writeHead(401).end('secret')],
  ['hangs up', (response) => response.destroy()],
  ['never answers', () => {}],
])('warns once, without secrets, of a receiver that %s', async (_, answer) => {
  const [told, { url }] = [[], await startReceiver(answer)]
  const otlp = { url: `${url}?token=secret`, headers: { authorization: 'secret' }, timeoutMs: 200 }
  const tracing = await startTracing({ otlp, onWarning: (message) => told.push(message) })
  for (let run = 0; run < 5000; run++) work()
  await tracing.close()
  expect(told).toEqual([expect.stringContaining('are being lost')])
  expect(told[0]).not.toContain('secret')
})

it('warns once of a file that cannot be written', async () => {
  const [told, file] = [[], tempFile()]
  writeFileSync(file, '')
  await using _ = await startTracing({ file: `${file}/below`, onWarning: (message) => told.push(message) })
  expect([work(), work(), told]).toEqual(['finished', 'finished', [expect.stringContaining('cannot be written')]])
})
