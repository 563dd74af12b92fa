import { messageOf, ScopedEvents } from '@sluice/core/internal'
import { defineProgramTool } from '@sluice/executor-ptc/internal'
import type { Context } from 'cordis'
import { z } from 'zod'
import { ProgramFolder } from './folder.ts'
import { explain, readProgram } from './program.ts'
import { createSaveTool } from './save-tool.ts'

const Config = z.strictObject({
  /** It is made when the first program is saved. */
  folder: z.string().min(1),
})

function apply(ctx: Context, config: z.output<typeof Config>): void {
  const folder = new ProgramFolder(config.folder)
  const events = new ScopedEvents(ctx)
  const loaded = new Map<string, { version: string; remove?: () => void }>()
  let lastFailure: string | undefined

  function load(name: string, version: string | undefined): void {
    loaded.get(name)?.remove?.()
    if (version === undefined) return void loaded.delete(name)
    loaded.set(name, { version })
    try {
      const tool = defineProgramTool(ctx, { name: `programs.${name}`, ...readProgram(folder.read(name)) })
      // It can do nothing that its caller could not, so it needs no approval of its own.
      loaded.set(name, { version, remove: ctx.tools.register(tool, { trusted: true }) })
    } catch (error) {
      events.warn(`${folder.fileOf(name)} is left out: ${explain(error)}`)
    }
  }

  function loadChanges(beforeChange?: () => void): void {
    try {
      const versions = folder.versions()
      const names = new Set([...loaded.keys(), ...versions.keys()])
      const changed = [...names].filter((name) => loaded.get(name)?.version !== versions.get(name))
      if (changed.length) beforeChange?.()
      for (const name of changed) load(name, versions.get(name))
      lastFailure = undefined
    } catch (error) {
      const failure = `The programs in ${folder.path} cannot be read. Check that it is a folder: ${messageOf(error)}`
      if (failure !== lastFailure) events.warn(failure)
      lastFailure = failure
    }
  }

  loadChanges()
  ctx.tools.register(createSaveTool(folder, (name) => load(name, folder.versions().get(name))))
  ctx.on('reload/poll', loadChanges)
}

/** Makes each `NAME.ts` in a folder the tool `programs.NAME`, and adds `save_program`. */
export const SavedPrograms = { name: 'saved-programs', inject: ['tools'], Config, apply }
