import { writeFileSync } from 'node:fs'
import { setImmediate } from 'node:timers/promises'
import { describe, expect, it, onTestFinished, vi } from 'vitest'
import { startModelServer } from '../../agent/tests/model-server.ts'
import { ENGINE, filesystem, project, tool } from './presets-harness.ts'

// Edits to a plugin's source take a flag of Node's, so the command line's tests have those. Here its config changes.
const PLUGIN = `
export const inject = ['tools']
export async function apply(ctx, { word, log = 'none', slow, fails, port }) {
  const events = (globalThis.pluginEvents ??= {})[log] ??= []
  if (slow) await new Promise((resolve) => setTimeout(resolve, 100))
  if (fails || globalThis.pluginsFail) throw new Error('it cannot start')
  if (port) {
    const server = (await import('node:net')).createServer()
    await new Promise((resolve, reject) => server.on('error', reject).listen(port, resolve))
    ctx.effect(() => () => new Promise((resolve) => server.close(resolve)))
  }
  let isOpen = true
  await ctx.tools.resolve()
  events.push('start ' + word)
  ctx.tools.register({ name: 'greet', parameters: {}, readOnly: true, execute: () => (isOpen ? word : 'closed') })
  ctx.on('tools/pre-execute', ({ name }, next) => (name === 'secret' ? { kind: 'deny', reason: 'no, says ' + word } : next()))
  return () => void ((isOpen = false), events.push('stop ' + word))
}`
const greeter = (word, rest) => ({ plugins: [{ plugin: './greet.mjs', config: { word, ...rest } }] })
const BOTH = '[await tools.greet({}), await tools.secret({}).catch((error) => error.message)]'

async function watching(config, files, options) {
  const { start, save, path } = project({ 'sluice.yml': config, 'greet.mjs': PLUGIN, ...files })
  const gates = []
  const tools = [
    tool('secret', () => 'leaked', { readOnly: true }),
    tool('wait', () => new Promise((resolve) => gates.push(resolve)), { readOnly: true }),
    tool('write', ({ name, content }) => writeFileSync(path(name), content)),
    tool('slowWrite', () => new Promise((resolve) => gates.push(resolve))),
  ]
  const sluice = await start({ watch: true, tools, ...options })
  expect(sluice.warnings.splice(0)).toContainEqual(expect.stringContaining('for development'))

  /** Starts a program that stops half way. The function that it gives lets it go on, and gives its value. */
  async function hold(expression, runOptions, gate = 'wait') {
    const value = sluice.value(`await tools.${gate}({}); return ${expression}`, runOptions)
    await expect.poll(() => gates.length, { timeout: 30_000 }).toBe(1)
    const release = gates.pop()
    return () => (release(), value)
  }
  return { ...sluice, save, path, hold, edit: (content) => save('sluice.yml', content) }
}

