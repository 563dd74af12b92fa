import fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import { described, json, object, parameter, ref, serve, single, string } from './harness.ts'

const VALUES = ['', 'blue', ['blue', 'black', 'brown'], { R: 100, G: 200, B: 150 }]
/** "Style Examples" in the OpenAPI Specification 3.1.1, by the OpenAPI Initiative. `null` is its "n/a". */
const TABLE = [
  ['matrix', false, ';color', ';color=blue', ';color=blue,black,brown', ';color=R,100,G,200,B,150'],
  ['matrix', true, ';color', ';color=blue', ';color=blue;color=black;color=brown', ';R=100;G=200;B=150'],
  ['label', false, '.', '.blue', '.blue,black,brown', '.R,100,G,200,B,150'],
  ['label', true, '.', '.blue', '.blue.black.brown', '.R=100.G=200.B=150'],
  ['simple', false, '', 'blue', 'blue,black,brown', 'R,100,G,200,B,150'],
  ['simple', true, '', 'blue', 'blue,black,brown', 'R=100,G=200,B=150'],
  ['form', false, '?color=', '?color=blue', '?color=blue,black,brown', '?color=R,100,G,200,B,150'],
  ['form', true, '?color=', '?color=blue', '?color=blue&color=black&color=brown', '?R=100&G=200&B=150'],
  ['spaceDelimited', false, null, null, '?color=blue%20black%20brown', '?color=R%20100%20G%20200%20B%20150'],
  ['pipeDelimited', false, null, null, '?color=blue%7Cblack%7Cbrown', '?color=R%7C100%7CG%7C200%7CB%7C150'],
  ['deepObject', true, null, null, null, '?color%5BR%5D=100&color%5BG%5D=200&color%5BB%5D=150'],
]
const form = (mediaType, schema, encoding) => ({ requestBody: { content: { [mediaType]: { schema, encoding } } } })
const binary = { type: 'string', format: 'binary' }
const formOf = ({ bytes, headers }) => new Response(bytes, { headers }).formData()

describe('parameter styles', () => {
  it.each(TABLE)('%s, explode %s, agrees with the specification', async (style, explode, ...cells) => {
    const place = ['matrix', 'label', 'simple'].includes(style) ? 'path' : 'query'
    const parameters = [parameter(place, 'color', { style, explode })]
    const answer = ({ url }) => ({ body: { url } })
    const { value } = await serve(single('get', place === 'path' ? '/x{color}' : '/x', { parameters }), { answer })
    const urls = cells.map(async (cell, index) =>
      cell === null ? null : (await value({ color: VALUES[index] })).url.slice('/x'.length),
    )
    expect(await Promise.all(urls)).toEqual(cells)
  })

  it.each(TABLE.filter(([style]) => style === 'simple'))(
    '%s, explode %s, in a header',
    async (_, explode, ...cells) => {
      const { sent } = await serve(single('get', '/x', { parameters: [parameter('header', 'color', { explode })] }))
      for (const [index, cell] of cells.entries())
        expect((await sent({ color: VALUES[index] })).headers.color).toBe(cell)
    },
  )

  it('has the defaults of each place, JSON content, reserved characters and nested objects', async () => {
    const parameters = [
      parameter('path', 'p'),
      parameter('query', 'q'),
      parameter('query', 'unset'),
      parameter('query', 'r', { allowReserved: true }),
      parameter('query', 'd', { style: 'deepObject' }),
      { in: 'query', name: 'j', ...json({}) },
      parameter('cookie', 'c'),
      parameter('cookie', 'e', { explode: false }),
    ]
    const { sent } = await serve(single('get', '/{p}', { parameters }))
    const args = {
      p: [1, 2],
      q: [1, 2],
      unset: null,
      r: 'a/b:c&d#e',
      d: { a: [{ b: 1 }] },
      j: { a: 1 },
      c: 'x; y=z',
      e: [1, 2],
    }
    expect(await sent(args)).toMatchObject({
      url: '/1,2?q=1&q=2&r=a/b:c%26d%23e&d%5Ba%5D%5B0%5D%5Bb%5D=1&j=%7B%22a%22%3A1%7D',
      headers: { cookie: 'c=x%3B%20y%3Dz; e=1,2' },
    })
  })

  it("follows Swagger's collection formats", async () => {
    const list = (name, collectionFormat) => ({ in: 'query', name, type: 'array', items: string, collectionFormat })
    const parameters = [list('a'), list('b', 'ssv'), list('c', 'tsv'), list('d', 'pipes'), list('e', 'multi')]
    const { sent } = await serve({ swagger: '2.0', paths: { '/x': { get: { operationId: 'op', parameters } } } })
    const args = Object.fromEntries(parameters.map(({ name }) => [name, ['1', '2']]))
    expect((await sent(args)).url).toBe('/x?a=1,2&b=1%202&c=1%092&d=1%7C2&e=1&e=2')
  })
})

