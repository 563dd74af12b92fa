import { describe, expect, it } from 'vitest'
import { saysItWrites } from '../src/description/names.ts'
import { described, json, object, parameter, serve, single } from './harness.ts'

const typed = (type, body, status) => ({ status, headers: { 'content-type': type }, body })
const READ_AND_WRITE = described({ '/x': { get: { operationId: 'read' }, put: { operationId: 'write' } } })

describe('a response', () => {
  const declared = {
    responses: { 200: json(object({ id: { type: 'integer' } }, { required: ['id'], additionalProperties: false })) },
  }

  it.each([
    ['JSON', { body: { id: 1 } }, { id: 1 }],
    ['a large integer', { body: '{"id":1234567890123456789}' }, { id: '1234567890123456789' }],
    ['JSON that differs from its schema', { body: [{ other: true }] }, [{ other: true }]],
    ['JSON with a BOM', typed('application/problem+json', '\uFEFF{"id":1}'), { id: 1 }],
    ['declared JSON under another type', typed('text/html', '{"id":1}'), { id: 1 }],
    ['broken JSON', { body: '{"id":' }, '{"id":'],
    ['text', typed('text/plain', '42'), '42'],
    ['text in another charset', typed('text/csv; charset=iso-8859-1', Buffer.from([0xe9])), 'é'],
    ['204', { status: 204 }, null],
    [
      'audio',
      typed('audio/wav', Buffer.from([0, 255])),
      { value: null, _content: [{ type: 'audio', mimeType: 'audio/wav', data: 'AP8=' }] },
    ],
    [
      'binary',
      typed('application/pdf', Buffer.from([0, 255])),
      {
        value: null,
        _content: [
          {
            type: 'resource',
            resource: { uri: expect.stringMatching(/\/x$/), mimeType: 'application/pdf', blob: 'AP8=' },
          },
        ],
      },
    ],
  ])('of %s is handed over', async (_, reply, expected) => {
    const { value, schema } = await serve(single('get', '/x', declared), { answer: () => reply })
    expect(await value()).toEqual(expected)
    expect(schema().output['x-expected']).toEqual(object({ id: { type: 'integer' } }, { required: ['id'] }))
  })

  it('that is declared as text stays text', async () => {
    const responses = { 200: { content: { 'text/plain': {} } }, 204: {} }
    const { value, schema, last } = await serve(single('get', '/x', { responses }), {
      answer: () => typed('text/plain', '[1]'),
    })
    expect(await value()).toBe('[1]')
    expect(schema().output['x-expected']).toEqual({ anyOf: [{ type: 'string' }, { type: 'null' }] })
    expect(last().headers.accept).toMatch(/^text\/plain/)
  })

  it('that is an image goes to the model', async () => {
    const { call } = await serve(single('get', '/x'), { answer: () => typed('image/png', Buffer.from([0, 255])) })
    const { value, content } = await call()
    expect(value).toEqual({ value: null, _content: [{ type: 'image', mimeType: 'image/png', bytes: 2 }] })
    expect(content.at(-1)).toEqual({ type: 'image', mimeType: 'image/png', data: 'AP8=' })
  })

  it('comes with its status and headers on request, less its cookies', async () => {
    const headers = { Link: '</x?page=2>; rel="next"', 'Set-Cookie': 'session=1' }
    const { value, last } = await serve(single('get', '/x'), { answer: () => ({ status: 206, headers, body: [1] }) })
    const reply = await value({ withHeaders: true })
    expect(reply).toMatchObject({ status: 206, headers: { link: headers.Link }, body: [1] })
    expect([reply.headers['set-cookie'], last().url]).toEqual([undefined, '/x'])
  })

  it('with an error status throws, with that status and its body', async () => {
    const body = { message: 'title is missing' }
    const { failure } = await serve(READ_AND_WRITE, { answer: () => ({ status: 422, body }) })
    const message = 'API "api" answered write with HTTP 422 Unprocessable Entity. {"message":"title is missing"}'
    expect(await failure({}, 'write')).toEqual({ code: 'TOOL_ERROR', status: 422, data: body, message })
  })

  it('over the limit is refused', async () => {
    const { failure } = await serve(single('get', '/x'), { answer: () => ({ body: Buffer.alloc(64 * 2 ** 20 + 1) }) })
    expect((await failure()).message).toContain('larger than 64 MB')
  })
})

