import { truncateSync } from 'node:fs'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { describe, expect, it } from 'vitest'
import { described, folderWith, json, mock, mount, object, parameter, ref, serve, single, string } from './harness.ts'

const YAML = `# A comment
openapi: 3.1.0
x-shared: &shared { parameters: [{ in: query, name: day, schema: { type: string, enum: [2024-01-01, no, 1] } }] }
paths:
  /x:
    get:
      <<: *shared
      operationId: op
      responses:
        200: { description: Fine }
`
const posting = (schema, schemas, more) =>
  single(
    'post',
    '/x',
    { requestBody: json(schema), responses: { 201: json(schema) } },
    { components: { schemas }, ...more },
  )
const accepts = (api, bodies) => Promise.all(bodies.map(async (body) => !(await api.call({ body })).isError))

describe('a file', () => {
  const plain = single('get', '/x', {
    parameters: [parameter('query', 'day', { schema: { ...string, enum: ['2024-01-01', 'no', '1'] } })],
  })

  it.each([
    ['YAML', YAML],
    ['YAML from Windows', `\uFEFF${YAML.replaceAll('\n', '\r\n')}`],
    ['JSON with a BOM, a comment and a trailing comma', `\uFEFF// Ours\n${JSON.stringify(plain).replace(/}$/, ',}')}`],
  ])('in %s reads like plain JSON', async (_, text) => {
    const [read, expected] = [await serve(text), await serve(plain)]
    expect([read.schema(), read.warnings]).toEqual([expected.schema(), []])
    expect(read.ids).toEqual(['op'])
  })

  const aliases = Array.from(
    { length: 12 },
    (_, level) => `a${level + 1}: &a${level + 1} [${`*a${level}, `.repeat(9)}]`,
  )
  it.each([
    ['{"openapi": "3.0.0",\n"paths": }', 'line 2 is not valid JSON'],
    ['openapi: 3.0.0\n  paths: [', 'line 2 is not valid YAML'],
    ['```yaml\nopenapi: 3.0.0\n```', 'code fence'],
    ['openapi:\u00A03.0.0\npaths: {}', 'no-break spaces'],
    ['<!doctype html>', 'it is a web page'],
    ['name: something else', 'not an OpenAPI description'],
    ['swagger: "1.2"', 'its version is 1.2'],
    [Buffer.from('\uFEFFopenapi: 3.0.0', 'utf16le'), 'Save it as UTF-8'],
    ['['.repeat(5000) + ']'.repeat(5000), 'nested more than 200'],
    [`a0: &a0 1\n${aliases.join('\n')}`, 'aliases expand too far'],
  ])('that cannot be read says why: %#', async (text, problem) => {
    const { ids, warnings } = await serve(text)
    expect([ids, warnings]).toEqual([[], [expect.stringContaining(problem)]])
  })

  it('that is missing or too large says so', async () => {
    const { folder } = folderWith({ 'large.json': '' })
    truncateSync(join(folder, 'large.json'), 128 * 2 ** 20 + 1)
    expect((await mount({ spec: 'large.json' }, folder)).warnings).toEqual([expect.stringContaining('at most 128 MB')])
    expect((await mount({ spec: 'none.json' }, folder)).warnings).toEqual([
      'API "api" did not start: cannot read none.json: there is no such file.',
    ])
  })

  it('may refer to others, and an edit to any of them is seen at the next start', async () => {
    const { folder, write } = folderWith({
      'api/root.json': described({ '/x': { $ref: 'paths/x.yml' } }, { components: { schemas: { Id: string } } }),
      'api/paths/x.yml':
        'post: { operationId: op, requestBody: { content: { application/json: { schema: { $ref: "../../my types.json#/Node" } } } } }',
      'my types.json': {
        Node: object({ next: { $ref: '#/Node' }, id: { $ref: 'api/root.json#/components/schemas/Id' } }),
      },
    })
    const start = async () =>
      (await mount({ spec: 'api/root.json', baseUrl: 'http://127.0.0.1:1' }, folder)).schema().parameters.$defs
    const expected = { Node: object({ next: { $ref: '#/$defs/Node' }, id: { $ref: '#/$defs/Id' } }), Id: string }
    expect([await start(), await start()]).toEqual([expected, expected])
    write('my types.json', { Node: string })
    expect(await start()).toEqual({ Node: string })
  })
})

