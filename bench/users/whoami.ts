import type { Sluice } from '../../packages/sluice/dist/index.js'

// A plugin for each replica: a tool that says whom it is called for.

export const inject = ['tools']

export function apply(ctx: Sluice['ctx']): void {
  ctx.tools.register({
    name: 'whoami',
    description: "Gives the caller's id.",
    parameters: { type: 'object' },
    readOnly: true,
    execute: async (_, { user }) => user?.id ?? null,
  })
}
