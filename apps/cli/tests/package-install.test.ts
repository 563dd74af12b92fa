import { execFile } from 'node:child_process'
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { delimiter, dirname, join } from 'node:path'
import { promisify } from 'node:util'
import { afterAll, beforeAll, expect, test } from 'vitest'
import { entryPoints, ROOT, readManifest } from '../../../scripts/workspace.ts'
import { filesystem } from './harness.ts'

const folder = realpathSync(mkdtempSync(join(tmpdir(), 'sluice-install-')))
const BIN = join(folder, 'node_modules/.bin/sluice')
const env = {
  // Whatever started the tests leaves its own settings in these, and NODE_PATH leads back to the checkout.
  ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !/^(npm_package|NODE_PATH$)/.test(name))),
  PATH: dirname(process.execPath) + delimiter + process.env.PATH,
  SLUICE_HOME: join(folder, 'home'),
}

const PLUGIN = `
import { Service } from 'cordis'
import { type Context, defineTool, z } from 'sluice'
import type { SessionEvents } from 'sluice/session'

declare module 'sluice/session' {
  interface SessionEvents {
    'greeter/greeted': { name: string }
  }
}
export const greeted: SessionEvents['greeter/greeted'] = { name: 'Ada' }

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
  // @ts-expect-error
  ctx.on('tools/pre-execute', (call) => call.noSuchField)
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

const write = (name, text) => writeFileSync(join(folder, name), text)
const node = (...args) => run(process.execPath, ...args)

async function run(command, ...args) {
  const { stdout } = await promisify(execFile)(command, args, { cwd: folder, env }).catch((error) => {
    throw new Error(error.message + error.stdout)
  })
  return stdout.trim()
}

beforeAll(async () => {
  const tarball = await node(join(ROOT, 'scripts/package.ts'), '--out', folder)
  write('package.json', '{ "type": "module" }')
  const types = `@types/node@${readManifest().devDependencies['@types/node']}`
  await run('npm', 'install', '--prefer-offline', '--no-audit', tarball, types)
  mkdirSync(join(folder, 'data'))
  write('data/note.txt', 'hello')
  write('sluice.yml', JSON.stringify({ mcpServers: { fs: filesystem } }))
}, 300_000)

afterAll(() => rmSync(folder, { recursive: true, force: true }))

test.each(['quickjs', 'isolated-vm'])(
  'the installed command runs a program against an MCP server on %s',
  async (name) => {
    write('program.ts', 'const path: string = "note.txt"\nreturn await tools.fs.read_text_file({ path })')
    const result = JSON.parse(await run(BIN, 'run', 'program.ts', '--runtime', name, '--json'))
    expect(result).toMatchObject({ status: 'ok', value: { content: 'hello' }, calls: [{ name: 'fs.read_text_file' }] })
  },
)

test('a typed plugin compiles against the package, and shares its cordis and zod', async () => {
  write('plugin.ts', PLUGIN)
  write('main.ts', MAIN)
  const flags = '--strict --declaration --module preserve --moduleResolution bundler --target esnext --types node'
  await run(join(ROOT, 'node_modules/.bin/tsc'), ...flags.split(' '), 'plugin.ts', 'main.ts')
  expect(JSON.parse(await node('main.js'))).toEqual({ value: { text: 'Hello, ADA', sameCordis: true }, sameZod: true })
})

test('every entry point loads, with the exports that it has in the checkout', async () => {
  const namesOf = (specifiers) => {
    const script = `for (const name of ${JSON.stringify(specifiers)}) console.log(Object.keys(await import(name)).join())`
    return node('--input-type=module', '--eval', script)
  }
  const entries = entryPoints()
  const installed = await namesOf(entries.map(({ name }) => (name === 'index' ? 'sluice' : `sluice/${name}`)))
  expect(installed).toContain('createSluice')
  expect(installed).toBe(await namesOf(entries.map(({ owner, code }) => join(ROOT, owner.folder, code))))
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

test('under an old Node, the command says how to get a new one', async () => {
  const oldNode = 'data:text/javascript,Object.defineProperty(process.versions, "node", { value: "20.0.0" })'
  await expect(node('--import', oldNode, BIN, '--version')).rejects.toThrow(/needs Node 24[\s\S]*npm install node@24/)
})
