import { mkdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { entryPoints, ROOT, readManifest } from '../../../scripts/workspace.ts'
import { filesystem } from './harness.ts'
import { installedProject, SPECIFIERS } from './installed.ts'

const { folder, write, run, node, tsc } = await installedProject()
const BIN = join(folder, 'node_modules/.bin/sluice')
mkdirSync(join(folder, 'data'))
write('data/note.txt', 'hello')
write('sluice.yml', JSON.stringify({ mcpServers: { fs: filesystem } }))

const PLUGIN = `
import { type Context as CordisContext, Service } from 'cordis'
import { type Context, defineTool, z } from 'sluice'
import type { SessionEvents } from 'sluice/session'

declare module 'sluice/session' {
  interface SessionEvents {
    'greeter/greeted': { name: string }
  }
}
export const greeted: SessionEvents['greeter/greeted'] = { name: 'Ada' }

declare module 'cordis' {
  interface Context {
    counter: Counter
  }
  interface Events {
    'counter/counted'(count: number): void
  }
}
export class Counter extends Service {
  count = 0
  constructor(ctx: CordisContext) {
    super(ctx, 'counter')
    ctx.on('counter/counted', (count) => void (this.count = count))
    ctx.on('tools/change', () => ctx.emit('counter/counted', ctx.counter.count + 1))
  }
}
export const mountCounter = (ctx: Context) => ctx.plugin(Counter)

export const inject = ['tools']
export const Config = z.object({ greeting: z.string() })
export const greet = (greeting: string, ctx: Context) =>
  defineTool({
    name: 'greet',
    description: 'Greets.',
    parameters: z.object({ name: z.string() }),
    readOnly: true,
    execute: async ({ name }) => ({ text: greeting + name.toUpperCase(), sameCordis: ctx.tools instanceof Service }),
  })

export function apply(ctx: Context, { greeting }: z.output<typeof Config>) {
  ctx.tools.register(greet(greeting, ctx))
  ctx.on('tools/pre-execute', (call, next) => (call.name === 'other' ? { kind: 'deny', reason: 'No.' } : next()))
}

export function mistakes(ctx: Context) {
  // @ts-expect-error
  ctx.tools.noSuchMethod()
  // @ts-expect-error It is internal, as is this parameter.
  ctx.tools.markUnavailable
  // @ts-expect-error
  ctx.tools.get('greet', undefined, { id: 'ada' })
  // @ts-expect-error
  ctx.on('tools/pre-execute', (call) => call.noSuchField)
  // @ts-expect-error
  ctx.counter.count satisfies string
  // @ts-expect-error
  ctx.emit('counter/counted', 'one')
}
`

const MAIN = `
import { createSluice, z } from 'sluice'
import * as zod from 'zod'

const sluice = await createSluice({ plugins: [{ plugin: './plugin.js', config: { greeting: 'Hello, ' } }] })
const { status, value } = await sluice.run('return await tools.greet({ name: "Ada" })')
// @ts-expect-error
status satisfies number
console.log(JSON.stringify({ value, sameZod: z.object === zod.object }))
await sluice.dispose()
`

test.each(['quickjs', 'isolated-vm'])(
  'the installed command runs a program against an MCP server on %s',
  async (name) => {
    write('program.ts', 'const path: string = "note.txt"\nreturn await tools.fs.read_text_file({ path })')
    const result = JSON.parse(await run(BIN, 'run', 'program.ts', '--runtime', name, '--json'))
    expect(result).toMatchObject({ status: 'ok', value: { content: 'hello' }, calls: [{ name: 'fs.read_text_file' }] })
  },
)

const STRICT = '--strict --declaration --target es2022'.split(' ')

test.each([
  ['nodenext', 'nodenext'],
  ['bundler', 'preserve'],
])('a typed plugin and every entry point compile under %s, and share cordis and zod', async (resolution, module) => {
  write('plugin.ts', PLUGIN)
  write('main.ts', MAIN)
  write('entries.ts', SPECIFIERS.map((name, index) => `export * as entry${index} from '${name}'`).join('\n'))
  await tsc(...STRICT, '--module', module, '--moduleResolution', resolution, 'plugin.ts', 'main.ts', 'entries.ts')
  expect(readFileSync(join(folder, 'plugin.d.ts'), 'utf8')).toContain('import("cordis").Fiber')
  expect(JSON.parse(await node('main.js'))).toEqual({ value: { text: 'Hello, ADA', sameCordis: true }, sameZod: true })
})

test('every entry point loads, with the exports that it has in the checkout', async () => {
  const namesOf = (specifiers) => {
    const script = `for (const name of ${JSON.stringify(specifiers)}) console.log(Object.keys(await import(name)).join())`
    return node('--input-type=module', '--eval', script)
  }
  const installed = await namesOf(SPECIFIERS)
  expect(installed).toContain('createSluice')
  expect(installed).toBe(await namesOf(entryPoints().map(({ owner, code }) => join(ROOT, owner.folder, code))))
})

test('npm fetches nothing of Sluice, and none of the heavy optional parts', () => {
  const { packages } = JSON.parse(readFileSync(join(folder, 'package-lock.json'), 'utf8'))
  const unwanted =
    /node_modules\/(@sluice\/|@huggingface\/|@langchain\/|@mastra\/|@openai\/|@opentelemetry\/(?!api$)|llamaindex$|ai$)/
  expect(Object.keys(packages).filter((path) => unwanted.test(path))).toEqual([])
  expect(Object.keys(packages).filter((path) => path.endsWith('/sluice'))).toEqual(['node_modules/sluice'])
  expect(packages['node_modules/sluice'].resolved).toMatch(/^file:/)
})

test('OTLP export says which OpenTelemetry packages to install, at the versions that are tested', async () => {
  const tested = Object.entries(readManifest('packages/integrations').devDependencies)
    .filter(([name]) => name.startsWith('@opentelemetry/'))
    .map((pair) => pair.join('@'))
  const script = `
    const { startTracing } = await import('sluice/integrations')
    await startTracing({ otlp: { url: 'http://otlp.invalid/v1/traces' } }).catch((error) => console.log(error.message))`
  const libraries = (await node('--input-type=module', '--eval', script)).split('npm install ')[1].split(' ')
  expect(tested).toEqual(expect.arrayContaining(libraries))
})