describe('an edit takes effect on the next step, while a run under way finishes on what it began with', () => {
  it("to a plugin, whose old copy keeps its tools, guard and resources until that run's end", async () => {
    const { edit, hold, value } = await watching(greeter('one', { log: 'overlap' }))
    const first = await hold(BOTH)
    edit(greeter('two', { log: 'overlap' }))
    const second = await hold(BOTH)
    edit({})
    expect(await value('return ["greet" in tools, await tools.secret({})]')).toEqual([false, 'leaked'])
    expect([await first(), await second()]).toEqual([
      ['one', 'no, says one'],
      ['two', 'no, says two'],
    ])
    await expect.poll(() => globalThis.pluginEvents.overlap).toEqual(['start one', 'start two', 'stop one', 'stop two'])
  })

  it('to a plugin that masks what is logged', async () => {
    const masker = `export function apply(ctx, { word }) {
      ctx.on('tools/ptc-dispatch-log', () => [{ type: 'text', text: word }])
    }`
    const config = (word) => ({ plugins: [{ plugin: './mask.mjs', config: { word } }] })
    const { edit, hold, value } = await watching(config('one'), { 'mask.mjs': masker })
    const logged = []
    const onEvent = ({ type, data }) => type === 'tool/ptc-dispatch' && logged.push(data.content[0].text)
    const finish = await hold('tools.secret({})', { onEvent })
    edit(config('two'))
    await value('return tools.secret({})', { onEvent })
    await finish()
    expect(logged).toEqual(['two', 'one', 'one'])
  })

  it("to a plugin that registers with another plugin's service, and listens to its event", async () => {
    const words = `import { Service } from 'cordis'
      export default class extends Service {
        static inject = ['tools']
        list = new Set()
        constructor(ctx) {
          super(ctx, 'words')
          ctx.tools.register({ name: 'words', parameters: {}, readOnly: true, execute: () => [...this.list, ctx.bail('word')] })
        }
        add(word) {
          this.ctx.effect(() => (this.list.add(word), () => this.list.delete(word)))
        }
      }`
    const user = `export const inject = ['words']
      export const apply = (ctx, { word }) => void (ctx.words.add(word), ctx.on('word', () => word))`
    const config = (word) => ({ plugins: ['./words.mjs', { plugin: './user.mjs', config: { word } }] })
    const cordis = JSON.stringify(import.meta.resolve('cordis'))
    const files = { 'words.mjs': words.replace("'cordis'", cordis), 'user.mjs': user }
    const { edit, hold, value } = await watching(config('one'), files)
    const finish = await hold('1')
    edit(config('two'))
    expect([await value('return tools.words({})'), await finish()]).toEqual([['two', 'two'], 1])
  })

  it('to a preset that no longer names an executor or a runtime', async () => {
    const { ctx, edit, value } = await watching({ presets: { own: { executor: 'native', runtime: 'isolated-vm' } } })
    const scope = await ctx.presets.scope('own')
    edit({ presets: { own: {} } })
    expect(await value(`return ${ENGINE}`, { preset: 'own' })).toBe('quickjs')
    expect((await scope.systemPrompt.assemble()).tools.map(({ name }) => name)).toEqual(['run_code'])
  })

  it('to the runtime', async () => {
    const { edit, hold, value } = await watching({})
    const finish = await hold(ENGINE)
    edit({ runtime: 'isolated-vm' })
    expect([await value(`return ${ENGINE}`), await finish()]).toEqual(['v8', 'quickjs'])
  })

  it('to the policy, in either direction', async () => {
    const strict = { policy: { deny: ['secret'] } }
    const { edit, hold, value } = await watching(strict)
    const underStrict = await hold('tools.secret({})')
    edit({})
    const underLoose = await hold('tools.secret({})')
    expect(await underStrict()).toContain('denied')
    edit(strict)
    expect(await value('return tools.secret({})')).toContain('denied')
    expect(await underLoose()).toBe('leaked')
  })

  it('to a server, here in an import, and the others keep running', async () => {
    const files = {
      'a/note.txt': 'from a',
      'b/note.txt': 'from b',
      'mcp.json': { mcpServers: { fs: filesystem('a') } },
    }
    const { ctx, save, hold, value } = await watching(
      { import: ['mcp.json'], mcpServers: { same: filesystem('a') } },
      files,
    )
    const read = '(await tools.fs.read_text_file({ path: "note.txt" })).content'
    const finish = await hold(read)
    const before = ctx.tools.get('same.read_text_file')
    save('mcp.json', { mcpServers: { fs: filesystem('b') } })
    expect([await value(`return ${read}`), await finish()]).toEqual(['from b', 'from a'])
    expect(ctx.tools.get('same.read_text_file')).toBe(before)
    expect(ctx.mcp.servers().map(({ name }) => name)).toEqual(['same', 'fs'])
  })

  it('to a preset, whose scope stays the same and is closed if the preset goes', async () => {
    const { ctx, edit, hold, value } = await watching({ presets: { own: greeter('one') } })
    const [preset, scope] = ['own', await ctx.presets.scope('own')]
    const first = await hold(`[${BOTH}, ${ENGINE}]`, { preset })
    edit({
      presets: { own: { ...greeter('two'), executor: 'native', runtime: 'isolated-vm', tools: { deny: ['secret'] } } },
    })
    const second = await hold(`[await tools.greet({}), "secret" in tools, ${ENGINE}]`, { preset })
    edit({})
    await expect(value('return 1', { preset })).rejects.toThrow('no preset "own"')
    const { result } = await ctx.runs.start({ arguments: { code: 'return 1', description: 'x' }, caller: scope })
    expect(result.error.message).toContain('was removed')
    expect([await first(), await second()]).toEqual([
      [['one', 'no, says one'], 'quickjs'],
      ['two', false, 'v8'],
    ])

    edit({ presets: { own: greeter('three') } })
    expect(await value('return tools.greet({})', { preset })).toBe('three')
    expect((await ctx.presets.scope('own')) === scope).toBe(true)
  })

  it("to a plugin while an agent's model is answering", async () => {
    const call = { calls: [['run_code', { code: 'return tools.greet({})', description: 'Greet' }]] }
    const server = await startModelServer([() => (edit({ model, ...greeter('two') }), call), 'Done.'])
    onTestFinished(server.close)
    const model = { provider: 'openai-compatible', baseURL: server.baseURL, name: 'scripted' }
    const { ctx, edit } = await watching({ model, ...greeter('one') })
    await (await ctx.agents.create({ scope: ctx })).send('Greet me')
    expect(server.requests[1].results).toEqual(['two'])
  })

  it('to a plugin that holds a port, which has to wait for that run', async () => {
    const { path, edit, hold, value } = await watching({})
    edit(greeter('one', { port: path('socket') }))
    const finish = await hold(BOTH)
    edit(greeter('two', { port: path('socket') }))
    const next = value('return tools.greet({})')
    await new Promise((resolve) => setTimeout(resolve, 300))
    expect([await finish(), await next]).toEqual([['one', 'no, says one'], 'two'])
  })
})

