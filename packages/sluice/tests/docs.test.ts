// The manual's samples and links. Its commands are run by apps/cli/tests/docs.test.ts.
import { spawnSync } from 'node:child_process'
import { existsSync, globSync, mkdirSync, readFileSync, realpathSync, symlinkSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { ServerConfig } from '@sluice/mcp'
import { Context } from 'cordis'
import { afterAll, describe, expect, it, onTestFinished, vi } from 'vitest'
import { mountServices, planFor } from '../src/compose/plan.ts'
import { Config } from '../src/config/schema.ts'
import { sourceOf } from '../src/config/source.ts'
import { createSluice, loadConfig } from '../src/index.ts'
import { ENGINES } from './engine-programs.ts'
import { start } from './engines.ts'
import {
  blocks,
  filesOf,
  GIT_DESCRIPTION,
  pages,
  ROOT,
  realServer,
  scratchFolders,
  startGitApi,
  tagged,
} from './manual.ts'

/** What each tag of a code block stands for, and how the tests check it. */
const TAGS = {
  sh: 'Commands, which are run',
  console: 'Commands after "$ ", which are run, and their output, which is compared',
  yaml: 'A config, which is loaded and checked against every schema',
  json: 'A config if it has a key of one, and otherwise data, which is parsed',
  ts: 'Code for the library or a plugin, which is type-checked, and run unless `CANNOT_RUN` says why not',
  'ts program': 'A program, which is run',
  python: 'A Python program, which is run',
  md: 'A skill, which is loaded from a catalog',
  ini: 'A systemd unit, whose command line is checked. It is not started, since that needs systemd',
  nginx: 'A config for nginx. It is not checked, since that needs nginx and a certificate',
  text: 'An illustration of what Sluice shows, with no code or command in it',
  mermaid: 'A diagram',
}

const newFolder = scratchFolders()
const gitApi = await startGitApi()
const places = (found) => found.map(({ place }) => place)

/** A project in which every package of the workspace, and everything that they depend on, can be imported. */
function linkPackages(folder) {
  for (const path of globSync('{packages,apps}/*/node_modules/{@*/*,[a-z]*}', { cwd: ROOT })) {
    const link = join(folder, path.slice(path.indexOf('node_modules')))
    mkdirSync(dirname(link), { recursive: true })
    if (!existsSync(link)) symlinkSync(realpathSync(join(ROOT, path)), link)
  }
}

/** The installed package offers `@sluice/NAME` as `sluice/NAME`. */
const inWorkspace = (code) => code.replace(/from 'sluice\/(?!testing)/g, "from '@sluice/")

describe('every code block', () => {
  it('has a tag that says how to check it', () => {
    expect(places(blocks.filter(({ tag }) => !Object.hasOwn(TAGS, tag)))).toEqual([])
    expect(pages.filter(({ prose }) => /^[ >]*(```|~~~)/m.test(prose)).map(({ page }) => page)).toEqual([])
  })

  it('that is tagged as text has no program or command in it', () => {
    const isCode = ({ code }) => /\b(await|return) tools[.[]|^(\$ |sluice [a-z]|npm |import )/m.test(code)
    expect(places(tagged('text').filter(isCode))).toEqual([])
  })
})

it('has TypeScript samples that compile', () => {
  const compilerOptions = {
    noEmit: true,
    rootDir: '.',
    typeRoots: [join(ROOT, 'node_modules/@types')],
    declaration: false,
  }
  const samples = tagged('ts').map(({ place, code }) => [
    `${place.replace(/\W/g, '-')}.ts`,
    `${inWorkspace(code)}export {}\n`,
  ])
  const folder = newFolder({
    ...Object.fromEntries(samples),
    // What a fragment may take for granted.
    'given.d.ts': "declare const sluice: import('sluice').Sluice\ndeclare const ctx: import('sluice').Context",
    'tsconfig.json': { extends: join(ROOT, 'tsconfig.base.json'), compilerOptions, include: ['*.ts'] },
  })
  linkPackages(folder)
  const { status, stdout } = spawnSync(join(ROOT, 'node_modules/.bin/tsc'), { cwd: folder, encoding: 'utf8' })
  expect({ status, stdout }).toEqual({ status: 0, stdout: '' })
}, 180_000)

/** A TypeScript sample that has one of these is only type-checked. */
const CANNOT_RUN = {
  'ctx.agents.create': "It needs a provider's model",
  'example.com': 'It names a host that is not ours',
  "command: 'make'": 'It needs bubblewrap and make',
}

/** Imports each sample that it is given, with what a fragment takes for granted. */
const SAMPLE_RUNNER = `
import { MockLanguageModelV3 } from 'ai/test'
import { Context } from 'cordis'
import { createSluice, defineTool } from 'sluice'

const reply = { content: [], finishReason: { unified: 'stop' }, usage: { inputTokens: {}, outputTokens: {} }, warnings: [] }
const tools = ['refund', 'shop.refund'].map((name) => defineTool({ name, description: name, parameters: {}, execute: () => 1 }))
for (const file of process.argv.slice(2)) {
  await using sluice = await createSluice({ tools })
  const model = new MockLanguageModelV3({ doGenerate: reply })
  const ctx = file.includes('store') ? new Context() : sluice.ctx
  Object.assign(globalThis, { sluice, ctx, model, messages: [{ role: 'user', content: 'Hello' }] })
  await import('./' + file)
  console.log('ran', file)
}
process.exit()`

it('has TypeScript samples that run', () => {
  const samples = tagged('ts')
    .filter(({ code }) => !Object.keys(CANNOT_RUN).some((text) => code.includes(text)))
    .map(({ place, code }) => [`${place.replace(/\W/g, '-')}.ts`, inWorkspace(code).replace('port: 8080', 'port: 0')])
  const folder = newFolder({
    ...Object.fromEntries(samples),
    'run.js': SAMPLE_RUNNER,
    'package.json': { type: 'module' },
  })
  linkPackages(folder)
  const files = samples.map(([file]) => file)
  const options = { cwd: folder, encoding: 'utf8', env: { ...process.env, SLUICE_HOME: join(folder, 'home') } } as const
  const { stdout, stderr } = spawnSync(process.execPath, ['run.js', ...files], options)
  expect({ ran: stdout.match(/(?<=^ran ).*/gm), stderr }).toMatchObject({ ran: files })
})

describe('a config sample', () => {
  const isConfig = ({ tag, code }) => tag === 'yaml' || Object.keys(JSON.parse(code)).some((key) => key in Config.shape)

  /** Takes it as far as Sluice does before it starts anything, since the samples name hosts that are not ours. */
  async function validate({ page, tag, code }) {
    const name = tag === 'json' ? 'sluice.json' : 'sluice.yml'
    const cursor = { mcpServers: { memory: realServer('memory') } }
    const folder = newFolder({ ...filesOf(page), '.cursor/mcp.json': cursor, [name]: code })
    vi.stubEnv('HOME', folder)
    onTestFinished(() => void vi.unstubAllEnvs())
    const warnings = []
    const source = sourceOf({ ...loadConfig(join(folder, name)), store: 'memory' }, (text) => warnings.push(text))

    const ctx = new Context()
    onTestFinished(() => ctx.fiber.dispose())
    await mountServices(ctx, source)
    const { deployment, presets } = await planFor(source)
    for (const { plugin, config } of [deployment, ...presets.values()].flat())
      expect((await plugin.Config?.['~standard'].validate(config))?.issues).toBeUndefined()
    // An entry may have keys of other clients, so its schema lets a misspelt one pass.
    const serverKeys = Object.values(source.writtenServers).flatMap(Object.keys)
    expect(serverKeys.filter((key) => !(key in ServerConfig.in.shape))).toEqual([])
    expect(warnings).toEqual([])
  }

  it.each(tagged('yaml', 'json').filter(isConfig))('is valid: $place', validate)

  it.each([
    ['mcpServers: { fs: { command: fs, idleMillis: 1 } }', /expected \[ 'idleMillis' \]/],
    ['apis: { git: { spek: ./git.json } }', /apis\.git/],
    ['policy: { allow: [{ tool: a, when: "args.n >" }] }', /policy\.allow/],
    ['agent: { maxSteps: many }', /agent\.maxSteps/],
    ['presets: { a: { policy: { allow: [b] } } }', /to deeply equal \[\]/],
  ])('would fail as %s', async (code, message) => {
    await expect(validate({ tag: 'yaml', code })).rejects.toThrow(message)
  })
})

describe('the page on the config', () => {
  it('names every key', () => {
    const { text } = pages.find(({ page }) => page === 'docs/config.md')
    const keys = [...Object.keys(Config.shape), ...Object.keys(Config.shape.limits.unwrap().shape)]
    expect(keys.filter((key) => !new RegExp(`^\\| \`${key}[\`.]`, 'm').test(text))).toEqual([])
  })
})

describe('a program sample', () => {
  const folder = newFolder({
    ...filesOf('docs/saved-programs.md'),
    'git.json': GIT_DESCRIPTION,
    'app/package.json': { name: 'app', dependencies: { zod: '4' } },
  })
  const config = { configFile: join(folder, 'sluice.yml'), mcpServers: { fs: realServer('filesystem', '.') } }
  let starting
  afterAll(async () => (await starting)?.dispose())

  // One that the reader saves is run by the commands of its page.
  it.each(tagged('ts program').filter(({ file }) => !file))('runs: $place', async ({ code }) => {
    const sluice = await (starting ??= createSluice({
      ...config,
      mcpServers: { ...config.mcpServers, docs: realServer('everything') },
      apis: { git: gitApi },
      programs: './programs',
      policy: { allow: ['*'] },
    }))
    const earlier = code.includes('RUN') && (await sluice.run('return [{ overdue: true }]'))
    const { status, error } = await sluice.run(code.replace('RUN', earlier.runId))
    expect({ status, error }).toEqual({ status: 'ok' })
  })

  it.for(tagged('python'))('runs: $place', async ({ code }, { skip }) => {
    const python = ENGINES.find(({ runtime }) => runtime === 'python')
    skip(Boolean(python.skip), python.skip)
    const { status, error } = await (await start('python', { ...config, tools: [] })).run(code)
    expect({ status, error }).toEqual({ status: 'ok' })
  })
})

it.each(tagged('md'))('has a skill that a catalog accepts: $place', async ({ code }) => {
  const sluice = await start('quickjs', { catalog: [newFolder({ 'sample/SKILL.md': code })] })
  expect(await sluice.ctx.capabilities.list()).toMatchObject([{ kind: 'skill' }])
})

describe('the links', () => {
  const anchorsOf = (file) =>
    readFileSync(file, 'utf8')
      .replace(/^```[^]*?^```$/gm, '')
      .match(/(?<=^#+ ).*/gm)
      .map((heading) =>
        heading
          .toLowerCase()
          .replace(/[^\w -]/g, '')
          .replaceAll(' ', '-'),
      )

  it.each(pages)('of $page lead to files and headings that exist', ({ page, prose }) => {
    const isBroken = ([, path, anchor]) => {
      const file = path ? join(ROOT, dirname(page), path) : join(ROOT, page)
      return !existsSync(file) || (anchor !== undefined && !anchorsOf(file).includes(anchor))
    }
    const links = [...prose.replace(/`[^`\n]+`/g, '').matchAll(/\]\((?!https?:)([^)#\s]*)(?:#([^)]*))?\)/g)]
    expect(links.filter(isBroken).map(([link]) => link)).toEqual([])
  })

  it('of the README reach every page', () => {
    const [readme, ...rest] = pages
    expect(rest.map(({ page }) => page).filter((page) => !readme.prose.includes(`](${page})`))).toEqual([])
  })
})