describe('an argument stays text', () => {
  it('in a path, a query, a header and a cookie, or is refused unsent', async () => {
    const parameters = ['path', 'query', 'header', 'cookie'].map((place) => parameter(place, place))
    const { call, requests, url } = await serve(single('get', '/a/{path}/b', { parameters }))
    const piece = fc.constantFrom(...'/\\.?#&=;%@: é😀\r\n\0"', '..', '%2e', '%2F', '//', 'x', '$&', '{path}')
    const text = fc.string({ unit: piece, maxLength: 5 })
    let accepted = 0
    const property = fc.asyncProperty(
      fc.constantFrom('path', 'query', 'header', 'cookie'),
      text,
      async (place, value) => {
        const args = { path: 'p', query: 'q', header: 'h', cookie: 'c', [place]: value }
        const { error } = await call(args)
        const request = requests.pop()
        expect(error?.info.code).toBe(request ? undefined : 'INVALID_ARGS')
        if (!request) return
        accepted++
        const [path, query] = request.url.split('?')
        expect(path.split('/').map(decodeURIComponent)).toEqual(['', 'a', args.path, 'b'])
        expect([...new URLSearchParams(query)]).toEqual([['query', args.query]])
        expect(request.headers).toMatchObject({ host: new URL(url).host, header: args.header.trim() })
        expect(request.headers.cookie.split(/[;=]/).map(decodeURIComponent)).toEqual(['cookie', args.cookie])
      },
    )
    await fc.assert(property, { seed: 18, numRuns: 200 })
    expect(accepted).toBeGreaterThan(150)
  })

  it.each([{ a: '..' }, { a: '.' }, { a: '' }, { a: 'x/../../y' }, { a: '..\\y' }, { b: '.', c: '.' }])(
    'so %j is refused',
    async (args) => {
      const { failure, requests } = await serve(single('get', '/{a}/{b}{c}/end'))
      expect(await failure({ a: 'a', b: 'b', c: 'c', ...args })).toMatchObject({
        code: 'INVALID_ARGS',
        message: expect.stringContaining('one segment'),
      })
      expect(requests).toEqual([])
    },
  )

  it('and cannot add a header, or replace what the config gives', async () => {
    const headers = ['X-Team', 'Host', 'Authorization', 'X-HTTP-Method-Override'].map((name) =>
      parameter('header', name),
    )
    const parameters = [
      ...headers,
      parameter('query', 'filter'),
      parameter('query', 'account'),
      parameter('cookie', 'jar'),
    ]
    const entry = { headers: { 'x-team': 'red', Cookie: 'session=mine' }, parameters: { account: 'ours' } }
    const { schema, failure, sent, requests } = await serve(single('get', '/x', { parameters }), entry)
    expect(Object.keys(schema().parameters.properties)).toEqual(['filter', 'jar', 'withHeaders'])
    for (const args of [
      { 'X-Team': 'blue' },
      { other: 1 },
      { filter: { account: 1 } },
      { filter: { 'account[]': 1 } },
      { jar: { session: 1 } },
    ]) {
      expect((await failure(args)).code).toBe('INVALID_ARGS')
    }
    expect(requests).toEqual([])
    expect(await sent({ jar: 'a' })).toMatchObject({
      url: '/x?account=ours',
      headers: { 'x-team': 'red', cookie: 'jar=a; session=mine' },
    })
  })
})

describe('arguments', () => {
  it('that share a name are told apart by their place', async () => {
    const parameters = [parameter('query', 'id'), parameter('header', 'id'), parameter('query', 'body')]
    const paths = {
      '/{id}': {
        parameters: [parameter('path', 'id'), parameter('query', 'id', { required: true })],
        post: { operationId: 'op', parameters, requestBody: json({}) },
      },
    }
    const { sent, schema } = await serve(described(paths))
    expect(schema().parameters.required).toEqual(['id'])
    expect(await sent({ id: 1, query_id: 2, header_id: 3, query_body: 4, body: 5 })).toMatchObject({
      url: '/1?id=2&body=4',
      headers: { id: '3' },
      body: '5',
    })
  })

  it('from the config fill a path and a form, and are not asked for', async () => {
    const operation = form('application/x-www-form-urlencoded', ref('Form'))
    const schemas = { Form: object({ token: string, text: string }, { required: ['token'] }) }
    const entry = { parameters: { org: 'a b', token: 'from-config' } }
    const { sent, schema } = await serve(single('post', '/{org}', operation, { components: { schemas } }), entry)
    expect(JSON.stringify(schema().parameters)).not.toMatch(/org|token/)
    expect(await sent()).toMatchObject({ url: '/a%20b', body: 'token=from-config' })
    expect((await sent({ body: { token: 'other', text: 'hi' } })).body).toBe('token=from-config&text=hi')
  })

  it('keep every digit of a large integer', async () => {
    const operation = {
      parameters: [parameter('path', 'id', { schema: { type: 'integer' } })],
      requestBody: json(object({ id: { type: 'integer' }, name: string })),
    }
    const { sent } = await serve(single('put', '/{id}', operation))
    const id = '1234567890123456789'
    expect(await sent({ id, body: { id, name: id } })).toMatchObject({
      url: `/${id}`,
      body: `{"id":${id},"name":"${id}"}`,
    })
  })
})

