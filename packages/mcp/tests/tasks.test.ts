import { json } from 'node:stream/consumers'
import { expect, test, vi } from 'vitest'
import { listen } from './fixtures/http.ts'
import { mount } from './harness.ts'

const FORM = { message: 'Which?', requestedSchema: { type: 'object', properties: { n: { type: 'number' } } } }
const asks = { inputRequests: { a: { method: 'elicitation/create', params: FORM } } }
const task = (status, rest) => ({ taskId: 't', status, ttlMs: null, pollIntervalMs: 1, ...rest })
const text = (value) => ({ content: [{ type: 'text', text: JSON.stringify(value) }] })

/** A 2026-07-28 server with the one tool `work`. `answer` gives the result of any other request. */
async function start(answer) {
  const lasting = { ttlMs: 0, cacheScope: 'private' }
  const { origin } = await listen(async (request, response) => {
    const { id, method, params } = await json(request)
    const fixed = {
      'server/discover': { supportedVersions: ['2026-07-28'], capabilities: { tools: {} }, ...lasting },
      'tools/list': { tools: [{ name: 'work', inputSchema: { type: 'object' } }], ...lasting },
    }
    const result = { resultType: 'complete', ...(fixed[method] ?? answer(method, params)) }
    response.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify({ jsonrpc: '2.0', id, result }))
  })
  const mounted = await mount({ s: { url: origin } })
  mounted.ctx.on('approval/elicit', async () => ({ action: 'accept', content: { n: 7 } }))
  return mounted
}

test('a question that ends the request is answered, and the request is sent again with the reply', async () => {
  const { value } = await start((_, { inputResponses, requestState }) =>
    requestState
      ? text([requestState, inputResponses])
      : { resultType: 'input_required', requestState: 'half', ...asks },
  )
  expect(await value('s.work')).toEqual(['half', { a: { action: 'accept', content: { n: 7 } } }])
})

test('a task is followed to its result, and its question is answered once', async () => {
  const updates = []
  const states = [task('working'), task('input_required', asks), task('input_required', asks)]
  const { value } = await start((method, params) => {
    if (method === 'tools/call') return { resultType: 'task', ...task('working') }
    if (method === 'tasks/update') return void updates.push(params.inputResponses.a.content)
    return states.shift() ?? task('completed', { result: text(updates) })
  })
  expect(await value('s.work')).toEqual([{ n: 7 }])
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