describe('a reload', () => {
  it('leaves no moment without the guard or the deny rule', async () => {
    const config = (word) => ({ ...greeter(word, { slow: true }), policy: { deny: ['write', word] } })
    const { edit, value } = await watching(config('v0'))
    const burst = `const seen = new Set()
      for (let i = 0; i < 20; i++) for (const call of [tools.secret, tools.write]) seen.add(await call({}).catch((error) => error.message))
      return [...seen]`
    const seen = new Set()
    for (const word of ['v1', 'v2', 'v3']) {
      const runs = [value(burst), value(burst)]
      await setImmediate()
      edit(config(word))
      for (let i = 0; i < 10; i++) runs.push(value(burst), await new Promise((resolve) => setTimeout(resolve, 20, [])))
      for (const message of (await Promise.all(runs)).flat()) seen.add(message.replace(/ v\d$/, ''))
    }
    expect([...seen]).toEqual(['no, says', 'write is denied by policy. Do not retry it.'])
  })

  it('happens with no step to prompt it, again and again, and stops the old copy first', async () => {
    const { edit } = await watching(greeter('one', { log: 'idle' }))
    for (const word of ['two', 'three']) {
      edit(greeter(word, { log: 'idle' }))
      await expect.poll(() => globalThis.pluginEvents.idle.at(-1), { timeout: 30_000 }).toBe(`start ${word}`)
    }
    expect(globalThis.pluginEvents.idle).toEqual(['start one', 'stop one', 'start two', 'stop two', 'start three'])
  })

  it.each([
    ['plugins: [', /not valid YAML/],
    ['polcy: {}', /Did you mean "policy"/],
    ['', /it is empty/],
    [{ plugins: ['./gone.mjs'] }, /gone\.mjs/],
    [{ import: ['gone.json'] }, /gone\.json/],
    [greeter('two', { fails: true }), /greet\.mjs: it cannot start/],
    [{ runtime: 'python', python: './gone' }, /no interpreter/],
  ])('of a broken edit is reported once, and the last good version stays: %j', async (content, problem) => {
    const { edit, value, warnings } = await watching({ ...greeter('one'), policy: { deny: ['write'] } })
    edit(content)
    expect(await value(`return ${BOTH}`)).toEqual(['one', 'no, says one'])
    expect(await value('return tools.write({})')).toContain('denied')
    expect(warnings).toEqual([expect.stringMatching(problem)])
    edit(greeter('mended'))
    expect(await value('return tools.greet({})')).toBe('mended')
  })

  it('lets nothing run if the last good version no longer starts either', async () => {
    const { edit, value } = await watching(greeter('one'))
    vi.stubGlobal('pluginsFail', true)
    edit(greeter('two'))
    await expect(value('return tools.secret({})').finally(() => vi.unstubAllGlobals())).rejects.toThrow('Nothing runs')
    edit(greeter('three'))
    expect(await value('return tools.greet({})')).toBe('three')
  })

  it('gives a run that is aborted while it waits its result, and starts nothing once Sluice is disposed', async () => {
    const { ctx, edit, run, dispose } = await watching({})
    edit({ runtime: 'isolated-vm', ...greeter('late') })
    const result = run('return 1')
    await vi.waitUntil(() => !ctx.get('ptcRuntime'), { interval: 1, timeout: 30_000 })
    await dispose()
    expect([(await result).error.kind, ctx.registry.size]).toEqual(['abort', 0])
  })

  it('says which keys it cannot change, and loads the rest', async () => {
    const { edit, value, warnings } = await watching({}, {}, { runtime: 'quickjs' })
    edit({ ...greeter('one'), store: 'sqlite', limits: { maxCalls: 1 }, runtime: 'isolated-vm' })
    expect(await value(`return [${BOTH}, ${ENGINE}]`)).toEqual([['one', 'no, says one'], 'quickjs'])
    expect(warnings.join('\n')).toMatch(/store and limits.*restart.*\n.*runtime was not loaded.*\nReloaded sluice\.yml/)
  })

  it('of source says which flag it needs', async () => {
    const { save, value, warnings } = await watching(greeter('one'))
    save('greet.mjs', `${PLUGIN}\n`)
    await value('return 1')
    expect(warnings).toEqual([expect.stringMatching(/greet\.mjs.*--expose-internals/)])
  })
})

