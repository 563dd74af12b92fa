import { scopeOf } from '@sluice/core'
import type { Context } from 'sluice'
import type { ToolList, ToolRow } from './views.ts'

/** Every tool of the deployment or of a preset, denied ones too, with the ruling that the gate would give. */
export async function listTools(ctx: Context, preset: string | undefined, signal: AbortSignal): Promise<ToolList> {
  const { catalog } = await ctx.tools.resolve({ scope: scopeOf(await ctx.presets.scope(preset)), signal })
  const { language } = ctx.ptcRuntime
  const listings = await ctx.discovery.find(catalog, undefined, { language })
  const signatures = new Map(listings.map(({ name, signature }) => [name, signature]))
  const tools = [...catalog.rulings].map(([{ schema }, ruling]): ToolRow => {
    const { name, description, readOnly } = schema
    return { name, description, readOnly, ruling, signature: signatures.get(name) }
  })
  return { language, tools }
}
