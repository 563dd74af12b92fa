import { PassThrough } from 'node:stream'
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client'
import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js'
import { createSluice, defineTool } from 'sluice'
import { onTestFinished } from 'vitest'
import { Gateway, httpEndpoint, stdioEndpoint } from '../src/index.ts'

export const tool = (name, execute = async () => null, rest = {}) =>
  defineTool({ name, description: `Does ${name}.`, parameters: { type: 'object' }, readOnly: true, execute, ...rest })

/** A tool that runs until it is released or aborted. `signals` has one entry for each call. */
export function blocker() {
  const signals = []
  const { promise, resolve } = Promise.withResolvers()
  const block = tool('block', (_, { signal }) => {
    signals.push(signal)
    return Promise.race([promise, new Promise((end) => signal.addEventListener('abort', () => end(null)))])
  })
  return { block, signals, release: () => resolve('released') }
}

export async function sluiceWith(config = {}) {
  const warnings = []
  const sluice = await createSluice({ ...config, onWarning: (message) => warnings.push(message) })
  onTestFinished(() => sluice.dispose())
  return { ctx: sluice.ctx, warnings }
}

export async function overHttp(ctx, { http, user, ...options } = {}) {
  const endpoint = Object.assign(await httpEndpoint({ port: 0, ...http }), user && { user })
  const fiber = ctx.plugin(Gateway, { endpoint, ...options })
  await fiber
  return { url: endpoint.url, endpoint, fiber }
}

export const bearer = (token) => ({ requestInit: { headers: { authorization: `Bearer ${token}` } } })

/** A gateway that trusts `provider`, for several tests to share. Its route `/me` gives the visitor. */
export async function startTeam(provider, config = {}, { endpoint: given, gateway, ...http } = {}) {
  const endpoint = given ?? (await httpEndpoint({ port: 0, ...http }))
  const oidc = { issuer: provider.issuer, audience: endpoint.url.href, scopes: ['tools'], ...config.auth?.oidc }
  const warnings = []
  const sluice = await createSluice({
    ...config,
    auth: { ...config.auth, oidc },
    onWarning: (text) => warnings.push(text),
  })
  const { ctx } = sluice
  ctx.site.route('/me', async (_, visit) => {
    const visitor = await visit.identify()
    return visitor instanceof Response ? visitor : Response.json(visitor)
  })
  const fiber = (await ctx.presets.scope(gateway?.preset)).plugin(Gateway, { endpoint, ...gateway })
  await fiber
  return {
    sluice,
    ctx,
    url: endpoint.url,
    warnings,
    mint: (sub, claims, key) => provider.mint(sub, { aud: oidc.audience, ...claims }, key),
    [Symbol.asyncDispose]: () => fiber.dispose().then(() => sluice.dispose()),
  }
}

export async function overStdio(ctx, { stdio, ...options } = {}) {
  const [input, output] = [new PassThrough(), new PassThrough()]
  const endpoint = stdioEndpoint({ input, output, ...stdio })
  const fiber = ctx.plugin(Gateway, { endpoint, ...options })
  await fiber
  return { input, output, endpoint, fiber }
}

/** `to` is a URL or a pair of streams. The era is `legacy` or `modern`. `onForm` plays the person. */
export async function connect(to, era = 'legacy', transportOptions = {}, onForm = undefined) {
  const mode = era === 'modern' ? { pin: '2026-07-28' } : 'legacy'
  const capabilities = onForm ? { elicitation: {} } : {}
  const client = new Client({ name: 'test', version: '1' }, { versionNegotiation: { mode }, capabilities })
  if (onForm) client.setRequestHandler('elicitation/create', ({ params }) => onForm(params))
  // The server's stdio transport is the one that takes any two streams.
  const transport = to.url
    ? new StreamableHTTPClientTransport(to.url, transportOptions)
    : new StdioServerTransport(to.output, to.input)
  await client.connect(transport)
  onTestFinished(() => client.close())
  const call = async (name, args, options) => {
    const { content, isError } = await client.callTool({ name, arguments: args }, options)
    return { text: content.map((block) => block.text).join('\n'), isError }
  }
  return {
    client,
    transport,
    call,
    run: (code, options) => call('run_code', { code, description: 'Test' }, options),
    resume: (runId) => call('resume_run', { runId }),
    description: async () => (await client.listTools()).tools.find(({ name }) => name === 'run_code').description,
  }
}
