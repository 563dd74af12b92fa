import { json } from 'node:stream/consumers'
import { expect, test, vi } from 'vitest'
import { listen } from './fixtures/http.ts'
import { mount } from './harness.ts'

const FORM = {
  message: 'Which?',
  requestedSchema: {
    type: 'object',
    properties: { n: { type: 'number', default: 1 }, unit: { type: 'string', default: 'kg' } },
  },
}
const asks = { inputRequests: { a: { method: 'elicitation/create', params: FORM } } }
const task = (status, rest) => ({ taskId: 't', status, ttlMs: null, pollIntervalMs: 1, ...rest })
const text = (value) => ({ content: [{ type: 'text', text: JSON.stringify(value) }] })

/** A 2026-07-28 server with the one tool `work`. `answer` gives the result of any other request. */
async function start(answer, entry = {}) {
  const lasting = { ttlMs: 0, cacheScope: 'private' }
  const { origin } = await listen(async (request, response) => {
    if (request.method !== 'POST') return response.writeHead(405).end()
    const { id, method, params } = await json(request)
    if (id === undefined) return response.writeHead(202).end()
    const fixed = {
      initialize: {
        protocolVersion: '2025-11-25',
        capabilities: { tools: {} },
        serverInfo: { name: 's', version: '1' },
      },
      'server/discover': { supportedVersions: ['2026-07-28'], capabilities: { tools: {} }, ...lasting },
      'tools/list': { tools: [{ name: 'work', inputSchema: { type: 'object' } }], ...lasting },
    }
    const result = { resultType: 'complete', ...(fixed[method] ?? answer(method, params)) }
    response
      .writeHead(200, { 'content-type': 'application/json' })
      .end(JSON.stringify({ jsonrpc: '2.0', id, ...(result.refusal ?? { result }) }))
  })
  const mounted = await mount({ s: { url: origin, ...entry } })
  mounted.ctx.on('approval/elicit', async () => ({ action: 'accept', content: { n: 7 } }))
  return mounted
}

test('a question that ends the request is answered, and the request is sent again with the reply', async () => {
  const { value } = await start((_, { inputResponses, requestState }) =>
    requestState
      ? text([requestState, inputResponses])
      : { resultType: 'input_required', requestState: 'half', ...asks },
  )
  expect(await value('s.work')).toEqual(['half', { a: { action: 'accept', content: { n: 7, unit: 'kg' } } }])
})

test('a task is followed to its result, and its question is answered once', async () => {
  const updates = []
  const states = [task('working'), task('input_required', asks), task('input_required', asks)]
  const { value } = await start((method, params) => {
    if (method === 'tools/call') return { resultType: 'task', ...task('working') }
    if (method === 'tasks/update') return void updates.push(params.inputResponses.a.content)
    return states.shift() ?? task('completed', { result: text(updates) })
  })
  expect(await value('s.work')).toEqual([{ n: 7, unit: 'kg' }])
})

test('a task that fails gives its error, and one that is given up is cancelled', async () => {
  const controller = new AbortController()
  const seen = []
  let state = () => task('failed', { error: { code: -32603, message: 'No paper' } })
  const { failure } = await start((method) => {
    seen.push(method)
    return method === 'tools/call' ? { resultType: 'task', ...task('working') } : state()
  })
  expect(await failure('s.work')).toEqual({ code: 'TOOL_ERROR', message: expect.stringContaining('No paper') })
  state = () => (controller.abort(), task('working'))
  expect((await failure('s.work', {}, controller.signal)).message).toContain('may have taken effect')
  await vi.waitFor(() => expect(seen).toContain('tasks/cancel'), 20_000)
})

test('the protocol follows what a tool needs, and a write that has begun is not sent again', async () => {
  const received = []
  function answer(_, { arguments: { needs }, _meta }) {
    const protocol = _meta['io.modelcontextprotocol/protocolVersion'] ? 2026 : 2025
    received.push(protocol)
    if (needs === protocol) return text('done')
    if (needs === 2026) return { refusal: { error: { code: -32021, message: 'It requires the tasks extension' } } }
    return { isError: true, ...text('elicitation via server-initiated requests is unavailable on 2026-07-28') }
  }
  const { failure, value } = await start(answer)
  expect((await failure('s.work', { needs: 2025 })).message).toContain('the next call can ask')
  await value('s.work', { needs: 2025 })
  await value('s.work', { needs: 2026 })
  expect(received).toEqual([2026, 2025, 2025, 2026])

  const pinned = await start(answer, { protocol: 2025 })
  expect((await pinned.failure('s.work', { needs: 2026 })).message).toContain('requires the tasks extension')
})
