import { join } from 'node:path'
import type { Command } from 'commander'
import { build } from 'tsdown'
import { type EntryPoint, entryPoints, ROOT } from './workspace.ts'

/** The text of each file in `api/`, from the built declarations and the CLI's own definition. */
export async function apiReport(): Promise<Map<string, string>> {
  const report = new Map([['cli.txt', await describeCli()]])
  for (const entry of entryPoints())
    report.set(`${entry.name.replaceAll('/', '.')}.api.txt`, await describeEntry(entry))
  return report
}

/** Bundling keeps the exports, the types that they mention and what they add to `ctx`, and drops the rest. */
async function describeEntry({ owner, types }: EntryPoint): Promise<string> {
  const cwd = join(ROOT, owner.folder)
  const { bundles } = await build({
    config: false,
    cwd,
    entry: { api: types },
    dts: { dtsInput: true, emitDtsOnly: true, sideEffects: true },
    deps: { neverBundle: /^[^./](?!:)/ },
    write: false,
    clean: false,
    logLevel: 'error',
  })
  const code = bundles.flatMap(({ chunks }) => chunks).map((chunk) => (chunk.type === 'chunk' ? chunk.code : ''))
  return tidy(code.join('\n'))
}

/** Drops what is no part of the API, and gives each re-exported name its own line for the sake of diffs. */
function tidy(declarations: string): string {
  const lines = declarations
    .replace(/^\s*\/\*[\s\S]*?\*\/ */gm, '')
    // The bundler imports a name twice, as `z, z as z$1`, when it is both used and exported.
    .replace(/\b(\w+), \1 as \1\$\d+/g, '$1')
    .replace(/(?<=\w)\$\d+\b/g, '')
    .replace(/(?<=^export \{) (.*) (?=\})/gm, (_, names: string) => `\n  ${names.replaceAll(', ', ',\n  ')},\n`)
    .split('\n')
  return `${lines.filter((line) => !/^\s*($|\/\/|private (?!constructor)|#private)/.test(line)).join('\n')}\n`
}

async function describeCli(): Promise<string> {
  const { createProgram } = await import('../apps/cli/src/main.ts')
  return describeCommand(createProgram(), '')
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
