import type { JsonObject } from '@sluice/core'
import type { User } from '@sluice/session'
import { accountOf } from '@sluice/session/internal'
import type { Context } from 'cordis'
import type { Catalog, ListedPrompt } from './catalog.ts'
import type { Mounted } from './tool.ts'

declare module 'cordis' {
  interface Events {
    /** Answered by each server that is mounted. */
    'mcp/prompts'(user?: User): ServedPrompt[]
    'mcp/prompts-change'(): void
  }
}

/** A server's prompt, for a gateway to pass on. */
export interface ServedPrompt {
  /** Its name is `SERVER.NAME`. */
  listed: ListedPrompt
  get(params: JsonObject, caller: Context, signal: AbortSignal): Promise<JsonObject>
  /** Suggests values for an argument. Absent if the server does not. */
  complete?(params: JsonObject, caller: Context, signal: AbortSignal): Promise<JsonObject>
}

export function promptsOf(mounted: Mounted, { prompts, listing }: Catalog, user?: User): ServedPrompt[] {
  return [...prompts.values()].map(({ name, ...rest }) => {
    const forward =
      (method: string, which: JsonObject): ServedPrompt['get'] =>
      (params, caller, signal) =>
        mounted.use({ caller, user, signal }, (copy) =>
          copy.call({
            method,
            params: { ...params, ...which },
            isRead: true,
            signal,
            owner: caller,
            account: accountOf(user),
          }),
        )
    return {
      listed: { name: `${mounted.name}.${name}`, ...rest },
      get: forward('prompts/get', { name }),
      ...(listing?.hasCompletions && {
        complete: forward('completion/complete', { ref: { type: 'ref/prompt', name } }),
      }),
    }
  })
}
