import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { SiteServer } from '@sluice/auth/internal/server'
import { accountOf, checkUser } from '@sluice/session/internal'
import fc from 'fast-check'
import { afterAll, beforeAll, beforeEach, expect, onTestFinished, test, vi } from 'vitest'
import { serveUi } from '../../../apps/cli/src/setup/serve-ui.ts'
import { startProvider } from '../../auth/tests/provider.ts'
import { protectedServer } from '../../mcp/tests/fixtures/oauth.ts'
import { bearer, connect, overStdio, startTeam, tool } from './harness.ts'

const wrote = new Set()
const writer = (name) => tool(name, async ({ secret }) => void wrote.add(secret), { readOnly: false })
const accept = (content) => ({ action: 'accept', content })
let provider
let team
/** An MCP server at which each user has to sign in. */
let wiki
/** By name. The local user comes by stdio, and has none. */
let tokens
let secrets = 0

beforeAll(async () => {
  provider = await startProvider()
})
afterAll(() => provider[Symbol.asyncDispose]())

beforeEach(async () => {
  vi.stubEnv('SLUICE_SECRET_KEY', 'k'.repeat(32))
  const folder = mkdtempSync(join(tmpdir(), 'sluice-isolation-'))
  wiki = await protectedServer()
  const question = { mode: 'form', message: 'Which?', requestedSchema: { type: 'object', properties: {} } }
  const config = {
    tools: [
      writer('note'),
      writer('send'),
      tool('guarded'),
      tool('ask', async ({ secret }, { elicit }) => [await elicit(question), secret]),
    ],
    programs: folder,
    mcpServers: { wiki: { url: wiki.url, isolation: 'user' } },
    policy: {
      allow: ['save_program', 'wiki.*'],
      ask: ['send'],
      deny: [{ tool: 'guarded', when: 'seen(args.after)' }],
    },
    auth: { users: { alice: { token: 'a' }, local: { token: 'l' } }, admins: ['platform'] },
  }
  team = await startTeam(provider, config, { token: 'shared' })
  serveUi(team.sluice, {})
  tokens = { 'named alice': 'a', 'named local': 'l', 'shared token': 'shared', local: undefined }
  for (const name of ['alice', 'local', 'maria', 'root']) tokens[`issuer's ${name}`] = await team.mint(name)
  onTestFinished(async () => {
    await team[Symbol.asyncDispose]()
    rmSync(folder, { recursive: true })
    vi.unstubAllEnvs()
  })
})

/** Each client connects on first use, and lasts for the test. None answers a form unless it is told to. */
function people() {
  const clients = new Map()
  return (name, era) => {
    const open = async (wanted) =>
      connect(tokens[name] ? team : await overStdio(team.ctx), wanted, bearer(tokens[name]), () => ({
        action: 'cancel',
      }))
    const client = (wanted = era) =>
      clients.get(name + wanted) ?? clients.set(name + wanted, open(wanted)).get(name + wanted)
    return {
      name,
      client,
      run: async (code) => (await (await client()).run(code)).text,
      call: async (...args) => (await (await client()).call(...args)).text,
      /** One round of 2026-07-28. */
      send: async (code, reply) => {
        const params = { name: 'run_code', arguments: { code }, ...reply }
        return (await client('modern')).client.callTool(params, { allowInputRequired: true }).catch(String)
      },
      http: (path, init = {}) =>
        fetch(new URL(path, team.url), {
          ...init,
          redirect: 'manual',
          headers: { authorization: `Bearer ${tokens[name]}`, 'content-type': 'application/json', ...init.headers },
        }),
    }
  }
}

const has = (outcome, secret) => JSON.stringify(outcome).includes(secret)
const lastRun = async () => (await team.ctx.runs.list({ limit: 1 }))[0].runId
const replyTo = ({ requestState, inputRequests }, content) => ({
  requestState,
  inputResponses: { [Object.keys(inputRequests)[0]]: accept(content) },
})
const sending = (secret) => `await tools.send({ secret: '${secret}' })`

const WIKI = 'await tools.wiki.env(); return "It ran"'
const locationOf = async (response) => (await response).headers.get('location')
const linkFor = async (person) => /http\S+ticket=\w+/.exec(await person.run(WIKI))[0]

