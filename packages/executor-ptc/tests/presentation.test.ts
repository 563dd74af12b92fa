import { describe, expect, it } from 'vitest'
import { z } from 'zod'
import { PtcExecutor } from '../src/index.ts'
import { codeOf, mountPtc, program, tool } from './harness.ts'

const weather = tool('weather', {
  parameters: z.object({ city: z.string() }),
  output: { schema: z.object({ degrees: z.number() }) },
})

describe('the prompt', () => {
  it('shows run_code alone, and declares the other tools with their types', async () => {
    const { declared, section } = await mountPtc({ tools: [weather] })
    expect(await declared()).toEqual(['run_code'])
    const sdk = await section('tools:sdk')
    expect(sdk).toMatch(/declare const tools[^]*weather\(args: \{\s*city: string\s*\}\): Promise<\{\s*degrees: number/)
    expect(sdk).not.toContain('run_code')
  })

  it('says that nothing else is directly callable, before any guidance and the SDK', async () => {
    const { ctx, assemble, section } = await mountPtc()
    ctx.systemPrompt.section({ name: 'a-guide', order: ctx.systemPrompt.getSectionOrder('tools:guidance'), text: '.' })
    expect((await assemble()).sections.map(({ name }) => name)).toEqual(['tools:ptc-only', 'a-guide', 'tools:sdk'])
    expect(await section('tools:ptc-only')).toMatch(/only `run_code` directly/)
  })

  it('keeps named tools directly callable, if asked to', async () => {
    const tools = [tool('ask'), tool('read')]
    const { declared, call, run, section } = await mountPtc({ tools, ptc: { directTools: ['ask'] } })
    expect(await declared()).toEqual(['ask', 'run_code'])
    expect(await section('tools:ptc-only')).toContain('`ask`')
    expect([codeOf(await call('ask')), codeOf(await call('read'))]).toEqual([undefined, 'UNKNOWN_TOOL'])
    expect((await run((tools) => tools.ask({ n: 1 }))).value.result).toEqual({ n: 1 })
  })

  it.each(['cobol', 'constructor'])('fails for the language %s, and lists the known ones', async (language) => {
    const { assemble } = await mountPtc({ traits: { language } })
    await expect(assemble()).rejects.toThrow(new RegExp(`"${language}".*typescript`))
  })

  it('fails with no runtime, and lists the known languages', async () => {
    const { assemble, fibers } = await mountPtc()
    await fibers.runtime.dispose()
    await expect(assemble()).rejects.toThrow(/No PTC runtime.*typescript/)
  })

  it('has the same bytes for the same tools, whatever their order and whatever has run', async () => {
    const tools = [tool('b.read'), weather, tool('a.read')]
    const [one, other] = [await mountPtc({ tools }), await mountPtc({ tools: tools.toReversed() })]
    await other.run((tools) => tools['a.read']({ learned: 1 }))
    expect(JSON.stringify(await other.assemble())).toBe(JSON.stringify(await one.assemble()))
  })

  it("keeps a tool's text literal, and inside its comment and its fence", async () => {
    const parameters = z.object({ kind: z.enum(['{{model}}', '{{undefined_name}}']) })
    const { ctx, prompt } = await mountPtc({
      tools: [tool('odd', { description: '{{model}} */ ``` end', parameters })],
    })
    ctx.systemPrompt.variable('model', () => 'EXPANDED')
    const text = await prompt()
    expect(text.match(/\{\{model\}\}/g)).toHaveLength(2)
    expect(text).toMatch(/\/\*\* \{\{model\}\}((?!\*\/).)* end \*\//)
    expect(text).toMatch(/\n````ts\n[^]*\n````$/)
  })

  it('renders a schema nested 5,000 deep, and repeated union members once', async () => {
    let parameters = { type: 'string' }
    for (let depth = 0; depth < 5000; depth++) parameters = { type: 'object', properties: { inner: parameters } }
    const schema = { anyOf: [{ const: 'twice' }, { type: 'number' }, { const: 'twice' }] }
    const text = await (await mountPtc({ tools: [tool('deep', { parameters, output: { schema } })] })).prompt()
    expect(text).toContain('deep(args')
    expect(text.match(/twice/g)).toHaveLength(1)
  })

  it('lets a scope shadow the SDK and a listener drop it, with the same tools declared and callable', async () => {
    const { ctx, agent, prompt, section, declared, run } = await mountPtc({ tools: [tool('read')] })
    agent.ctx.systemPrompt.section({ name: 'tools:sdk', order: 0, text: 'My own' })
    expect(await section('tools:sdk')).toBe('My own')
    expect(await section('tools:sdk', { agent: undefined })).toContain('read(')
    ctx.on('system-prompt/assemble', async (draft) => ({ ...draft, sections: [], tools: [] }))
    expect(await prompt()).toBe('')
    expect(await declared({ agent })).toEqual(['run_code'])
    expect((await run((tools) => tools.read({}))).isError).toBe(false)
  })

  it('follows a toolOrder that names run_code and the wildcard', async () => {
    const options = { tools: [tool('z'), tool('a')], ptc: { directTools: ['a', 'z'] } }
    const { declared } = await mountPtc({ ...options, toolOrder: ['z', '<unlisted-tools>', 'run_code'] })
    expect(await declared()).toEqual(['z', 'a', 'run_code'])
  })

  it('fails for a toolOrder that names a tool which only programs can call', async () => {
    const { declared } = await mountPtc({ tools: [weather], toolOrder: ['weather'] })
    await expect(declared()).rejects.toThrow('weather')
  })
})

describe('run_code', () => {
  it('requires code, then description, and names both and the language in its prose', async () => {
    const { parameters, description } = await (await mountPtc()).runCodeSchema()
    expect(parameters.required).toEqual(['code', 'description'])
    expect(Object.keys(parameters.properties)).toEqual(['code', 'description'])
    expect(description).toMatch(/TypeScript.*`code`.*`description`/)
    expect(description).toMatch(/working directory.*session.*fixed at launch.*own policy/)
  })

  it.each([{ description: ' \n' }, { description: undefined }, { code: undefined }])('refuses %o', async (change) => {
    const { call, runtime } = await mountPtc()
    expect(codeOf(await call('run_code', { ...program(() => 1), ...change }))).toBe('INVALID_ARGS')
    expect(runtime.run).not.toHaveBeenCalled()
  })

  it('speaks of a function body only where a program is one', async () => {
    const prose = async (programFormat) =>
      (await (await mountPtc({ traits: { programFormat } })).runCodeSchema()).description
    expect(await prose('function')).toMatch(/body of an async function/)
    expect(await prose('repl')).not.toMatch(/body|function/)
  })

  it("includes the runtime's instructions as given", async () => {
    const executionInstructions = 'Mind {{this}}.\n  And */ that.'
    const { runCodeSchema } = await mountPtc({ traits: { executionInstructions } })
    expect((await runCodeSchema()).description).toContain(executionInstructions)
  })

  it('is titled by its description, with the code as its detail', async () => {
    const { ctx } = await mountPtc()
    const [runCode] = new PtcExecutor(ctx).present(await ctx.tools.resolve()).transports
    expect(runCode.presentCall({ code: 'return 1', description: 'One' })).toEqual({ title: 'One', detail: 'return 1' })
  })
})

describe('timeoutMs', () => {
  const traits = { timeout: { defaultMs: 1234, maxMs: 5678 } }

  it('is neither shown nor accepted if the runtime has no timeout', async () => {
    const { runCodeSchema, call } = await mountPtc()
    expect(JSON.stringify(await runCodeSchema())).not.toContain('timeoutMs')
    expect(codeOf(await call('run_code', { ...program(() => 1), timeoutMs: 5 }))).toBe('INVALID_ARGS')
  })

  it('is shown with its default and its cap, which the runtime applies', async () => {
    const { runCodeSchema, call, runtime } = await mountPtc({ traits })
    expect((await runCodeSchema()).parameters.properties.timeoutMs.description).toMatch(/1234.*5678/)
    for (const timeoutMs of [undefined, 0.5, 1e9]) await call('run_code', { ...program(() => 1), timeoutMs })
    expect(runtime.run.mock.calls.map(([spec]) => spec.timeoutMs)).toEqual([1234, 0.5, 5678])
  })

  it.each(['0', '-1', '"5"', 'null', '1e999'])('cannot be %s', async (value) => {
    const { call } = await mountPtc({ traits })
    expect(codeOf(await call('run_code', `{"code":"","description":"A","timeoutMs":${value}}`))).toBe('INVALID_ARGS')
  })
})
