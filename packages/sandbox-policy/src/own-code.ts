import { join, resolve, sep } from 'node:path'
import { statsOf } from './paths.ts'

/** What the next Sluice will run: Node, Sluice and its dependencies. Whoever can change these can change the rules. */
export function ownCode(): string[] {
  const here = import.meta.dirname
  const installedAt = here.indexOf(`${sep}node_modules${sep}`)
  const folders =
    installedAt >= 0
      ? [join(here.slice(0, installedAt + 1), 'node_modules')]
      : ['packages', 'apps', 'dist', 'node_modules'].map((name) => resolve(here, '../../..', name))
  return [process.execPath, ...folders.filter(statsOf)]
}
