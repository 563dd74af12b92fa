import { globSync, mkdirSync, mkdtempDisposableSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { API, describeCli, type Report, reportFile } from './api-report.ts'
import { type Declarations, typeBreaks } from './api-types.ts'
import { entryPoints, ROOT } from './workspace.ts'

export const RELEASED = join(API, 'released')
export const REMEDY = 'A released API must keep working. Put back what is gone, and make what is new optional.'

/**
 * A config is given to Sluice and also read back from it, so a new form of a setting widens a result. Only a config
 * that uses the form ever gives it back.
 */
const NEW_CONFIG_FORMS = [
  /^(?:LoadedConfig\.(?:presets\.\*\.)?policy|PolicyRules)\.(?:allow|ask|deny) may now be \{ tool: /,
  /^LoadedConfig\.mcpServers\.\*\.headers may now be \(user: User\) => /,
]

/** What a program written against any release would miss in the current build. */
export async function breakingChanges(): Promise<string[]> {
  const cli = await describeCli()
  const entries = new Map(entryPoints().map(({ name, owner, types }) => [name, join(ROOT, owner.folder, types)]))
  return globSync('*/', { cwd: RELEASED }).flatMap((version) =>
    breaksOf(readRelease(version), entries, cli).map((problem) => `Since ${version}: ${problem}`),
  )
}

export function readRelease(version: string): Report {
  const cwd = join(RELEASED, version)
  return new Map(globSync('*.txt', { cwd }).map((name) => [name, readFileSync(join(cwd, name), 'utf8')]))
}

export function breaksOf(release: Report, current: Declarations, cli: string): string[] {
  using folder = scratchFolder()
  // Cordis has one `Context` and one `Events`, so what the release adds to them is declared apart.
  const cordis = join(folder.path, 'cordis.d.ts')
  writeFileSync(cordis, 'export interface Context {}\nexport interface Events {}')
  const released = writeDeclarations(folder.path, release, './cordis.js')
  const types = typeBreaks(folder.path, released, current).filter(
    (problem) => !NEW_CONFIG_FORMS.some((form) => form.test(problem)),
  )
  return [...types, ...cliBreaks(release.get('cli.txt') ?? '', cli)]
}

/** Inside the checkout, where the declarations find the libraries that they import. */
export function scratchFolder(): { path: string } & Disposable {
  mkdirSync(join(ROOT, '.reports'), { recursive: true })
  return mkdtempDisposableSync(join(ROOT, '.reports/api-'))
}

/** Turns a frozen report into declaration files that import each other, and not the workspace's packages. */
export function writeDeclarations(folder: string, report: Report, cordis = 'cordis'): Declarations {
  const entries: Declarations = new Map()
  for (const [file, text] of report) {
    if (!file.endsWith('.api.txt')) continue
    const name = file.replace('.api.txt', '').replaceAll('.', '/')
    const path = join(folder, `${file}.d.ts`)
    const local = text
      .replaceAll("declare module 'cordis'", `declare module '${cordis}'`)
      .replace(
        /(?<=from |import[ (]|module )["'](?:sluice|@sluice\/(.+?))["']/g,
        (_, entry = 'index') => `'./${reportFile(entry)}.js'`,
      )
    writeFileSync(path, local)
    if (!name.includes('/internal')) entries.set(name, path)
  }
  return entries
}

interface Command {
  /** As in the usage: `<file>` or `[query...]`. */
  operands: string[]
  /** By each spelling, short and long. */
  flags: Map<string, Flag>
}

interface Flag {
  /** As in the usage, or empty for a switch. */
  value: string
  choices: string[] | undefined
  isRequired: boolean
}

function cliBreaks(released: string, current: string): string[] {
  const commands = parseCli(current)
  return [...parseCli(released)].flatMap(([name, before]) => {
    const now = commands.get(name)
    if (!now) return `${name} is gone`
    return [...commandBreaks(before, now)].map((problem) => `${name} ${problem}`)
  })
}

function* commandBreaks(before: Command, now: Command): Generator<string> {
  for (const [index, operand] of before.operands.entries())
    if (!takesAsMuch(operand, now.operands[index])) yield `no longer takes ${operand}`
  for (const operand of now.operands.slice(before.operands.length))
    if (operand.startsWith('<')) yield `now needs ${operand}`
  for (const [name, { isRequired }] of now.flags)
    if (isRequired && !before.flags.get(name)?.isRequired) yield `now needs ${name}`

  for (const [name, { value, choices }] of before.flags) {
    const flag = now.flags.get(name)
    if (!flag) yield `${name} is gone`
    else if (value ? !takesAsMuch(value, flag.value) : flag.value) yield `${name} takes its value in another way`
    else
      for (const choice of choices ?? ['any value'])
        if (flag.choices?.includes(choice) === false) yield `${name} no longer takes ${choice}`
  }
}

function takesAsMuch(before: string, now = ''): boolean {
  return now !== '' && ['[', '...'].every((mark) => !before.includes(mark) || now.includes(mark))
}

/** Reads what `describeCli` writes. An alias counts as a command. */
function parseCli(text: string): Map<string, Command> {
  const commands = new Map<string, Command>()
  for (const block of text.trim().split(/\n(?! )/)) {
    const [heading = '', ...lines] = block.split('\n')
    const [names = '', ...operands] = heading.split(/ (?=[<[])/)
    const flags = new Map<string, Flag>()
    for (const line of lines) {
      const [usage = '', ...notes] = line.trim().split('; ')
      const [spellings = '', value = ''] = usage.split(/ (?=[<[])/)
      const choices = /; one of ([^;]*)/.exec(line)?.[1]?.split(', ')
      for (const name of spellings.split(', '))
        flags.set(name, { value, choices, isRequired: notes.includes('required') })
    }
    const [path = '', ...aliases] = names.split('|')
    for (const name of [path, ...aliases.map((alias) => path.replace(/\S+$/, alias))])
      commands.set(name, { operands, flags })
  }
  return commands
}