describe('a body', () => {
  it('is JSON where there is a choice, under the declared type', async () => {
    const content = {
      'application/xml': {},
      'application/x-www-form-urlencoded': {},
      'application/merge-patch+json': {},
    }
    const { sent } = await serve(single('patch', '/x', { requestBody: { content } }))
    expect(await sent({ body: { a: null } })).toMatchObject({
      body: '{"a":null}',
      headers: { 'content-type': 'application/merge-patch+json' },
    })
    expect((await sent()).headers['content-type']).toBeUndefined()
  })

  it('can be a form, with the encoding of each field', async () => {
    const schema = object({ tags: {}, meta: {}, address: {}, ids: {} })
    const { sent } = await serve(
      single(
        'post',
        '/x',
        form('application/x-www-form-urlencoded', schema, { meta: { style: 'deepObject' }, ids: { explode: false } }),
      ),
    )
    const { body } = await sent({
      body: { text: 'a&b=c', tags: ['x', 'y'], meta: { k: 1 }, address: { k: 1 }, ids: [1, 2] },
    })
    expect(decodeURIComponent(body)).toBe('text=a&b=c&tags=x&tags=y&meta[k]=1&address={"k":1}&ids=1,2')
    expect(new URLSearchParams(body).get('text')).toBe('a&b=c')
  })

  it('can be multipart, with files', async () => {
    const schema = object({ note: string, meta: object({}), file: binary, more: { type: 'array', items: binary } })
    const { sent, failure } = await serve(single('post', '/x', form('multipart/form-data', schema)), {
      headers: { 'Content-Type': 'application/json' },
    })
    const file = { base64: 'AP8=', filename: 'a"\r\nX: 1.png', mimeType: 'image/png' }
    const request = await sent({ body: { note: 'one\ntwo', meta: { a: 1 }, file, more: ['plain', { text: 'é' }] } })
    const fields = await formOf(request)
    expect([fields.get('note'), fields.get('meta')]).toEqual(['one\ntwo', '{"a":1}'])
    expect(fields.get('file')).toMatchObject({ name: file.filename, type: 'image/png' })
    expect([...(await fields.get('file').bytes())]).toEqual([0, 255])
    expect(await Promise.all(fields.getAll('more').map((part) => part.text()))).toEqual(['plain', 'é'])
    expect(request.body).toContain('name="meta"\r\nContent-Type: application/json')
    for (const bad of [{ base64: 'not base64!' }, {}, { text: '', mimeType: 'a\r\nX: 1' }]) {
      expect((await failure({ body: { file: bad } })).code).toBe('INVALID_ARGS')
    }
  })

  it('can be text or bytes', async () => {
    const paths = {
      '/x': {
        post: { operationId: 'text', ...form('application/xml', object({})) },
        put: { operationId: 'bytes', ...form('application/octet-stream', binary) },
      },
    }
    const { sent } = await serve(described(paths))
    expect(await sent({ body: '<a/>' }, 'text')).toMatchObject({
      body: '<a/>',
      headers: { 'content-type': 'application/xml' },
    })
    expect((await sent({ body: { base64: 'AP8=' } }, 'bytes')).bytes).toEqual(Buffer.from([0, 255]))
  })

  it('in Swagger gathers form fields from the path, the operation and references', async () => {
    const field = (name, more) => ({ in: 'formData', name, type: 'string', ...more })
    const post = {
      operationId: 'op',
      parameters: [{ $ref: '#/parameters/b' }, field('file', { type: 'file', required: true })],
    }
    const paths = { '/x': { post, get: { operationId: 'read' }, parameters: [field('a')] } }
    const { sent, schema } = await serve({ swagger: '2.0', parameters: { b: field('b') }, paths })
    expect(schema().parameters.required).toEqual(['body'])
    const fields = await formOf(await sent({ body: { a: '1', b: '2', file: 'text' } }))
    expect([fields.get('a'), fields.get('b'), await fields.get('file').text()]).toEqual(['1', '2', 'text'])
    expect((await sent({ a: '1' }, 'read')).url).toBe('/x?a=1')
  })
})