describe('a read', () => {
  it('is a GET or a HEAD, unless its name says otherwise or methods are not trusted', async () => {
    const methods = ['get', 'head', 'post', 'put', 'patch', 'delete', 'options']
    const description = described({
      '/x': Object.fromEntries(methods.map((method) => [method, { operationId: `x_${methods.indexOf(method)}` }])),
      '/auth.revoke': { get: { operationId: 'auth_revoke' } },
    })
    const reads = ({ ids, schema }) => ids.filter((id) => schema(id).readOnly)
    expect(reads(await serve(description))).toEqual(['x_0', 'x_1'])
    expect(reads(await serve(description, { trustAnnotations: false }))).toEqual([])
  })

  it.each([
    'auth_revoke',
    'apps_uninstall',
    'views_open',
    'files_remote_share',
    'workflows_stepFailed',
    'oauth_v2_access',
    'logoutUser',
    'signOut',
    'deleteList',
    'search_delete',
    'getOrCreateUser',
    'reset-status',
    'SendSMS',
    'refreshStatus',
  ])('is not %s', (id) => expect(saysItWrites(id, '/x')).toBe(true))

  it.each([
    'get_guild_ban',
    'preview_prune_guild',
    'repos/get-release',
    'actions/list-workflow-runs',
    'getCreateIssueMeta',
    'merge_request_list',
    'settings',
    'auth_test',
    'listDeletedUsers',
    'getUpdates',
  ])('may be %s', (id) => expect(saysItWrites(id, '/x')).toBe(false))

  it('is told by its path if it has no id, or one that was generated', () => {
    const given = [
      ['', '/users/{id}/delete'],
      ['', '/cache/clear/{name}'],
      ['getLogout', '/logout'],
      ['', '/users/{id}'],
    ]
    expect(given.map(([id, path]) => saysItWrites(id, path))).toEqual([true, true, true, false])
  })

  it.each([429, 503])('is sent again after %i, and a write is not', async (status) => {
    const answer = (_, count) => (count === 3 ? {} : { status, headers: { 'retry-after': '0.01' } })
    const { value, failure, requests } = await serve(READ_AND_WRITE, { answer })
    expect(await value({}, 'read')).toEqual({})
    expect(await failure({}, 'write')).toMatchObject({
      status,
      code: status === 429 ? 'TOOL_ERROR' : 'OUTCOME_UNKNOWN',
    })
    expect(requests.map(({ method }) => method)).toEqual(['GET', 'GET', 'GET', 'PUT'])
  })

  it('fails at once if it is asked to wait longer than it may take', async () => {
    const { failure, requests } = await serve(READ_AND_WRITE, {
      answer: () => ({ status: 429, headers: { 'retry-after': '3600' } }),
    })
    expect(await failure({}, 'read')).toMatchObject({
      status: 429,
      message: expect.stringContaining('Retry-After: 3600'),
    })
    expect(requests).toHaveLength(1)
  })
})

describe('a write', () => {
  it.each([
    ['a 500', () => ({ status: 500 })],
    ['a lost connection', ({ socket }) => void socket.destroy()],
    [
      'a body that is cut off',
      ({ socket }) => (socket.end('HTTP/1.1 200 OK\r\ncontent-length: 9\r\n\r\n{'), { hangs: true }),
    ],
    ['a 302', () => ({ status: 302, headers: { location: '/sign-in' } })],
  ])('is in doubt after %s, and is sent once', async (_, answer) => {
    const { failure, requests } = await serve(READ_AND_WRITE, { answer })
    expect(await failure({}, 'write')).toMatchObject({
      code: 'OUTCOME_UNKNOWN',
      message: expect.stringContaining('may have'),
    })
    expect(requests).toHaveLength(1)
  })

  it('is in doubt after its time limit', async () => {
    const { failure } = await serve(READ_AND_WRITE, { answer: () => ({ hangs: true }), callTimeoutMs: 50 })
    expect(await failure({}, 'write')).toMatchObject({
      code: 'OUTCOME_UNKNOWN',
      message: expect.stringContaining('callTimeoutMs'),
    })
  })

  it('is not in doubt if it never connected', async () => {
    const { failure, close } = await serve(READ_AND_WRITE)
    close()
    expect(await failure({}, 'write')).toMatchObject({
      code: 'SERVER_UNAVAILABLE',
      message: expect.stringContaining('was not sent'),
    })
  })

  it('stays in doubt if the result that it points to cannot be had', async () => {
    const answer = ({ method }) =>
      method === 'PUT' ? { status: 303, headers: { location: '/result' } } : { status: 404 }
    const { failure, requests } = await serve(READ_AND_WRITE, { answer })
    expect(await failure({}, 'write')).toMatchObject({ code: 'OUTCOME_UNKNOWN', status: 404 })
    expect(requests.map(({ method, url }) => `${method} ${url}`)).toEqual(['PUT /x', 'GET /result'])
  })

  it('carries the key of its call where the operation declares one', async () => {
    const keyed = { operationId: 'op', parameters: [parameter('header', 'Idempotency-Key', { required: true })] }
    const { sent, schema } = await serve(described({ '/x': { post: keyed, put: { operationId: 'plain' } } }))
    expect(JSON.stringify(schema().parameters)).not.toContain('Idempotency')
    const keys = [await sent(), await sent(), await sent({}, 'plain')].map(({ headers }) => headers['idempotency-key'])
    expect(keys).toEqual([expect.stringMatching(/.{16}/), expect.not.stringContaining(keys[0]), undefined])
  })
})