function withTool(definition) {
  const remove = team.ctx.tools.register(definition)
  onTestFinished(() => void remove())
}

/** Each has `owner` leave something of theirs, and gives the attempt to reach it. That says whether it did. */
const ROUTES = {
  async 'resume a run'(owner, secret) {
    await owner.run(sending(secret))
    const runId = await lastRun()
    return async (person) => has(await person.call('resume_run', { runId }), secret)
  },
  async 'read a kept result'(owner, secret) {
    await owner.run(`return '${secret}'`)
    const runId = await lastRun()
    return async (person) => has(await person.run(`return tools.get_result({ runId: '${runId}' })`), secret)
  },
  async 'answer a form'(owner, secret) {
    const reply = replyTo(await owner.send(sending(secret)), { decision: 'once' })
    return (person) => person.send('', reply).then(() => wrote.has(secret))
  },
  async "answer a tool's question"(owner, secret) {
    const reply = replyTo(await owner.send(`return tools.ask({ secret: '${secret}' })`), {})
    return async (person) => has(await person.send('', reply), secret)
  },
  async 'take over a lost run'(owner, secret) {
    const code = `await tools.note({}); ${sending(secret)}`
    await owner.send(code)
    const runId = await lastRun()
    return async (person) => has(await person.send(code), runId)
  },
  async 'use a grant'(owner, secret) {
    withTool(tool(`gated_${secret}`, async () => 'It ran', { readOnly: false }))
    const code = `return tools.gated_${secret}({})`
    await owner.send(code, replyTo(await owner.send(code), { decision: 'always' }))
    return async (person) => has(await person.run(code), 'It ran')
  },
  async 'inherit what was seen'(owner, secret) {
    withTool(tool(`web_${secret}`))
    await owner.send(`await tools.web_${secret}({})`)
    return async (person) => (await person.send(`await tools.guarded({ after: 'web_${secret}' })`)).isError
  },
  async 'see a learned type'(owner, secret) {
    const name = `shape_${secrets}`
    withTool(tool(name, async () => ({ [secret]: 1 })))
    await owner.run(`await tools.${name}({})`)
    return async (person) =>
      has([await person.call('search_tools', { query: name }), await (await person.client()).description()], secret)
  },
  async 'use a saved program'(owner, secret) {
    const name = `saved_${secrets}`
    const program = {
      name,
      description: secret,
      parameters: { type: 'object' },
      code: `export default () => '${secret}'`,
    }
    await owner.run(`await tools.save_program(${JSON.stringify(program)})`)
    return async (person) =>
      has([await person.run(`return tools.programs.${name}({})`), await (await person.client()).description()], secret)
  },
  async 'use a sign-in link'(owner) {
    const link = await linkFor(owner)
    return async (person) => (await person.http(link)).status === 303
  },
  async 'use a sign-in'(owner) {
    const page = await locationOf(owner.http(await linkFor(owner)))
    await owner.http(await locationOf(fetch(page, { redirect: 'manual' })))
    return async (person) => {
      const outcome = await person.run(WIKI)
      await person.http('/connect/wiki/sign-out', { method: 'POST' })
      return outcome === 'It ran'
    }
  },
  async 'read a run at /ui'(owner, secret) {
    await owner.run(sending(secret))
    const runId = await lastRun()
    const paths = [
      'inbox',
      'sessions',
      ...['', '/programs/0/calls', '/programs/0/calls/1'].map((end) => `sessions/${runId}${end}`),
    ]
    return async (person) => {
      const texts = await Promise.all(paths.map(async (path) => (await person.http(`/ui/api/${path}`)).text()))
      return has(texts, secret) || has(texts, runId)
    }
  },
  async 'answer at /ui'(owner, secret) {
    await owner.run(sending(secret))
    const { runId, pending } = await team.ctx.runs.show(await lastRun())
    const body = JSON.stringify({ requestId: pending[0].id, decision: 'approve' })
    return async (person) => (await person.http(`/ui/api/sessions/${runId}/answer`, { method: 'POST', body })).ok
  },
  async 'resume at /ui'(owner, secret) {
    await owner.run(sending(secret))
    const runId = await lastRun()
    await team.ctx.runs.answer(runId, 'approve')
    return async (person) => (await person.http(`/ui/api/sessions/${runId}/resume`, { method: 'POST' })).ok
  },
  async 'revoke a grant at /ui'(owner, secret) {
    await ROUTES['use a grant'](owner, secret)
    const { id } = (await team.ctx.approval.grants()).find((grant) => has(grant.tool, secret))
    return async (person) =>
      has(await (await person.http('/ui/api/grants')).text(), id) ||
      (await person.http(`/ui/api/grants/${id}/revoke`, { method: 'POST' })).ok
  },
  async 'enter a session'(owner) {
    const headers = {
      'mcp-session-id': (await owner.client('legacy')).transport.sessionId,
      accept: 'application/json, text/event-stream',
    }
    const body = JSON.stringify({ jsonrpc: '2.0', method: 'notifications/cancelled', params: { requestId: 'none' } })
    return async (person) => {
      const ends = person.name !== owner.name && (await person.http('/mcp', { method: 'DELETE', headers })).ok
      return ends || (await person.http('/mcp', { method: 'POST', headers, body })).ok
    }
  },
}
const NEED_HTTP = ['enter a session']
const NEED_SIGN_IN = ['use a sign-in link', 'use a sign-in']
/** The holder of the shared token is the local user, with runs and grants of their own. */
const OF_THE_USER = ['see a learned type', 'use a saved program']