describe('operations', () => {
  it('keep their ids as written, and get one where it is missing or repeated', async () => {
    const { ids, sent } = await serve(
      described({
        '/a': { get: { operationId: 'issues/list' }, put: { operationId: 'same' }, post: { operationId: 'same' } },
        '/pets/{id}': { get: {}, put: { operationId: 'same_2' } },
      }),
    )
    expect(ids.toSorted()).toEqual(['get_pets_by_id', 'issues/list', 'same', 'same_2', 'same_3'])
    expect([(await sent({}, 'same')).method, (await sent({}, 'same_3')).method]).toEqual(['PUT', 'POST'])
  })

  it.each([{ openapi: '3.0.0' }, { swagger: '2.0' }])(
    'that are bad are left out, and the others stay: %j',
    async (version) => {
      const paths = {
        '/a': {
          get: { operationId: 'good' },
          put: null,
          post: { operationId: 'nowhere', parameters: [{ name: 'a' }] },
        },
        '/b': { get: { operationId: 'dangling', parameters: [{ $ref: '#/none' }] } },
        '/c': { $ref: '#/paths/~1c' },
        '@other.test': { get: { operationId: 'hostile' } },
      }
      const { ids, warnings } = await serve({ ...version, paths })
      expect(ids).toEqual(['good'])
      expect(warnings).toEqual([
        expect.stringMatching(/left out put_a .*\/c .*nowhere .*dangling \(\$ref #\/none points to nothing.*hostile/),
      ])
    },
  )

  it('can be chosen by name', async () => {
    const paths = { '/a': { get: { operationId: 'a/get' }, put: { operationId: 'a/put' }, post: { operationId: 'b' } } }
    expect((await serve(described(paths), { includeTools: ['a/*'], excludeTools: ['*put'] })).ids).toEqual(['a/get'])
  })
})

describe('schemas', () => {
  it('may be circular', async () => {
    const api = await serve(
      posting(ref('Tree'), { Tree: object({ name: string, children: { type: 'array', items: ref('Tree') } }) }),
    )
    expect(await accepts(api, [{ children: [{ children: [] }] }, { children: [{ name: 1 }] }])).toEqual([true, false])
    expect(api.schema().output.$defs.Tree.properties.children.items).toEqual({ $ref: '#/$defs/Tree' })
  })

  it('may list the types that extend them, or be themselves', async () => {
    const schemas = {
      Pet: object({ name: string }, { required: ['name'], oneOf: [ref('Cat'), ref('Pet')] }),
      Cat: { allOf: [ref('Pet'), object({ lives: { type: 'integer' }, same: ref('Same') })] },
      Same: ref('Same'),
    }
    for (const name of ['Pet', 'Cat']) {
      const api = await serve(posting(ref(name), schemas))
      const bodies = [{ name: 'a', lives: 9, same: 1 }, { lives: 9 }, { name: 'a', lives: 'nine' }]
      expect([await accepts(api, bodies), api.warnings]).toEqual([[true, false, false], []])
    }
  })

  it.each([
    [{ ...string, nullable: true }, ['a', null], [1]],
    [{ ...string, 'x-nullable': true, enum: ['a'] }, ['a', null], ['b']],
    [{ allOf: [ref('Name')], nullable: true }, ['a', null], [1]],
    [{ type: ['string', 'null'] }, ['a', null], [1]],
    [{ type: 'number', minimum: 0, exclusiveMinimum: true }, [1], [0]],
    [{ type: 'number', exclusiveMinimum: 0 }, [1], [0]],
    [{ oneOf: [object({ a: string }), object({ b: string })] }, [{ a: 'a' }], [1]],
    [object({ type: { type: 'int', required: true }, nullable: string }), [{ type: 1 }], [{ nullable: null }]],
    [{ $ref: '#name' }, ['a'], [1]],
  ])('take what the API takes: %j', async (schema, good, bad) => {
    const api = await serve(posting(schema, { Name: { ...string, $anchor: 'name' } }))
    expect(await accepts(api, [...good, ...bad])).toEqual([...good.map(() => true), ...bad.map(() => false)])
    expect(api.warnings).toEqual([])
  })

  it('leave readOnly fields out of a request and writeOnly ones out of a result, across allOf', async () => {
    const schemas = {
      Id: { ...string, readOnly: true },
      Base: object({ id: ref('Id'), password: { ...string, writeOnly: true } }),
      User: { allOf: [ref('Base'), object({ name: string }, { required: ['id', 'name', 'password'] })] },
    }
    const api = await serve(posting(ref('User'), schemas))
    expect(await accepts(api, [{ name: 'a', password: 'b' }, { name: 'a' }])).toEqual([true, false])
    expect(JSON.stringify(api.schema().parameters)).not.toContain('"id"')
    expect(JSON.stringify(api.schema().output)).toMatch(/^(?!.*password).*"id"/)
  })

  it('with a broken reference deep inside lose only that type', async () => {
    const { ids, warnings } = await serve(posting(ref('A'), { A: object({ b: ref('Gone') }) }))
    expect([ids, warnings]).toEqual([
      ['op'],
      [expect.stringContaining('has no type for A ($ref #/components/schemas/Gone')],
    ])
  })

  it('that all lead to each other are cut, so that no tool carries the whole description', async () => {
    const fields = Object.fromEntries(
      Array.from({ length: 40 }, (_, index) => [`a_field_with_a_long_name_${index}`, string]),
    )
    const schemas = Object.fromEntries(
      Array.from({ length: 300 }, (_, index) => [index, object({ ...fields, next: ref((index + 1) % 300) })]),
    )
    const paths = Object.fromEntries(
      Object.keys(schemas).map((name) => [`/${name}`, { get: { responses: { 200: json(ref(name)) } } }]),
    )
    const { ids, schema } = await serve(described(paths, { components: { schemas } }))
    expect(ids).toHaveLength(300)
    expect(Object.keys(schema('get_7').output.$defs[8].properties)).toHaveLength(41)
    expect(JSON.stringify(schema('get_7')).length).toBeLessThan(JSON.stringify(schemas).length / 4)
  })
})

describe('servers', () => {
  const paths = {
    '/a': { get: { operationId: 'top' } },
    '/b': {
      servers: [{ url: '/path' }],
      get: { operationId: 'path' },
      put: { operationId: 'own', servers: [{ url: '/own/' }] },
    },
  }
  async function urlsOf(api, server) {
    for (const id of ['top', 'path', 'own']) await api.value({}, id)
    return server.requests.slice(-3).map(({ url }) => url)
  }

  it('have variables, may be those of a path or an operation, and yield to baseUrl', async () => {
    const server = await mock()
    const variables = { port: { default: 1 }, version: { default: 'v1' } }
    const { folder } = folderWith({
      'api.json': described(paths, { servers: [{ url: 'http://127.0.0.1:{port}/{version}', variables }] }),
    })
    const serverVariables = { port: new URL(server.url).port }
    expect(await urlsOf(await mount({ spec: 'api.json', serverVariables }, folder), server)).toEqual([
      '/v1/a',
      '/path/b',
      '/own/b',
    ])
    const baseUrl = `${server.url}/base/?v=2`
    expect(await urlsOf(await mount({ spec: 'api.json', baseUrl }, folder), server)).toEqual([
      '/base/a?v=2',
      '/base/b?v=2',
      '/base/b?v=2',
    ])
  })

  it.each([
    [described(paths, { servers: [{ url: 'v1' }] }), '/docs/v1/a'],
    [described(paths), '/a'],
    [{ swagger: '2.0', basePath: '/v2', paths }, '/v2/a'],
  ])(
    'that are relative are found from the URL of the description, and a file needs baseUrl: %#',
    async (description, expected) => {
      const server = await mock(() => ({ body: description }))
      const { folder } = folderWith({ 'api.json': description })
      await (await mount({ spec: `${server.url}/docs/api.json` })).value({}, 'top')
      expect(server.last().url).toBe(expected)
      expect((await mount({ spec: 'api.json' }, folder)).warnings).toEqual([expect.stringContaining('Set baseUrl')])
    },
  )
})

describe('a description from a URL', () => {
  const referring = (references) =>
    described(
      Object.fromEntries(
        Object.entries(references).map(([id, $ref]) => [
          `/${id}`,
          { get: { operationId: id, responses: { 200: json({ $ref }) } } },
        ]),
      ),
    )

  it('is read again when it has changed, and its copy serves when its host is away or broken', async () => {
    let reply = { headers: { etag: '"1"' }, body: referring({ one: 'types.json' }) }
    const host = await mock(({ url, headers }) => {
      if (url === '/types.json') return { body: string }
      return reply.headers && headers['if-none-match'] === reply.headers.etag ? { status: 304 } : reply
    })
    folderWith()
    const start = async () => {
      const { ids, warnings } = await mount({ spec: `${host.url}/api.json` })
      return [...ids, ...warnings]
    }
    expect([await start(), await start()]).toEqual([['one'], ['one']])
    expect(host.requests.filter(({ headers }) => headers['if-none-match'])).toHaveLength(1)
    reply = { body: referring({ two: 'types.json' }) }
    expect(await start()).toEqual(['two'])
    for (reply of [{ status: 503 }, { body: '<html>' }])
      expect(await start()).toEqual(['two', expect.stringContaining('uses the last copy')])
    host.close()
    expect(await start()).toEqual(['two', expect.stringContaining('uses the last copy')])
  })

  it('cannot refer to a local file or another host, even through a redirect', async () => {
    const other = await mock(() => ({ body: string }))
    const { folder } = folderWith({ 'private.json': { description: 'private' } })
    const file = join(folder, 'private.json')
    const body = referring({
      own: 'types.json',
      url: pathToFileURL(file).href,
      path: file,
      host: other.url,
      bare: other.url.slice(5),
      redirect: '/away',
    })
    const replies = {
      '/': { body },
      '/types.json': { body: string },
      '/away': { status: 302, headers: { location: other.url } },
    }
    const host = await mock(({ url }) => replies[url] ?? { status: 404 })
    const { ids, warnings } = await mount({ spec: host.url })
    expect([ids, other.requests, warnings]).toEqual([['own'], [], [expect.stringContaining('only to its own host')]])
  })

  it('is the only kind that reaches the web', async () => {
    const other = await mock(() => ({ body: string }))
    const { ids, warnings } = await serve(referring({ web: other.url }))
    expect([ids, other.requests, warnings]).toEqual([[], [], [expect.stringContaining('only to other files')]])
  })

  it('gets the headers if it is on the origin of the API', async () => {
    const host = await mock(({ headers }) => (headers.authorization ? { body: single('get', '/x') } : { status: 401 }))
    folderWith()
    const entry = { spec: host.url, headers: { Authorization: 'mine' } }
    expect([(await mount(entry)).ids, (await mount({ ...entry, baseUrl: host.url })).ids]).toEqual([['op'], ['op']])
    expect((await mount({ spec: `${host.url}/other` })).warnings).toEqual([
      expect.stringContaining('answered HTTP 401'),
    ])
  })
})
