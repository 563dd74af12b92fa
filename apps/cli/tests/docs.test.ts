// The manual's commands. Its other samples are checked by packages/sluice/tests/docs.test.ts.
import { spawnSync } from 'node:child_process'
import { chmodSync, existsSync, readFileSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { loadConfig } from 'sluice'
import { describe, expect, it, onTestFinished, vi } from 'vitest'
import { skipPostgres, startPostgres } from '../../../packages/session-postgres/tests/postgres-server.ts'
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
  writeFiles,
} from '../../../packages/sluice/tests/manual.ts'
import { addCommands, createProgram } from '../src/main.ts'
import { openShell, runHere } from './docs-cli.ts'

const START = 'docs/start.md'

/** The commands that are not run here, and why. Their names, flags and scripts are still checked. */
const NOT_RUN = [
  [/^sluice agent\b/, 'it needs a model'],
  [/^sluice login\b/, 'it needs a browser'],
  [/^npm (start|test|run setup)$/, 'it builds the checkout that is under test'],
  [/^(npm (run package|install|init)|npx -c)\b/, 'it needs a registry, and the package tests do the same'],
  [/^node bench\//, 'a benchmark takes minutes'],
]

/** What a secret that the manual writes as "…" is set to. */
const SECRET = btoa('k'.repeat(32))
/** The commands that back up a store and restore it, which have a test of their own. */
const BACKUP = { sqlite: /^sudo -u sluice sqlite3 /, postgres: /^pg_(dump|restore) / }
const isBackup = ({ line }) => Object.values(BACKUP).some((pattern) => pattern.test(line))

const UUID = /[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}/g
const SLUICE = /^(?:echo '(.*)' \| )?((?:[A-Z_]+=\S+ )*)(?:node \S*\/sluice\.js|\S*\bsluice)(?: (.*))?$/

const newFolder = scratchFolders()
const gitApi = await startGitApi()
const cli = await addCommands(createProgram())

/** Each command of a block, with the output that is shown for it or the exit code that its comment gives. */
function commandsOf({ tag, code, place }) {
  const parts = tag === 'console' ? code.split(/^\$ /m).slice(1) : code.replaceAll('\\\n', '').match(/^[^#\n].*\n/gm)
  return parts.map((part) => {
    const [, line, comment = '', shown] = /^(.*?)(?: +# (.*))?\n([^]*)/.exec(part)
    const exitCode = Number(/exit(?: code|s with) (\d+)/.exec(comment)?.[1] ?? 0)
    const whyNot = NOT_RUN.find(([pattern]) => pattern.test(line))?.[1]
    return { line, place, whyNot, ...(tag === 'console' ? { shown } : { exitCode }) }
  })
}

const wordsOf = (text = '') => [...text.matchAll(/'([^']*)'|"([^"]*)"|\S+/g)].map(([word, a, b]) => a ?? b ?? word)

/** How a result differs from what the manual says, if it does. Ids, ports and counts of tokens may, and "…" is any text. */
function mismatch({ line, shown, exitCode }, { code, output }) {
  if (shown === undefined) return code === exitCode ? undefined : { line, code, output }
  const mask = (text) => text.replace(UUID, 'ID').replace(/:\d{4,5}\b|\b\d+,\d{3}\b/g, 'N')
  const pattern = mask(shown).split('…').map(RegExp.escape).join('[^]*')
  return new RegExp(`^${pattern}$`).test(mask(output)) ? undefined : { line, shown, output }
}

it('gives the output that "Getting started" shows, in a real shell', async () => {
  const home = newFolder({
    // In place of a download, the copy of that server which the tests have.
    'bin/npx': `#!/bin/sh\n[ "$2" = @modelcontextprotocol/server-filesystem ] && exec node ${realServer('filesystem').args} "$3"`,
  })
  chmodSync(join(home, 'bin/npx'), 0o755)
  writeFiles(join(home, 'demo'), filesOf(START))
  const PATH = [join(home, 'bin'), join(process.execPath, '..'), process.env.PATH].join(delimiter)
  const type = openShell({ cwd: ROOT, env: { HOME: home, PATH } })

  const realIds = new Map()
  const commands = tagged('sh', 'console').flatMap((block) => (block.page === START ? commandsOf(block) : []))
  for (const command of commands.filter(({ whyNot }) => !whyNot)) {
    const { code, output } = await type(command.line.replace(UUID, (id) => realIds.get(id)))
    expect(mismatch(command, { code, output: output.replaceAll(home, '/home/you') })).toBeUndefined()
    for (const [index, id] of (command.shown?.match(UUID) ?? []).entries()) realIds.set(id, output.match(UUID)[index])
  }
  expect(realIds.size).toBeGreaterThan(0)
}, 180_000)

describe('the commands of other pages', () => {
  /** What the manual takes for granted: a client, a few tools, and `mail.ts`, whose fourth call asks. */
  const FILES = {
    '.cursor/mcp.json': { mcpServers: { memory: { ...realServer('memory'), env: {} } } },
    'git.json': GIT_DESCRIPTION,
    'shop.json': [{ name: 'get_order', description: 'Get an order.', inputSchema: { type: 'object' } }],
    'mail.ts': 'for (const to of ["a", "b", "c"]) await tools.mail.send({ to })\nawait tools.mail.archive()',
    'mail-tools.mjs': `
      export const inject = ['tools']
      export function apply({ tools }) {
        const add = (name, execute) => tools.register({ name, description: name, parameters: { type: 'object' }, execute })
        add('mail.send', () => 'sent')
        add('mail.archive', () => 'archived')
        add('mail.lose', () => Promise.reject(Object.assign(new Error('No reply'), { code: 'OUTCOME_UNKNOWN' })))
      }`,
  }
  const CONFIG = {
    apis: { git: gitApi },
    plugins: ['./mail-tools.mjs'],
    policy: { allow: ['mail.send'] },
    catalog: [join(ROOT, 'examples/catalog')],
  }
  /** A server costs a process, so a block gets one only if it or its saved program names it. */
  const SERVERS = {
    fs: realServer('filesystem', '.'),
    shop: { command: process.execPath, args: [join(import.meta.dirname, 'listing-server.ts'), 'shop.json'] },
  }

  /** Moves into a new project. A sample that is tagged `file=sluice.yml` adds its keys to the config. */
  function enterProject(page, text) {
    const folder = newFolder({ ...FILES, ...filesOf(page) })
    const mcpServers = Object.fromEntries(Object.entries(SERVERS).filter(([name]) => text.match(/\w+/g).includes(name)))
    const samples = blocks.filter((block) => block.page === page && block.file === 'sluice.yml')
    const loaded = samples.map(({ code }) => loadConfig(join(newFolder({ 'a.yml': code }), 'a.yml')))
    writeFiles(folder, { 'sluice.yml': Object.assign({}, CONFIG, ...loaded, { mcpServers, configFile: undefined }) })

    const before = process.cwd()
    process.chdir(folder)
    for (const name of ['XDG_CONFIG_HOME', 'CLAUDE_CONFIG_DIR', 'CODEX_HOME', 'GEMINI_CLI_HOME']) vi.stubEnv(name)
    vi.stubEnv('HOME', newFolder())
    vi.stubEnv('SLUICE_HOME', newFolder())
    onTestFinished(() => {
      process.chdir(before)
      vi.unstubAllEnvs()
    })
  }

  const isId = (word) => word === 'RUN' || word === 'ID'

  /** What RUN and ID stand for, if no earlier command of the block has printed a run's id. */
  async function makeId(args) {
    const json = async (words, input) => JSON.parse((await runHere([...words, '--json'], { input })).output)
    const start = (input, ...flags) => json(['run', '-', '--quiet', ...flags], input)
    if (args.includes('--in-doubt')) return (await start('await tools.mail.lose()', '--yes')).runId
    const { runId } = await start(FILES['mail.ts'])
    if (args[0] !== 'grants') return runId
    await json(['approve', runId, '--for', 'always'])
    return (await json(['grants']))[0].id
  }

  /** A test listens only on loopback, and on a free port. */
  const locally = (word, before) => ({ '--http': '0', '--port': '0', '--host': '127.0.0.1' })[before] ?? word

  const cases = tagged('sh', 'console')
    .map((block) => ({ ...block, commands: commandsOf(block).filter((it) => !it.whyNot && !isBackup(it)) }))
    .filter(({ page, commands }) => page !== START && commands.length)

  /** `state.id` is the run that the block is about. */
  async function run(line, state) {
    const [isSluice, input, variables, rest] = SLUICE.exec(line) ?? []
    if (line.startsWith('openssl rand ')) return openShell()(line)
    // Another command might reach beyond this project.
    if (!isSluice) throw new Error(`Teach this test to run "${line}", or say in NOT_RUN why it cannot.`)
    const words = wordsOf(rest)
    if (words.some(isId)) state.id ??= await makeId(words)
    const args = words.map((word, at) => (isId(word) ? state.id : locally(word, words[at - 1])))
    const env = Object.fromEntries(wordsOf(variables).map((pair) => pair.replace('…', SECRET).split(/=(.*)/)))
    const result = await runHere(args, { input, env })
    state.id ??= result.output.match(UUID)?.[0]
    return result
  }

  it.each(cases)('run: $place', async ({ page, code, commands }) => {
    const saved = Object.entries(filesOf(page)).filter(([name]) => code.includes(name))
    enterProject(page, code + saved.join())
    const state = {}
    for (const command of commands) expect(mismatch(command, await run(command.line, state))).toBeUndefined()
  })

  it('use every program that the reader is told to save', () => {
    const isUsed = ({ page, file }) =>
      tagged('sh', 'console').some((block) => block.page === page && block.code.includes(file))
    expect(tagged('ts program').filter((block) => block.file && !isUsed(block))).toEqual([])
  })
})

describe('a store that is restored has the runs of its backup, and no later ones', () => {
  /** `folder` stands in for the service's own, and the tests' user for the service's. */
  async function runsAfterRestore(pattern, store) {
    const folder = newFolder({ 'sluice.yml': { store }, 'early.ts': 'return 1', 'late.ts': 'return 2' })
    const env = { SLUICE_HOME: join(folder, 'state') }
    const sluice = (...args) => runHere([...args, '--config', join(folder, 'sluice.yml')], { env })
    const type = openShell({ cwd: folder, env: { PATH: process.env.PATH, DATABASE_URL: store } })
    const commands = tagged('sh')
      .flatMap(commandsOf)
      .filter(({ line }) => pattern.test(line))
    const [backUp, restore] = commands.map(({ line }) =>
      line.replace('sudo -u sluice ', '').replaceAll('/var/lib/sluice', folder),
    )
    expect(commands).toHaveLength(2)

    await sluice('run', join(folder, 'early.ts'))
    expect(await type(backUp)).toEqual({ code: 0, output: '' })
    expect(await sluice('run', join(folder, 'late.ts'))).toEqual({ code: 0, output: '2\n' })
    expect(await type(restore)).toEqual({ code: 0, output: '' })
    return JSON.parse((await sluice('runs', '--json')).output).map(({ description }) => description)
  }

  it('in SQLite', async ({ skip }) => {
    const isMissing = spawnSync('sqlite3', ['-version']).status !== 0
    skip(isMissing && process.env.CI !== 'true', 'The command sqlite3 is not installed.')
    expect(await runsAfterRestore(BACKUP.sqlite, 'sqlite')).toEqual([expect.stringContaining('early.ts')])
  })

  it.skipIf(skipPostgres)('in PostgreSQL', async () => {
    const postgres = await startPostgres()
    onTestFinished(() => postgres.stop())
    const url = await postgres.createDatabase()
    expect(await runsAfterRestore(BACKUP.postgres, url)).toEqual([expect.stringContaining('early.ts')])
  })
})

describe('a command that is not run', () => {
  const { scripts } = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8'))

  /** The words of a command line that name no command, flag, choice, script or file. */
  function unknownWords(line) {
    const script = /^npm (?:run (\S+)|(start|test))/.exec(line)?.slice(1).find(Boolean)
    if (script) return script in scripts ? [] : [script]
    const file = /^node ([a-z]\S*\/\S+)/.exec(line)?.[1]
    if (file && !existsSync(join(ROOT, file))) return [file]

    let command = cli
    const words = wordsOf(SLUICE.exec(line)?.[3])
    const optionOf = (flag) => [...command.options, ...cli.options].find(({ long }) => long === flag)
    const isPlaceholder = (word) => /^[A-Z…]+$/.test(word)
    return words.filter((word, at) => {
      if (word.startsWith('--')) return word !== '--help' && !optionOf(word)
      const before = optionOf(words[at - 1] ?? '')
      if (before?.required) return before.argChoices?.includes(word) === false && !isPlaceholder(word)
      const chosen = command.commands.find((it) => it.name() === word)
      if (chosen) command = chosen
      return !chosen && !command.registeredArguments.length && !isPlaceholder(word)
    })
  }

  const skipped = tagged('sh', 'console')
    .flatMap(commandsOf)
    .filter(({ whyNot }) => whyNot)
    .map(({ whyNot, place, line }) => [whyNot, place, line])

  it.each(skipped)('because %s is well formed: %s %s', (_why, _place, line) => {
    expect(unknownWords(line)).toEqual([])
  })

  it.each(tagged('ini'))('because systemd starts it is well formed: $place', ({ code }) => {
    const [, line] = /^ExecStart=(.*)/m.exec(code)
    expect(line).toMatch(SLUICE)
    expect(unknownWords(line)).toEqual([])
  })

  it.each(pages)('because it stands in a sentence or a table is well formed: $page', ({ prose }) => {
    const lines = [...prose.matchAll(/`([^`\n]+)`/g)].map(([, line]) => line)
    expect(lines.filter((line) => unknownWords(line).length)).toEqual([])
  })

  it.each([
    ['sluice aprove RUN', ['aprove']],
    ['sluice approve RUN --for ever --reason TEXT', ['ever', '--reason']],
    ['sluice grants remove ID', ['remove']],
    ['npm run setups', ['setups']],
    ['node bench/none.ts', ['bench/none.ts']],
  ])('would fail as %s', (line, words) => {
    expect(unknownWords(line)).toEqual(words)
  })
})

it('names every command of the CLI', () => {
  const manual = pages.map(({ text }) => text).join()
  expect(cli.commands.map((command) => `sluice ${command.name()}`).filter((name) => !manual.includes(name))).toEqual([])
})
