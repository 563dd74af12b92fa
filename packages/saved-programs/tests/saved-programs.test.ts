import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { bindScopeParent, scopeOf, textOf } from '@sluice/core'
import { createSluice, defineTool, loadConfig } from 'sluice'
import { describe, expect, it, onTestFinished } from 'vitest'

const CLOSE = `export const description = 'Closes a ticket, ' + 'with a note.'
const id = { type: 'number' } as const
export const parameters = { type: 'object', properties: { id }, required: ['id'] }
export default async function ({ id }: { id: number }) {
  await tools.close({ id })
  return 'closed ' + id
}`

async function setup(files = { close: CLOSE }, { watch, ...config } = {}) {
  const root = mkdtempSync(join(tmpdir(), 'sluice-programs-'))
  const fileOf = (name) => join(root, 'programs', `${name}.ts`)
  const put = (name, text) => writeFileSync(fileOf(name), text)
  if (files) mkdirSync(join(root, 'programs'))
  for (const [name, text] of Object.entries(files ?? {})) {
    if (text.linkTo) symlinkSync(join(root, text.linkTo), fileOf(name))
    else put(name, text)
  }
  writeFileSync(join(root, 'sluice.yml'), JSON.stringify({ programs: './programs', ...config }))
  const [warnings, closed] = [[], []]
  const sluice = await createSluice({
    ...loadConfig(join(root, 'sluice.yml')),
    watch,
    onWarning: (text) => warnings.push(text),
  })
  onTestFinished(() => sluice.dispose().then(() => rmSync(root, { recursive: true })))
  const register = (name, execute) =>
    sluice.ctx.tools.register(defineTool({ name, description: name, parameters: { type: 'object' }, execute }))
  register('close', ({ id }) => void closed.push(id))
  register('open', () => ({ id: 7 }))
  const finish = async ({ runId }) => (await sluice.approve(runId, { all: true }), sluice.resume(runId))
  return { sluice, run: sluice.run, finish, put, fileOf, warnings, closed }
}

const saving = (args) =>
  `tools.save_program(${JSON.stringify({ name: 'one', description: 'One.', code: 'export default () => 1', ...args })})`
const names = (calls) => calls.map(({ name }) => name)

describe.each(['quickjs', 'isolated-vm'])('on %s', (runtime) => {
  it("makes its writes as the caller's, which one question covers", async () => {
    const { run, finish, closed } = await setup(undefined, { runtime, policy: { allow: ['programs.*'] } })
    const paused = await run('Promise.all([1, 2].map((id) => tools.programs.close({ id })))')
    expect([names(paused.pending), closed]).toEqual([['close', 'close'], []])
    expect([(await finish(paused)).value, closed]).toEqual([
      ['closed 1', 'closed 2'],
      [1, 2],
    ])
  })

  it('fails as a tool does, with its own line and that of its caller', async () => {
    const files = { close: CLOSE, bad: 'export default async () => {\n\n  null.x\n}' }
    const { run } = await setup(files, { runtime, policy: { deny: ['close'] } })
    expect((await run('1\nawait tools.programs.bad()')).error).toMatchObject({
      name: 'ToolCallError',
      line: 2,
      message: expect.stringMatching(/^programs\.bad failed at its line 3: TypeError/),
    })
    const caught = (args) => `tools.programs.close(${args}).catch((e) => [e.toolName, e.code, e.message])`
    expect((await run(caught('{ id: 1 }'))).value).toEqual([
      'close',
      'DENIED',
      expect.stringMatching(/line 5: close is denied/),
    ])
    expect((await run(caught('{ id: "1" }'))).value.slice(0, 2)).toEqual(['programs.close', 'INVALID_ARGS'])
    expect((await run('tools.programs.bad(); return 1')).status).toBe('failed')
  })

  it('may recurse 16 deep', async () => {
    const down = 'export default async ({ n }) => (n > 1 ? 1 + (await tools.programs.down({ n: n - 1 })) : 1)'
    const { run } = await setup({ down }, { runtime })
    expect((await run('tools.programs.down({ n: 16 })')).value).toBe(16)
    expect((await run('tools.programs.down({ n: 17 })')).error.message).toMatch(/^programs\.down was not run.* 16 deep/)
  })
})

