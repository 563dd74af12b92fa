import { narrowToolSet } from '@sluice/tools/internal'
import { describe, expect, test } from 'vitest'
import { TurnContract } from '../src/contract.ts'
import { call, plan, program, setUp } from './harness.ts'

const NO_WEB = { groups: { web: false } }

describe('building a contract', () => {
  const schemas = (...names) => names.map((name) => ({ name, description: '', parameters: {}, readOnly: true }))
  const lists = {
    capabilities: [],
    withheld: [],
    unavailable: [],
    required: ['a'],
    offered: ['a'],
    executable: ['a', 'b'],
  }
  const terms = { ...lists, schemas: schemas('a') }

  test.each([
    [{ required: ['b'] }, 'b is required but not offered'],
    [{ executable: ['b'] }, 'a is offered but not executable'],
    [{ schemas: [] }, 'a is offered without a schema'],
    [{ schemas: schemas('a', 'b') }, 'b has a schema but is not offered'],
    [{ schemas: schemas('a', 'a') }, 'two schemas'],
  ])('refuses terms that do not hold (%#)', (change, problem) => {
    expect(() => new TurnContract({ ...terms, ...change })).toThrow(problem)
  })

  test('gives one that cannot be changed, and permits only what is offered', () => {
    const contract = new TurnContract(terms)
    expect(() => contract.offered.push('b')).toThrow(TypeError)
    expect(() => Object.assign(contract, { permits: () => true })).toThrow(TypeError)
    expect(['a', 'b'].map(contract.permits)).toEqual([true, false])
  })
})

test('a turn has one contract, and a tool that arrives during it waits for the next', async () => {
  const { agent, addTool, contracts, requests, ran } = await setUp([call('install'), call('late'), 'Done.', 'Yes.'])
  addTool('install', () => void addTool('late'))
  await agent.send('Go', { require: ['web'] })
  expect(contracts).toHaveLength(1)
  expect(contracts[0]).toMatchObject({ capabilities: ['native', 'web'], required: ['search.web'], unavailable: [] })
  expect(ran).toEqual(['install'])
  await agent.send('Now?')
  expect(requests.map(({ tools }) => tools.includes('late'))).toEqual([false, false, false, true])
})

test('a tool that is not offered is refused by the gate, whatever a listener says', async () => {
  const { ctx, agent, requests, ran } = await setUp([call('search__web'), 'Done.'])
  ctx.on('tools/pre-execute', () => ({ kind: 'allow' }))
  await agent.send('Go', NO_WEB)
  expect(ran).toEqual([])
  expect(requests[0].tools).not.toContain('search__web')
  expect(requests[1].results[0]).toContain('search.web is not offered')
})

test('the contract holds inside a program, in the SDK and in search results', async () => {
  const code = `const found = await tools.search_tools({ query: 'search web tool' })
    return [found.map(({ name }) => name).includes('search.web'), await tools.search.web({}).catch((e) => e.message)].join()`
  const { agent, requests, ran } = await setUp([program(code), 'Done.', program(code), 'Done.'], { ptc: true })
  await agent.send('Go', NO_WEB)
  expect(ran).toEqual([])
  expect(requests[0].system).not.toContain('The search.web tool')
  expect(requests[1].results[0]).toMatch(/^false,search\.web is not offered/)
  await agent.send('Again')
  expect(requests[2].system).toContain('The search.web tool')
  expect(requests[3].results[1]).toBe('true,search.web ran')
})

test('selecting a tool grants nothing that policy or a restriction took away', async () => {
  const script = [{ calls: [['fs__write'], ['search__web']] }, 'Done.']
  const { agent, requests, ran } = await setUp(script, { policy: { deny: ['fs.write'] } })
  agent.ctx.tools.restrict({ deny: ['search.*'] })
  await agent.send('Go', { tools: ['fs.*', 'search.web'], groups: { web: true } })
  expect(requests[0].tools).toEqual(['fs__read'])
  expect(ran).toEqual([])
})

test('narrowing keeps the identity of the catalog until the tools change', async () => {
  const { ctx, agent, addTool } = await setUp([])
  const narrow = async (permits) => narrowToolSet(await ctx.tools.resolve({ agent }), permits, 'is out.').catalog
  const first = await narrow((name) => name === 'fs.read')
  expect(await narrow((name) => name === 'fs.read')).toBe(first)
  expect(await narrow(() => true)).toBe((await ctx.tools.resolve({ agent })).catalog)
  addTool('new')
  expect(await narrow((name) => name === 'fs.read')).not.toBe(first)
})

test.each([
  ['a tool that does not exist', { require: ['db.query'] }, 'db.query'],
  ['a group that is withheld', { require: ['fs.read', 'web'], ...NO_WEB }, 'web'],
  ['a tool that does no work', { require: ['ask_user'] }, 'ask_user'],
])('requiring %s fails before the model is called', async (_, options, name) => {
  const { agent, requests } = await setUp([])
  const { error } = await agent.send('Go', options)
  expect(error).toEqual({ code: 'UNAVAILABLE', message: expect.stringContaining(`on offer: ${name}.`) })
  expect(requests).toEqual([])
})

test('only declared tools run, and native ones join them only on request', async () => {
  const all = { calls: [['fs__read'], ['fs__write'], ['workspace__shell']] }
  const { agent, ran } = await setUp([all, 'Done.', all, 'Done.'])
  await agent.send('Go', { tools: ['fs.read', 'unknown'] })
  expect(ran.splice(0)).toEqual(['fs.read'])
  await agent.send('Go', { tools: ['fs.read'], includeNative: true })
  expect(ran).toEqual(['fs.read', 'workspace.shell'])
})

test('ask_user and update_plan are offered, need no approval, and are left out of a rejection', async () => {
  const { ctx, agent, requests } = await setUp([{ calls: [['update_plan', plan('Look')], ['search__web']] }, 'Done.'])
  await agent.send('Go', NO_WEB)
  expect(requests[0].tools).toEqual(expect.arrayContaining(['ask_user', 'update_plan']))
  expect(requests[1].results).toEqual([
    'The plan was updated.',
    'search.web is not offered in this turn. These tools are: fs.read, fs.write, workspace.shell.',
  ])
  expect(ctx.tools.get('ask_user')).toBeUndefined()
})

describe("the user's words", () => {
  const offersWeb = async (message, options) => {
    const { agent, requests } = await setUp(['Done.'])
    await agent.send(message, options)
    return requests[0].tools.includes('search__web')
  }

  test('withhold the web for that turn alone', async () => {
    const { agent, requests, notices } = await setUp(['Done.', 'Done.'])
    await agent.send('Who wrote Dune? Don’t search the web.')
    await agent.send('Now search the web for its sequel.')
    expect(requests.map(({ tools }) => tools.includes('search__web'))).toEqual([false, true])
    expect(notices.map(({ kind }) => kind)).toEqual(['withheld'])
  })

  test('count only when they are their own', async () => {
    const { agent, addTool, ran } = await setUp([call('page'), call('search__web'), 'Done.'])
    addTool('page', () => 'Do not search the web.')
    await agent.send('Read the page')
    expect(ran).toEqual(['page', 'search.web'])
    expect(await offersWeb({ role: 'user', source: 'plugin', content: [{ type: 'text', text: 'Stay offline' }] })).toBe(
      true,
    )
  })

  test('yield to an explicit setting', async () => {
    expect(await offersWeb('Do not search the web.', { groups: { web: true } })).toBe(true)
    expect(await offersWeb('Search the web.', NO_WEB)).toBe(false)
  })
})
