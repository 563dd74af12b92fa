import { once } from 'node:events'
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs'
import { createServer } from 'node:http'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { buffer } from 'node:stream/consumers'
import { SystemPrompt } from '@sluice/system-prompt'
import { NativeToolExecutor, ToolRegistry } from '@sluice/tools'
import { Context } from 'cordis'
import { onTestFinished, vi } from 'vitest'
import { OpenApi } from '../src/internal.ts'

export const string = { type: 'string' }
export const ref = (name) => ({ $ref: `#/components/schemas/${name}` })
export const object = (properties, more = {}) => ({ type: 'object', properties, ...more })
export const json = (schema) => ({ content: { 'application/json': { schema } } })
export const parameter = (place, name, more = {}) => ({ in: place, name, schema: {}, ...more })
export const described = (paths, more = {}) => ({
  openapi: '3.0.3',
  info: { title: 'Test', version: '1' },
  paths,
  ...more,
})
/** A description with the one operation `op`. */
export const single = (method, path, operation = {}, more = {}) =>
  described({ [path]: { [method]: { operationId: 'op', ...operation } } }, more)

/** A folder with these files, which is also the test's `SLUICE_HOME`. */
export function folderWith(files = {}) {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'sluice-openapi-')))
  vi.stubEnv('SLUICE_HOME', join(folder, 'home'))
  onTestFinished(() => (vi.unstubAllEnvs(), rmSync(folder, { recursive: true, force: true })))
  const write = (name, content) => {
    mkdirSync(dirname(join(folder, name)), { recursive: true })
    writeFileSync(
      join(folder, name),
      typeof content === 'string' || Buffer.isBuffer(content) ? content : JSON.stringify(content),
    )
  }
  for (const [name, content] of Object.entries(files)) write(name, content)
  return { folder, write }
}

/** An HTTP server on loopback. `answer` gives `{ status, headers, body }`, or `{ hangs: true }`, or nothing for `{}`. */
export async function mock(answer = () => {}) {
  const requests = []
  const server = createServer(async (request, response) => {
    const { method, url, headers } = request
    const bytes = await buffer(request)
    const seen = { method, url, headers, bytes, body: bytes.toString(), socket: request.socket }
    requests.push(seen)
    const { status = 200, headers: own, body = {}, hangs } = (await answer(seen, requests.length)) ?? {}
    if (hangs) return
    const isRaw = typeof body === 'string' || Buffer.isBuffer(body)
    response.writeHead(status, { 'content-type': 'application/json', ...own }).end(isRaw ? body : JSON.stringify(body))
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  const close = () => server.close().closeAllConnections()
  onTestFinished(close)
  return { url: `http://127.0.0.1:${server.address().port}`, requests, last: () => requests.at(-1), close }
}

/** Mounts one entry as `api`, behind the gate, with every call allowed. */
export async function mount(api, folder) {
  const ctx = new Context()
  const warnings = []
  ctx.logger.exporter({ levels: { default: 3 }, export: ({ args }) => void warnings.push(String(args.at(-1))) })
  await ctx.plugin(SystemPrompt)
  await ctx.plugin(ToolRegistry, { policy: { allow: ['*'] } })
  await ctx.plugin(NativeToolExecutor)
  await ctx.plugin(OpenApi, { name: 'api', api, folder })
  onTestFinished(() => ctx.fiber.dispose())
  const { schemas } = (await ctx.tools.resolve()).catalog

  const call = async (args = {}, id = 'op', signal = new AbortController().signal) => {
    const calls = [{ type: 'tool-call', id: 'call', name: `api.${id}`, arguments: JSON.stringify(args) }]
    return (await ctx.tools.execute({ calls, signal })).results[0].result
  }
  return {
    ctx,
    warnings,
    call,
    ids: schemas.map(({ name }) => name.slice('api.'.length)),
    schema: (id = 'op') => schemas.find(({ name }) => name === `api.${id}`),
    async value(args, id) {
      const { error, value } = await call(args, id)
      if (error) throw new Error(error.message)
      return value
    },
    async failure(...given) {
      const { info, ...error } = (await call(...given)).error ?? {}
      return { code: info?.code, ...error }
    },
  }
}

/** A description in a file, whose operations go to a mock. */
export async function serve(description, { answer, files, ...entry } = {}) {
  const server = await mock(answer)
  const { folder } = folderWith({ 'api.json': description, ...files })
  const api = await mount({ spec: 'api.json', baseUrl: server.url, ...entry }, folder)
  return { ...api, ...server, folder, sent: async (args, id) => (await api.value(args, id), server.last()) }
}
