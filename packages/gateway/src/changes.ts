import type { Tool } from '@modelcontextprotocol/server'
import { messageOf } from '@sluice/core/internal'
import type { Context } from 'cordis'
import type { ToolList } from './tool-list.ts'

const DEBOUNCE_MS = 100

/**
 * Calls `notify` when a list that some client may hold is out of date. A change that leaves the text as it was is not
 * announced, because a new list costs the client its prompt cache.
 */
export function watchChanges(ctx: Context, list: ToolList, notify: () => void): void {
  const disposal = new AbortController()
  /** The lists that clients may hold, as JSON. */
  let held = new Set<string>()
  let timer: NodeJS.Timeout | undefined

  async function compare(): Promise<void> {
    const latest = JSON.stringify(await list.complete(disposal.signal))
    const isStale = [...held].some((text) => text !== latest)
    held = new Set([latest])
    if (isStale && !disposal.signal.aborted) notify()
  }

  function check(): void {
    timer = undefined
    compare().catch((error: unknown) => {
      if (!disposal.signal.aborted) ctx.logger.warn('The gateway cannot list its tools: %s', messageOf(error))
    })
  }

  function checkSoon(): void {
    if (!disposal.signal.aborted) timer ??= setTimeout(check, DEBOUNCE_MS)
  }

  list.onGiven = (tools: Tool[]): void => {
    const text = JSON.stringify(tools)
    // A provisional list goes out of date when the last server fails to start, which changes no tool.
    if (!held.has(text)) checkSoon()
    held.add(text)
  }
  // The registry announces changes to the deployment, whichever scope they were made in.
  ctx.on('tools/change', checkSoon, { global: true })
  ctx.effect(() => () => {
    disposal.abort()
    clearTimeout(timer)
  })
  check()
}
