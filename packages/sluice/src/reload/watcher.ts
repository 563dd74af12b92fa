import { createRequire } from 'node:module'
import { pathToFileURL } from 'node:url'
import Hmr from '@cordisjs/plugin-hmr'
import Loader from '@cordisjs/plugin-loader'
import Timer from '@cordisjs/plugin-timer'
import type { Context, Disposable } from 'cordis'
import { withImporters } from '../compose/plugins.ts'

/** HMR reports a file that changes, but not one that appears or disappears. */
const POLL_MS = 1000
const NEVER_MS = 2 ** 31 - 1

export interface Watcher {
  /** Watches these files, and no others. */
  watch(files: Iterable<string>): void
  /** Makes the next import read these plugin files anew, and those that import them. Returns those it cannot. */
  forget(files: readonly string[]): string[]
}

/** cordis's HMR plugin watches the files, and its loader opens Node's module cache. */
export async function startWatcher(ctx: Context, folder: string, onChange: () => void): Promise<Watcher> {
  // HMR expects a main script, and `node --eval` has none.
  process.argv[1] ??= ''
  const host = ctx.extend({ baseUrl: pathToFileURL(`${folder}/`).href })
  await host.plugin(Timer)
  await host.plugin(Loader)
  // Its own swap drops a plugin before it knows that the next one starts, and asks nobody. So that never comes.
  await host.plugin(Hmr, { root: [], ignored: [], debounce: NEVER_MS })
  ctx.timer.interval(onChange, POLL_MS)

  const { hmr, loader } = ctx
  const watches = new Map<string, Disposable>()
  const watcher: Watcher = {
    watch(files) {
      const wanted = new Set(files)
      for (const [file, stop] of watches) {
        if (wanted.has(file)) continue
        stop()
        watches.delete(file)
        // It may be edited unseen, and then be named again.
        watcher.forget([file])
      }
      for (const file of wanted) if (!watches.has(file)) watches.set(file, hmr.watch(file, onChange))
    },
    forget(files) {
      const stale = withImporters(files)
      if (!loader.internal) return files.filter((file) => stale.includes(file))
      for (const file of stale) {
        // The cache's own `delete` forgets only one type of import.
        Map.prototype.delete.call(loader.internal.loadCache, pathToFileURL(file).href)
        delete createRequire(import.meta.url).cache[file]
      }
      return []
    },
  }
  return watcher
}
