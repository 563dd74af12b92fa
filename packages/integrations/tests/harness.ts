import { mkdtempSync, readFileSync, rmSync } from 'node:fs'
import { createServer } from 'node:http'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { json } from 'node:stream/consumers'
import { createGunzip } from 'node:zlib'
import { onTestFinished, vi } from 'vitest'
import { startTracing, uninstrument } from '../src/index.ts'

export async function record() {
  const events = []
  const tracing = await startTracing({ sink: { write: (event) => events.push(event) } })
  onTestFinished(() => {
    uninstrument()
    return tracing.close()
  })
  return events
}

export function warnings() {
  const messages = []
  const spy = vi.spyOn(process, 'emitWarning').mockImplementation((message) => void messages.push(message))
  onTestFinished(() => spy.mockRestore())
  return messages
}

export function setEnv(name, value = '1') {
  vi.stubEnv(name, value)
  onTestFinished(() => void vi.unstubAllEnvs())
}

export function tempFile() {
  const folder = mkdtempSync(join(tmpdir(), 'sluice-trace-'))
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }))
  return join(folder, 'trace.jsonl')
}

export const readTrace = (file) => readFileSync(file, 'utf8').trim().split('\n').map(JSON.parse)

const LABELS = {
  agent_end: (event) => `agent ${event.agent_id}`,
  model_response: ({ model = '?', usage }) => `chat ${model} ${usage?.input_tokens}/${usage?.output_tokens}`,
  tool_result: (event) => `tool ${event.tool_name}`,
  hook_completed: (event) => `hook ${event.hook_name}`,
  human_input: (event) => `wait ${event.output}`,
}

/** One line for each finished span, indented under its parent. */
export function tree(events, parent = undefined, indent = '') {
  return events
    .filter((event) => LABELS[event.type] && event.parent_span_id === parent)
    .flatMap((event) => [
      `${indent}${LABELS[event.type](event)}${event.status === 'ok' ? '' : ` (${event.status})`}`,
      ...tree(events, event.span_id, `${indent}  `),
    ])
}

export const attributesOf = ({ attributes }) =>
  Object.fromEntries(attributes.map(({ key, value }) => [key, Object.values(value)[0]]))

/** An OTLP receiver on a free loopback port. */
export async function startReceiver(answer = (response) => response.end('{}')) {
  const spans = []
  const headers = []
  const resources = []
  const server = createServer(async (request, response) => {
    const body = request.headers['content-encoding'] === 'gzip' ? request.pipe(createGunzip()) : request
    const { resourceSpans = [] } = await json(body).catch(() => ({}))
    spans.push(...resourceSpans.flatMap(({ scopeSpans }) => scopeSpans.flatMap((scope) => scope.spans)))
    headers.push({ ...request.headers, path: request.url })
    resources.push(...resourceSpans.map(({ resource }) => attributesOf(resource)))
    answer(response)
  })
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve))
  onTestFinished(() => void server.close().closeAllConnections())
  return { spans, headers, resources, url: `http://127.0.0.1:${server.address().port}/v1/traces` }
}
