import { hash } from 'node:crypto'
import { hostname } from 'node:os'
import type { Context } from 'cordis'

/** Tells this gateway's tools from any other's. It stays the same across restarts, which keeps prompt caches valid. */
export function markOf(url: URL): string {
  return `(gateway ${hash('sha256', `${hostname()} ${url.host}`).slice(0, 8)})`
}

/**
 * Stops a config that lists the gateway's own URL, by hiding the tools that come back with its mark. Comparing URLs
 * would miss an alias, a proxy, and the bridge by which a stdio client reaches a URL.
 */
export function hideOwnTools(ctx: Context, mark: string): void {
  let isQueued = false

  function hide(): void {
    isQueued = false
    const own = ctx.tools.definitions().filter(({ description }) => description?.includes(mark))
    if (!own.length) return
    const names = own.map(({ name }) => name)
    ctx.tools.restrict({ deny: names })
    ctx.logger.warn('%s', `${names.join(', ')} lead back to this gateway, so they are left out. Remove that server.`)
  }

  ctx.effect(() => () => void (isQueued = false))
  const queue = (): void => {
    // A server registers its tools one by one, and one look covers them all.
    if (!isQueued) queueMicrotask(() => isQueued && hide())
    isQueued = true
  }
  ctx.on('tools/change', queue, { global: true })
}
