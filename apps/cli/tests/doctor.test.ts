import { expect, test } from 'vitest'
import { startProvider } from '../../../packages/auth/tests/provider.ts'
import { realServer, user } from './serve-harness.ts'

async function doctor({ start }, env) {
  const { code, stdout } = await start(['doctor', '--json'], env).ended
  const { ok, checks } = JSON.parse(stdout)
  return { code, ok, checks: Object.fromEntries(checks.map(({ name, ...rest }) => [name, rest])) }
}

test('a sound set-up passes, and its tokens are shown as an estimate', async () => {
  const mcpServers = { memory: realServer('memory'), off: { command: 'none', disabled: true } }
  const { code, stdout } = await user({ 'sluice.yml': { mcpServers } }).sluice('doctor')
  expect(stdout).toMatch(/^ok +engine quickjs.*^ok +engine isolated-vm.*^ok +server memory: 9 tools$/ms)
  expect(stdout).toMatch(/tokens: about [\d,]+ tokens for 9 tools as plain schemas, and [\d,]+ through .*estimated/)
  expect(stdout).not.toMatch(/^(failed|warning)/m)
  expect(code).toBe(0)
})

test('each server that cannot start fails, with its cause', async () => {
  const mcpServers = {
    missing: { command: 'no-such-program' },
    unset: { command: 'x', args: [`\${NO_SUCH_VARIABLE}`] },
  }
  expect(await doctor(user({ 'sluice.yml': { mcpServers } }))).toMatchObject({
    code: 1,
    ok: false,
    checks: {
      'server missing': { status: 'failed', message: expect.stringContaining('no-such-program') },
      'server unset': { status: 'failed', message: expect.stringContaining('NO_SUCH_VARIABLE') },
      tokens: { data: { tools: 0, estimated: true } },
    },
  })
})

test('it names each rule that matches no tool, and none whose tool is only out of sight', async () => {
  const plugin = (body) => `export const inject = ['tools']; export function apply(ctx) { ${body} }`
  const person = user(
    {
      'hide.js': plugin("ctx.tools.restrict({ deny: ['memory.open_nodes'] })"),
      'own.js': plugin("ctx.tools.register({ name: 'own.tool', description: '', parameters: {}, execute() {} })"),
      'sluice.yml': {
        mcpServers: {
          memory: { ...realServer('memory'), excludeTools: ['delete_relations'] },
          broken: { command: 'no-such-program' },
        },
        plugins: ['./hide.js'],
        policy: {
          deny: ['memory.delete_entitys', 'broken.drop', 'bro*', 'memory.delete_relations', 'memory.open_nodes'],
          ask: [{ tool: 'memory.create_*', when: 'seen("memroy.*")' }, 'own.tool'],
          readOnly: ['memory.serach_*'],
        },
        presets: {
          desk: { plugins: ['./own.js'], policy: { deny: ['own.*', 'mail.send'] }, tools: { deny: ['own.tol'] } },
        },
      },
    },
    { binary: true },
  )
  const { stdout } = await person.sluice('doctor')
  expect(stdout.match(/(?<=^warning +rules: ).*/gm)).toEqual([
    '"memory.delete_entitys" in policy.deny matches no tool. Did you mean "memory.delete_entities"?',
    '"memroy.*" in policy.ask matches no tool. Did you mean "memory.*"?',
    '"memory.serach_*" in policy.readOnly matches no tool. Did you mean "memory.search_*"?',
    '"mail.send" in presets.desk.policy.deny matches no tool. `sluice tools` lists the names.',
    '"own.tol" in presets.desk.tools.deny matches no tool. Did you mean "own.tool"?',
  ])
})

test('it names each argument that a condition reads and no matching tool takes', async () => {
  const parameters = {
    'shop.refund': { type: 'object', properties: { amount: {} } },
    'shop.mail': { type: 'object', properties: { to: {} } },
    'any.thing': { type: 'object', properties: { id: {} }, additionalProperties: true },
  }
  const register = `for (const [name, parameters] of Object.entries(${JSON.stringify(parameters)}))
    ctx.tools.register({ name, description: '', parameters, execute() {} })`
  const person = user({
    'shop.js': `export const inject = ['tools']; export function apply(ctx) { ${register} }`,
    'sluice.yml': {
      plugins: ['./shop.js'],
      policy: {
        deny: [{ tool: 'shop.refund', when: 'has(args.amuont) && user.level > 1' }],
        ask: [
          { tool: 'shop.*', when: 'args.amount > 1 || args.to.domain == "x"' },
          { tool: 'any.thing', when: 'args.other == 1' },
        ],
      },
      presets: { desk: { policy: { ask: [{ tool: 'shop.mail', when: 'args["recipient"] == "x"' }] } } },
    },
  })
  const { stdout } = await person.sluice('doctor')
  expect(stdout.match(/(?<=^warning +rules: ).*/gm)).toEqual([
    '"shop.refund" in policy.deny reads args.amuont, which no matching tool takes. Did you mean args.amount?',
    '"shop.mail" in presets.desk.policy.ask reads args.recipient, which no matching tool takes. `sluice sdk` shows the arguments.',
  ])
})

test('it checks the tokens and the issuer of auth', async () => {
  await using provider = await startProvider({ features: { registration: { enabled: false } } })
  const auth = { oidc: { issuer: `\${ISSUER}`, audience: 'sluice' }, users: { ci: { token: `\${CI_TOKEN}` } } }
  const person = user({ 'sluice.yml': { auth } })
  const [usable, misspelled] = await Promise.all(
    ['', '/'].map((end) => doctor(person, { ISSUER: provider.issuer + end, CI_TOKEN: 'hunter2' })),
  )
  expect(usable).toMatchObject({
    code: 0,
    checks: {
      'auth tokens': { status: 'warning', message: expect.stringContaining('the token of ci is short') },
      'auth issuer': { status: 'warning', message: expect.stringContaining('1 key, but browsers cannot sign in') },
    },
  })
  expect(JSON.stringify(usable)).not.toContain('hunter2')
  expect([misspelled.code, misspelled.checks['auth issuer'].message]).toEqual([
    1,
    expect.stringContaining(`calls itself ${provider.issuer}.`),
  ])
})

test('a bad config and an unusable home fail, and the engines are still checked', async () => {
  const person = user({ 'sluice.yml': 'runtme: quickjs', file: '' })
  expect(await doctor(person, { SLUICE_HOME: person.path('file/state') })).toMatchObject({
    code: 1,
    checks: {
      home: { status: 'failed', message: expect.stringContaining('Set SLUICE_HOME') },
      config: { status: 'failed', message: expect.stringContaining('Did you mean "runtime"') },
      'engine quickjs': { status: 'ok' },
    },
  })
})

test('it warns of an import whose servers were replaced by Sluice alone', async () => {
  const person = user({ '.mcp.json': { mcpServers: { memory: realServer('memory') } } })
  const { mcpServers } = JSON.parse((await person.sluice('init', '--json')).stdout)
  person.write('.mcp.json', { mcpServers })
  expect(await doctor(person)).toMatchObject({
    code: 0,
    checks: {
      'import ./.mcp.json': { status: 'warning', message: expect.stringContaining('no server to import') },
      'server sluice': { status: 'ok', message: expect.stringContaining('this gateway') },
    },
  })
})
