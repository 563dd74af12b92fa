import { existsSync, globSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import type { Command } from 'commander'
import { build } from 'tsdown'
import { withoutInternalMembers } from './internal-members.ts'
import { type EntryPoint, entryPoints, ROOT } from './workspace.ts'

/** Text by file name. */
export type Report = Map<string, string>

export const API = join(ROOT, 'api')

export const reportFile = (entryName: string): string => `${entryName.replaceAll('/', '.')}.api.txt`

/** The text of each file in `api/`, from the built declarations and the CLI's own definition. */
export async function apiReport(): Promise<Report> {
  const report = new Map([['cli.txt', await describeCli()]])
  // The bundler numbers names that clash, as in `Config$1`, and the numbers would clutter a diff.
  for (const entry of entryPoints())
    report.set(reportFile(entry.name), (await describeEntry(entry)).replace(/(?<=\w)\$\d+\b/g, ''))
  return report
}

/** Replaces the report in a folder, and leaves the releases below it alone. */
export function writeReport(folder: string, report: Report): void {
  mkdirSync(folder, { recursive: true })
  for (const name of globSync('*.txt', { cwd: folder })) rmSync(join(folder, name))
  for (const [name, text] of report) writeFileSync(join(folder, name), text)
}

/** Writes a report that compiles: clashing names stay apart, and the internal entries that it mentions come along. */
export async function freezeReport(folder: string): Promise<void> {
  if (existsSync(folder))
    throw new Error(`${folder} is frozen already. To freeze a new release, run \`changeset version\` first.`)
  const report = new Map([['cli.txt', await describeCli()]])
  const internal = entryPoints({ internal: true })
  const entries = new Set(entryPoints())
  for (const entry of entries) {
    const text = await describeEntry(entry)
    report.set(reportFile(entry.name), text)
    for (const other of internal) if (text.includes(`from "@sluice/${other.name}"`)) entries.add(other)
  }
  writeReport(folder, report)
}

/** Bundling keeps the exports, the types that they mention and what they add to `ctx`, and drops the rest. */
async function describeEntry({ owner, types }: EntryPoint): Promise<string> {
  const cwd = join(ROOT, owner.folder)
  const { bundles } = await build({
    config: false,
    cwd,
    entry: { api: types },
    // The input is declarations already. The default generator would still compile the package.
    dts: { generator: 'oxc', dtsInput: true, emitDtsOnly: true, sideEffects: true },
    deps: { neverBundle: /^[^./](?!:)/ },
    plugins: [{ name: 'public-members', load: (file) => withoutInternalMembers(readFileSync(file, 'utf8')) }],
    write: false,
    clean: false,
    logLevel: 'error',
  })
  const code = bundles.flatMap(({ chunks }) => chunks).map((chunk) => (chunk.type === 'chunk' ? chunk.code : ''))
  return tidy(code.join('\n'))
}

/** Drops what is no part of the API, and gives each re-exported name its own line for the sake of diffs. */
function tidy(declarations: string): string {
  // The bundler imports a name twice, as `z, z as z$1`, when it is both used and exported.
  const aliases = new Set(declarations.matchAll(/\b(\w+), \1 as (\1\$\d+)/g).map((match) => match[2]))
  const lines = declarations
    .replace(/\b(\w+), \1 as \1\$\d+/g, '$1')
    .replace(/\b(\w+)\$\d+/g, (numbered, name: string) => (aliases.has(numbered) ? name : numbered))
    .replace(/^\s*\/\*[\s\S]*?\*\/ */gm, '')
    .replace(/(?<=^export \{) (.*) (?=\})/gm, (_, names: string) => `\n  ${names.replaceAll(', ', ',\n  ')},\n`)
    .split('\n')
  return `${lines.filter((line) => !/^\s*($|\/\/|private (?!constructor)|#private)/.test(line)).join('\n')}\n`
}

export async function describeCli(): Promise<string> {
  const { addCommands, createProgram } = await import('../apps/cli/src/main.ts')
  return describeCommand(await addCommands(createProgram()), '')
}

function describeCommand(command: Command, parents: string): string {
  const path = parents + command.name()
  const names = command.registeredArguments.map((argument) => {
    const name = argument.name() + (argument.variadic ? '...' : '')
    return argument.required ? `<${name}>` : `[${name}]`
  })
  const flags = command.options.map(({ flags, argChoices, defaultValue, mandatory }) =>
    [
      `  ${flags}`,
      argChoices && `one of ${argChoices.join(', ')}`,
      defaultValue !== undefined && `default ${JSON.stringify(defaultValue)}`,
      mandatory && 'required',
    ]
      .filter(Boolean)
      .join('; '),
  )
  const heading = [[path, ...command.aliases()].join('|'), ...names].join(' ')
  const children = command.commands.map((child) => describeCommand(child, `${path} `))
  return [heading, ...flags, ''].join('\n') + children.join('')
}
