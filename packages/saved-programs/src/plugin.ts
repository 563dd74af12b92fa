import { join } from 'node:path'
import { uuidOf } from '@sluice/core/internal'
import type { User } from '@sluice/session'
import { accountOf, LOCAL } from '@sluice/session/internal'
import type { Context } from 'cordis'
import { z } from 'zod'
import { ProgramFolder } from './folder.ts'
import { LoadedPrograms } from './loaded.ts'
import { createSaveTool } from './save-tool.ts'

const Config = z.strictObject({
  /** It is made when the first program is saved. */
  folder: z.string().min(1),
})

function apply(ctx: Context, config: z.output<typeof Config>): void {
  const folder = new ProgramFolder(config.folder)
  // What a model saved is its user's. What a person wrote is everyone's.
  const common = new LoadedPrograms(ctx, folder, (name) => (folder.authorOf(name) === 'saved' ? LOCAL : undefined))
  const byAccount = new Map<string, LoadedPrograms>()

  function programsOf(user: User): LoadedPrograms {
    if (user === LOCAL) return common
    const account = accountOf(user)
    const own =
      byAccount.get(account) ??
      new LoadedPrograms(ctx, new ProgramFolder(join(folder.path, 'users', uuidOf(account))), () => user)
    byAccount.set(account, own)
    return own
  }

  /** For every request, because another replica may have saved one. */
  async function loadOwn(user: User): Promise<undefined> {
    if (user === LOCAL) return
    const own = programsOf(user)
    own.loadChanges()
    if (own.isEmpty) byAccount.delete(accountOf(user))
  }

  common.loadChanges()
  ctx.tools.register(createSaveTool(folder, programsOf))
  ctx.on('reload/poll', (beforeChange) => common.loadChanges(beforeChange))
  ctx.on('tools/personal', () => ({ name: 'programs', prepare: loadOwn }))
  ctx.on('programs/left-out', (user, found) => {
    found.push(...common.leftOut(false), ...(byAccount.get(accountOf(user))?.leftOut(true) ?? []))
  })
}

/** Makes each `NAME.ts` in a folder the tool `programs.NAME`, and adds `save_program`. */
export const SavedPrograms = { name: 'saved-programs', inject: ['tools'], Config, apply }