describe('a saved program', () => {
  it('is found by search, with its types', async () => {
    const { run } = await setup()
    const [{ signature, description }] = (await run('tools.search_tools({ query: "ticket note" })')).value
    expect([signature, description]).toEqual([
      expect.stringContaining('tools.programs.close(args: { id: number })'),
      'Closes a ticket, with a note.',
    ])
  })

  it('can be denied by a rule', async () => {
    const { run } = await setup(undefined, { policy: { deny: ['programs.close'], allow: ['close'] } })
    expect((await run('tools.programs.close({ id: 1 })')).error.message).toMatch(/programs\.close is denied/)
  })

  it('plans its writes in a dry run, also on the result of a planned write', async () => {
    const { run, finish, closed } = await setup()
    const plan = await run('const { id } = await tools.open(); await tools.programs.close({ id }); return 1', {
      dryRun: true,
    })
    expect([names(plan.pending), plan.incomplete, closed]).toEqual([['open', 'close'], undefined, []])
    expect([(await finish(plan)).status, closed]).toEqual(['ok', [7]])
  })

  it.each([
    ['edited', ({ put }) => put('close', 'export default () => "new"'), 'new'],
    ['removed', ({ fileOf }) => rmSync(fileOf('close')), undefined],
  ])('resumes with the source that it began with, after its file is %s', async (_, change, later) => {
    const world = await setup(undefined, { watch: true })
    const paused = await world.run('tools.programs.close({ id: 1 })')
    change(world)
    expect((await world.run('tools.programs.close({ id: 2 })')).value).toBe(later)
    expect([(await world.finish(paused)).value, world.closed]).toEqual(['closed 1', [1]])
  })

  it('is a direct tool under the native executor, and has no rights there either', async () => {
    const presets = { plain: { executor: 'native' } }
    const policy = { allow: [{ tool: 'close', when: 'args.id == 1' }] }
    const { sluice, closed } = await setup(undefined, { presets, policy })
    const { tools } = await sluice.ctx.presets.scope('plain')
    const calls = [1, 2].map((id) => ({
      type: 'tool-call',
      id: `c${id}`,
      name: 'programs.close',
      arguments: `{"id":${id}}`,
    }))
    const { results } = await tools.execute({ calls, signal: new AbortController().signal })
    expect(results.map(({ result }) => textOf(result.content))).toEqual([
      'closed 1',
      expect.stringMatching(/close did not run/),
    ])
    expect(closed).toEqual([1])
  })

  it('keeps the whole of a cut result when an agent calls it directly', async () => {
    const { sluice } = await setup(
      { long: 'export default () => ({ logs: [], text: "x".repeat(50_000) })' },
      { presets: { plain: { executor: 'native' } } },
    )
    const ctx = await sluice.ctx.presets.scope('plain')
    const session = ctx.sessions.create('chat')
    const agent = { id: 'chat', ctx, session }
    bindScopeParent(agent, scopeOf(ctx))
    const calls = [{ type: 'tool-call', id: 'c', name: 'programs.long', arguments: '{}' }]
    const { results } = await ctx.tools.execute({ calls, agent, signal: new AbortController().signal })
    const { data } = session.snapshotEvents().find(({ type }) => type === 'run/kept')
    expect(textOf(results[0].result.content)).toContain(data.runId)
    expect(data.value).toEqual({ logs: [], text: 'x'.repeat(50_000) })
  })

  it('can only read under a read-only preset', async () => {
    const files = { close: CLOSE, one: 'export default () => 1' }
    const { run, closed } = await setup(files, {
      presets: { look: { tools: { readOnly: true } } },
      policy: { allow: ['*'] },
    })
    expect((await run('tools.programs.one()', { preset: 'look' })).value).toBe(1)
    expect([(await run('tools.programs.close({ id: 1 })', { preset: 'look' })).status, closed]).toEqual(['failed', []])
  })

  it("runs for the user who saved it under a read-only preset, which hides that user's own writes", async () => {
    const { sluice, run } = await setup({}, { policy: { allow: ['*'] } })
    const [ada, bob] = [{ id: 'ada' }, { id: 'bob' }]
    const own = { name: 'own', description: '', parameters: { type: 'object' }, execute: () => 2 }
    sluice.ctx.tools.register(defineTool(own), { user: ada })
    sluice.ctx.tools.register(defineTool({ ...own, readOnly: true }), { user: bob })
    await run(saving(), { user: ada })
    const preset = 'read-only'
    expect((await run('tools.programs.one()', { user: ada, preset })).value).toBe(1)
    expect((await run('tools.own({})', { user: ada, preset })).error.message).toContain('is not a tool')
    expect((await run('tools.own({})', { user: bob, preset })).value).toBe(2)
  })
})

