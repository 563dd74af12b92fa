import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { dirname, isAbsolute, join } from 'node:path'
import { Rolldown } from 'tsdown'
import { entryPoints, externalDependencies, type Place, ROOT, specifier, workspacePackages } from './workspace.ts'

// Node spends most of a cold start on finding and linking modules, so what users load is a bundle of the built packages.

/** Bundled because a command or a gateway waits for them as it starts, and none of their classes is in the API. */
const INLINED =
  /^(@hono\/node-server|@modelcontextprotocol\/client|acorn|commander|hono|jsonc-parser|minisearch|stemmer|zod)(\/|$)/

/** So that an older Node can parse it all, and gets as far as `preflight.js`. */
const OLDEST_PARSER = 'node18'

const MAIN_ENTRY = join(ROOT, 'packages/sluice/dist/index.js')
const PUBLIC_ENTRY = '\0sluice'
const LAUNCHER = join(ROOT, 'apps/cli/dist/launch.js')

/** The file that starts the CLI, beside one for each entry point. */
export const LAUNCH_CHUNK = 'launch.js'
export const chunkOf = (entryName: string): string => `${entryName.replaceAll('/', '.')}.entry.js`

/** Writes one flat folder, in which the CLI and every entry point share each module. Returns the files that it took in. */
export async function bundle(dir: string, placeOf: Place): Promise<string[]> {
  const entries = entryPoints().map(({ name, owner, code }) => [chunkOf(name), join(ROOT, owner.folder, code)])
  const { output } = await Rolldown.build({
    cwd: ROOT,
    input: { ...Object.fromEntries(entries), [chunkOf('index')]: PUBLIC_ENTRY, [LAUNCH_CHUNK]: LAUNCHER },
    platform: 'node',
    tsconfig: false,
    // The `main` of jsonc-parser hides its imports from a bundler.
    resolve: { alias: { 'jsonc-parser$': 'jsonc-parser/lib/esm/main.js' } },
    write: false,
    transform: { target: OLDEST_PARSER },
    plugins: [publicEntry(), dependencies(dir, placeOf), ownFiles(dir, placeOf), lateImports()],
    onwarn(warning) {
      if (!['INEFFECTIVE_DYNAMIC_IMPORT', 'PLUGIN_TIMINGS'].includes(warning.code ?? ''))
        throw new Error(warning.message)
    },
    output: {
      entryFileNames: '[name]',
      comments: { legal: true, annotation: false, jsdoc: false },
      // Each takes what it imports. Left alone, the bundler makes a chunk for every combination of entry points.
      codeSplitting: {
        groups: [
          { name: 'main', test: /cli[\\/]dist[\\/]main\.js$/, priority: 3 },
          { name: 'engine', test: /quickjs[\\/]dist[\\/]thread\.js$/, priority: 2 },
          { name: 'core', test: /(sluice|quickjs)[\\/]dist[\\/]index\.js$/, priority: 1 },
          { name: 'cli', test: /cli[\\/]dist[\\/](?!launch)[\w-]+\.js$/ },
        ],
      },
    },
  })
  const chunks = output.filter((file) => file.type === 'chunk')
  replaceFiles(dir, new Map(chunks.map(({ fileName, code }) => [fileName, code])))
  return chunks.flatMap(({ moduleIds }) => moduleIds)
}

/** Leaves alone what has not changed, because every npm script builds first, and a Sluice may be running from here. */
function replaceFiles(dir: string, files: Map<string, string>): void {
  mkdirSync(dir, { recursive: true })
  for (const [name, text] of files) {
    const file = join(dir, name)
    if (!existsSync(file) || readFileSync(file, 'utf8') !== text) writeFileSync(file, text)
  }
  for (const name of readdirSync(dir)) if (!files.has(name)) rmSync(join(dir, name))
}

/** The `z` that users import is their own zod. Sluice itself uses the few parts that are in the bundle. */
function publicEntry(): Rolldown.Plugin {
  const filter = { id: new RegExp(`^${PUBLIC_ENTRY}$`) }
  return {
    name: 'public-entry',
    resolveId: { filter, handler: (id) => id },
    load: { filter, handler: () => `export * from ${JSON.stringify(MAIN_ENTRY)}\nexport { z } from 'zod'` },
  }
}

function dependencies(dir: string, placeOf: Place): Rolldown.Plugin {
  const { dependencies, optionalDependencies } = externalDependencies()
  const installed = { ...dependencies, ...optionalDependencies }
  const isClone = workspacePackages().every((owner) => placeOf(owner) === join(ROOT, owner.folder))
  return {
    name: 'dependencies',
    resolveId: {
      filter: { id: { exclude: [/^([.#\0]|node:|@sluice\/|sluice(\/|$))/] } },
      async handler(id, importer) {
        if (isAbsolute(id) || (INLINED.test(id) && importer !== PUBLIC_ENTRY)) return null
        const name = /^(@[^/]+\/)?[^/]+/.exec(id)?.[0] ?? id
        // What only a bundled dependency needs goes in with it.
        if (!(name in installed) && importer?.startsWith(join(ROOT, 'node_modules'))) return null
        // In a clone, only the package that imports an optional part has it installed.
        const found = isClone && !(name in installed) && (await this.resolve(id, importer))
        const path = found && isAbsolute(found.id) ? specifier(dir, found.id) : id
        return { id: path, external: true, moduleSideEffects: false }
      },
    },
  }
}

/**
 * A module finds workers, guest scripts and whatever it `require`s from `import.meta.url` or `dirname`, so those stay the
 * place of its own file. `import.meta.resolve` starts from the bundle.
 */
function ownFiles(dir: string, placeOf: Place): Rolldown.Plugin {
  const owners = workspacePackages()
  return {
    name: 'own-files',
    transform: {
      filter: { code: 'import.meta.' },
      handler(code, id) {
        const owner = owners.find(({ folder }) => id.startsWith(join(ROOT, folder, '/')))
        if (!owner) return null
        const file = id.replace(join(ROOT, owner.folder), placeOf(owner))
        const [url, folder] = [file, dirname(file)].map((path) => JSON.stringify(specifier(dir, path)))
        return code.replace(/import\.meta\.(url|dirname)\b/g, (_, field) =>
          field === 'url'
            ? `new URL(${url}, import.meta.url).href`
            : `process.getBuiltinModule("node:path").join(import.meta.dirname, ${folder})`,
        )
      },
    },
  }
}

/**
 * Node's own modules are taken when the code runs. An import would fail on an older Node before `preflight.js` can speak,
 * and would load every lazy part of the module. Chunks are imported by a computed name, so that a user's bundler does not
 * go on to report each optional package that they import.
 */
function lateImports(): Rolldown.Plugin {
  return {
    name: 'late-imports',
    renderChunk(code, { fileName }) {
      // It runs on any Node, and those before 20.16 lack `getBuiltinModule`.
      if (fileName === LAUNCH_CHUNK) return null
      return code
        .replace(/^import "node:[\w/]+";\n/gm, '')
        .replace(/^import (?:(?:\* as )?([\w$]+),? )?(?:(\{.*\}) )?from ("node:[\w/]+");$/gm, (_, whole, names, id) => {
          const bindings = [whole, names?.replaceAll(' as ', ': ')].filter(Boolean)
          return bindings.map((binding) => `const ${binding} = globalThis.process.getBuiltinModule(${id});`).join(' ')
        })
        .replace(/\bimport\(("\.\/[^"]+")\)/g, 'import(String($1))')
    },
  }
}
