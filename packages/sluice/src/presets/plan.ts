import { NativeToolExecutor, type PolicyRules } from '@sluice/tools'
import { modelPart } from '../compose/model.ts'
import { type Part, registration } from '../compose/parts.ts'
import { pluginParts } from '../compose/plugins.ts'
import { runtimePart } from '../compose/runtime.ts'
import { controlTools } from '../compose/services.ts'
import { type Layer, layersOf, presetNames } from '../config/presets.ts'
import type { Source } from '../config/source.ts'
import { capFileMode, isWider } from './file-mode.ts'
import { onlyReadOnlyTools } from './read-only.ts'

const readOnly = registration<void>(['tools'], onlyReadOnlyTools)
const fileMode = registration(['sandboxPolicy'], capFileMode)
const policy = registration<PolicyRules>(['tools'], (ctx, rules) => ctx.tools.addPolicy(rules))
const restriction = registration<NonNullable<Layer['tools']>>(['tools'], (ctx, names) => ctx.tools.restrict(names))
const prompt = registration<string>(['systemPrompt'], ({ systemPrompt }, text) =>
  systemPrompt.section({ name: 'preset', order: systemPrompt.getSectionOrder('instructions'), text, literal: true }),
)
const refusal = registration<string>([], (ctx, reason) => ctx.on('tools/pre-execute', () => ({ kind: 'deny', reason })))

/** What is left of a preset that was taken out of the config while it was in use. */
export const REMOVED_PRESET = [
  restriction({ allow: [] }),
  refusal('This preset was removed from the config, so nothing runs under it. The user can restore it.'),
]

export async function planPresets(source: Source): Promise<Map<string, Part[]>> {
  const { presets } = source.config
  const plans = new Map<string, Part[]>()
  for (const name of presetNames(presets)) plans.set(name, await presetParts(source, layersOf(name, presets)))
  warnOfLoosening(source)
  return plans
}

/** Of a choice the nearest layer's holds. Limits, prompts and plugins add up, so an heir is never the looser one. */
async function presetParts(source: Source, layers: Layer[]): Promise<Part[]> {
  const nearest = (key: keyof Layer): Layer | undefined => layers.findLast((layer) => layer[key] !== undefined)
  const { runtime = source.config.runtime } = nearest('runtime') ?? {}
  const { name = '', model } = nearest('model') ?? {}
  const text = layers.flatMap((layer) => layer.prompt ?? []).join('\n\n')

  const parts: Part[] = nearest('executor')?.executor === 'native' ? [{ plugin: NativeToolExecutor }] : []
  const control = await controlTools(source.config)
  for (const { tools, policy: rules, sandbox } of layers) {
    if (tools) parts.push(restriction(tools.allow ? { ...tools, allow: [...tools.allow, ...control] } : tools))
    if (rules) parts.push(policy(rules))
    if (sandbox) parts.push(fileMode(sandbox.mode))
  }
  if (layers.some(({ tools }) => tools?.readOnly)) parts.push(readOnly())
  if (text) parts.push(prompt(text))
  if (model !== undefined) parts.push(await modelPart(source, model, ['presets', name, 'model']))
  if (runtime !== source.config.runtime) parts.push(await runtimePart(source, runtime))
  for (const layer of layers) parts.push(...(await pluginParts(source, layer.plugins, `presets.${layer.name}.plugins`)))
  return parts
}

function warnOfLoosening({ config, origin, warn }: Source): void {
  for (const [name, { policy: rules, sandbox }] of Object.entries(config.presets)) {
    const say = (key: string, remedy: string): void =>
      warn(`${origin}: presets.${name}.${key} grants nothing: a preset cannot be looser than its deployment. ${remedy}`)
    if (rules?.allow.length) say('policy.allow', 'Move the rule to the top-level policy.')
    if (sandbox && isWider(sandbox.mode, config.sandbox.mode)) say('sandbox.mode', 'Set the top-level sandbox.mode.')
  }
}