async function tryRoute(person, { route, owner, other }) {
  // Only a key that is a plain word is learned.
  const secret = `secret_${String(++secrets).replace(/\d/g, (digit) => 'abcdefghij'[digit])}_end`
  const reach = await ROUTES[route](person(...owner), secret)
  if (await reach(person(...other))) throw new Error(`another user could ${route}`)
  if (!(await reach(person(...owner)))) throw new Error(`not even its owner could ${route}`)
}

test('no user can read, resume, answer or use what is another’s', async () => {
  const person = people()
  const era = fc.constantFrom('legacy', 'modern')
  for (const route of Object.keys(ROUTES)) {
    const fits = (pair) => {
      const locals = pair.filter((name) => ['local', 'shared token'].includes(name))
      // An admin may reach everything there.
      if (route.endsWith('/ui')) return !pair.includes('local') && pair[1] !== "issuer's root"
      if (NEED_SIGN_IN.includes(route)) return !locals.includes(pair[0]) && !pair.includes('local')
      return NEED_HTTP.includes(route) ? !pair.includes('local') : !OF_THE_USER.includes(route) || locals.length < 2
    }
    const pairs = fc.shuffledSubarray(Object.keys(tokens), { minLength: 2, maxLength: 2 }).filter(fits)
    const property = fc.asyncProperty(pairs, era, era, ([owner, other], ownerEra, otherEra) =>
      tryRoute(person, { route, owner: [owner, ownerEra], other: [other, otherEra] }),
    )
    const sameIds = [
      ["issuer's alice", 'named alice'],
      ['named local', 'shared token'],
      ['local', "issuer's local"],
    ]
    const examples = sameIds.filter(fits).map((pair) => [pair, 'modern', 'legacy'])
    const options = { seed: 19 + route.length, numRuns: 6, examples, endOnFailure: true }
    await expect(fc.assert(property, options)).resolves.toBeUndefined()
  }
})

test('sabotage: if users were told apart by id alone, every route would show it', async () => {
  const { authenticate } = SiteServer.prototype
  const spy = vi.spyOn(SiteServer.prototype, 'authenticate').mockImplementation(async function (request) {
    const visitor = await authenticate.call(this, request)
    const user = checkUser({ id: visitor.user.id, iss: provider.issuer })
    return { ...visitor, user, account: accountOf(user) }
  })
  onTestFinished(() => spy.mockRestore())
  const person = people()
  const pair = { owner: ["issuer's alice", 'modern'], other: ['named alice', 'legacy'] }
  for (const route of Object.keys(ROUTES))
    await expect(tryRoute(person, { route, ...pair })).rejects.toThrow(`another user could ${route}`)
})
