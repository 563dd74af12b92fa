import { unproxied } from '@sluice/core/internal'
import type { Context } from 'cordis'
import type { z } from 'zod'
import { type Settings, WorkspaceToolsConfig } from './config.ts'
import { Toolkit } from './toolkit.ts'
import { edit } from './tools/edit.ts'
import { glob } from './tools/glob.ts'
import { grep } from './tools/grep.ts'
import { read } from './tools/read.ts'
import { shell } from './tools/shell.ts'
import { write } from './tools/write.ts'

const TOOLS = { read, write, edit, glob, grep, shell }

function apply(ctx: Context, config: z.input<typeof WorkspaceToolsConfig>): void {
  // cordis has parsed it by now. The input type is what callers of `ctx.plugin` see.
  const settings = config as Settings
  const toolkit = new Toolkit(unproxied(ctx.sandboxPolicy), settings)
  ctx.effect(() => () => toolkit.dispose())
  const source = { name: 'workspace', identity: { folder: toolkit.sandbox.resolve().workspaceRoot } }
  for (const name of new Set(settings.tools)) ctx.tools.register({ ...TOOLS[name](toolkit), source })
}

/** Registers `workspace.read`, `.write`, `.edit`, `.glob`, `.grep` and `.shell`. */
export const WorkspaceTools = {
  name: 'workspace-tools',
  inject: ['tools', 'sandboxPolicy'],
  Config: WorkspaceToolsConfig,
  apply,
}
