import { join, sep } from 'node:path'
import { DEFAULT_FILES } from '../config/load.ts'
import { envFileOf, importsOf, type ServerEntry } from '../config/servers.ts'
import { resolvePath, type Source } from '../config/source.ts'
import { apiFiles } from './apis.ts'
import { pluginFiles } from './plugins.ts'

const INSTALLED = `${sep}node_modules${sep}`

/** The files that decide what Sluice allows and runs, now or at its next start. The sandbox keeps them unchanged. */
export function protectedPaths(source: Source, servers: readonly ServerEntry[]): string[] {
  const { config, configFile, folder } = source
  const startFolders = [process.cwd(), folder, resolvePath(folder, config.sandbox.workspaceRoot)]
  const paths = [
    configFile,
    ...startFolders.flatMap((start) => DEFAULT_FILES.map((name) => join(start, name))),
    ...importsOf(source),
    ...servers.map(envFileOf),
    ...apiFiles(source).keys(),
    ...pluginFiles(source).map(withItsPackages),
  ]
  return [...new Set(paths.filter((path) => path !== undefined))]
}

/** An installed plugin may load any package beside it. */
function withItsPackages(file: string): string {
  return file.includes(INSTALLED) ? join(file.slice(0, file.indexOf(INSTALLED)), INSTALLED.slice(0, -1)) : file
}