describe('the folder', () => {
  it('leaves out each broken file with a warning, and runs none on the host', async () => {
    const { sluice, warnings, run } = await setup({
      windows: '\ufeffexport const description = `Fine`\r\nglobalThis.wasRun = true\r\nexport default () => 1\r\n',
      syntax: 'export default () => {\n  return 1 +\n}',
      computed: '\nexport const parameters = make()\nexport default () => 1',
      circle: 'export const description = description\nexport default () => 1',
      schema:
        '\n\nexport const parameters = { type: "object", properties: { a: { type: "text" } } }\nexport default () => 1',
      imports: 'import fs from "fs"\nexport default () => fs',
      nothing: 'return 1',
      'two words': 'export default () => 1',
      utf16: Buffer.from('\ufeffexport default () => 1', 'utf16le'),
      outside: { linkTo: 'sluice.yml' },
      'types.d': 'declare const tools: any',
    })
    expect(warnings.map((warning) => warning.replace(/^.*programs./, '').replace(' is left out', ''))).toEqual(
      [
        /^circle.ts: line 1/,
        /^computed.ts: line 2.*plain value/,
        /^imports.ts: line 1/,
        /^nothing.ts.*default export/,
        /^outside.ts.*outside/,
        /^schema.ts: line 3/,
        /^syntax.ts: line 3/,
        /^two words.ts.*Rename/,
        /^utf16.ts.*UTF-8/,
      ].map((pattern) => expect.stringMatching(pattern)),
    )
    expect(names(sluice.ctx.tools.definitions()).filter((name) => name.startsWith('programs.'))).toEqual([
      'programs.windows',
    ])
    expect([(await run('tools.programs.windows()')).value, globalThis.wasRun]).toEqual([1, undefined])
  })

  it('is protected from the workspace tools', async () => {
    const { run, fileOf } = await setup(undefined, {
      workspace: true,
      sandbox: { mode: 'workspace-write' },
      policy: { allow: ['*'] },
    })
    const writing = (path) => run(`tools.workspace.write({ path: '${path}', content: 'export default 1' })`)
    expect((await writing('other.ts')).error).toBeUndefined()
    expect([(await writing('programs/new.ts')).status, existsSync(fileOf('new'))]).toEqual(['failed', false])
  })
})

describe('save_program', () => {
  it('shows a person the code, and then adds the tool', async () => {
    const { run, finish, fileOf } = await setup(null)
    const code = '```ts\nexport default ({ n }) => n + 1\n```'
    const paused = await run(saving({ code, parameters: { type: 'object', required: ['n'] } }))
    expect([paused.pending[0].arguments.code, existsSync(fileOf('one'))]).toEqual([code, false])
    await finish(paused)
    expect((await run('tools.programs.one({ n: 1 })')).value).toBe(2)
    expect((await run('tools.programs.one()')).error.message).toMatch(/required property 'n'/)
  })

  it('replaces its own file, until a person edits that', async () => {
    const { run, put, fileOf } = await setup(undefined, { policy: { allow: ['save_program'] } })
    await run(saving())
    await run(saving({ code: 'export default () => 2' }))
    expect((await run('tools.programs.one()')).value).toBe(2)
    put('one', readFileSync(fileOf('one'), 'utf8').replace('=> 2', '=> 3'))
    for (const name of ['one', 'close']) expect((await run(saving({ name }))).error.message).toMatch(/a person wrote/)
    expect([readFileSync(fileOf('one'), 'utf8'), readFileSync(fileOf('close'), 'utf8')]).toEqual([
      expect.stringContaining('=> 3'),
      CLOSE,
    ])
  })

  it('keeps a file that a person wrote while the question was open', async () => {
    const { run, finish, put, fileOf } = await setup()
    const paused = await run(saving())
    put('one', 'mine')
    expect([(await finish(paused)).status, readFileSync(fileOf('one'), 'utf8')]).toEqual(['failed', 'mine'])
  })

  it('refuses what cannot be saved before anyone is asked', async () => {
    const { run } = await setup()
    for (const [args, message] of [
      [{ name: '../sluice' }, /a name is/],
      [{ name: 'a/b' }, /a name is/],
      [{ code: '\nexport default (' }, /line 2/],
      [{ code: 'return 1' }, /default export/],
      [{ code: 'const description = 1\nexport default () => 1' }, /another name/],
      [{ parameters: { id: 'number' } }, /JSON Schema of an object/],
    ]) {
      expect((await run(saving(args))).error?.message).toMatch(message)
    }
  })
})