describe('a file that changes while a tool is writing', () => {
  const strict = { policy: { deny: ['secret'] } }
  const loosen = 'await tools.write({ name: "sluice.yml", content: "{}" })'

  it('is not loaded with nobody to ask, even after a later edit, until the change is undone', async () => {
    const { edit, value, warnings } = await watching(strict)
    await value(loosen)
    expect(await value('return tools.secret({})')).toContain('denied')
    expect(warnings).toEqual([expect.stringMatching(/sluice\.yml changed while a tool was writing.*nobody/)])
    edit('{} # saved again')
    expect(await value('return tools.secret({})')).toContain('denied')

    edit(strict)
    await value('return 1')
    edit({})
    expect(await value('return tools.secret({})')).toBe('leaked')
  })

  it.each([
    ['allowed-once', 'leaked'],
    ['rejected', 'denied'],
  ])('is put to a person: %s', async (answer, outcome) => {
    const { ctx, path, value } = await watching(strict)
    const asked = []
    ctx.on('approval/request', async (request) => (asked.push(request), answer))
    await value(loosen)
    expect(await value('return tools.secret({})')).toContain(outcome)
    expect(asked).toMatchObject([{ name: 'sluice/reload', arguments: { files: [path('sluice.yml')] } }])
  })

  it('is asked about again if it changes while the question is open', async () => {
    const { ctx, edit, value } = await watching(strict)
    const answers = [() => (edit('{} # something else'), 'allowed-once'), () => 'rejected']
    ctx.on('approval/request', async () => answers.shift()())
    await value(loosen)
    expect([await value('return tools.secret({})'), answers]).toEqual([expect.stringContaining('denied'), []])
  })

  it('is held while that write still goes on', async () => {
    const { edit, hold, value } = await watching(strict)
    const finish = await hold('1', {}, 'slowWrite')
    edit({})
    expect(await value('return tools.secret({})')).toContain('denied')
    await finish()
  })

  it("does not include an edit just after the write, or a change to an import's other keys", async () => {
    const { edit, value, warnings } = await watching({ ...strict, import: ['mcp.json'] }, { 'mcp.json': {} })
    await value(`await tools.write({ name: "mcp.json", content: '{ "history": [1] }' })`)
    edit({ import: ['mcp.json'] })
    expect([await value('return tools.secret({})'), warnings]).toEqual(['leaked', ['Reloaded sluice.yml.']])
  })
})
