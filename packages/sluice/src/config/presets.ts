import { nearestName, SANDBOX_MODES } from '@sluice/core/internal'
import { PolicyConfig, RUN_CODE } from '@sluice/tools'
import { z } from 'zod'
import { Model, PluginList, RuntimeName } from './shared.ts'

const MAX_ANCESTORS = 16
const NAME = /^[\p{L}\p{N}][\p{L}\p{N}_.-]{0,63}$/u

const ToolNames = z
  .array(z.string().min(1))
  .refine((names) => !names.includes(RUN_CODE), `${RUN_CODE} cannot be named. Name the tools that programs call`)

const Preset = z.strictObject({
  extends: z.string().optional(),
  executor: z.enum(['ptc', 'native']).optional(),
  runtime: RuntimeName.optional(),
  tools: z
    .strictObject({ allow: ToolNames.optional(), deny: ToolNames.optional(), readOnly: z.literal(true).optional() })
    .optional(),
  policy: PolicyConfig.unwrap().optional(),
  sandbox: z.strictObject({ mode: z.enum(SANDBOX_MODES) }).optional(),
  prompt: z.string().optional(),
  model: Model,
  plugins: PluginList,
})
type Preset = z.output<typeof Preset>

/** One definition that a preset is made of. */
export type Layer = Preset & { name: string }

type Definitions = Record<string, Preset>

const SHIPPED: Definitions = {
  code: { executor: 'ptc', plugins: [] },
  native: { executor: 'native', plugins: [] },
  'read-only': { tools: { readOnly: true }, sandbox: { mode: 'read-only' }, plugins: [] },
}

export const PresetsConfig = z
  .record(z.string(), Preset)
  .superRefine((presets, context) => {
    for (const name of Object.keys(presets)) {
      const refuse = (message: string, ...key: string[]): void =>
        context.addIssue({ code: 'custom', message, path: [name, ...key] })
      if (!NAME.test(name)) refuse('expected a name of up to 64 letters, digits, dots, dashes and underscores')
      const problem = faultOf(ancestry(name, presets), presets)
      if (problem) refuse(problem, 'extends')
    }
  })
  .default({})

export function presetNames(presets: Definitions): string[] {
  return Object.keys({ ...SHIPPED, ...presets })
}

/** Farthest ancestor first. A definition under a shipped name adds to the shipped preset, and never replaces it. */
export function layersOf(preset: string, presets: Definitions): Layer[] {
  return ancestry(preset, presets)
    .toReversed()
    .flatMap((name) =>
      [SHIPPED, presets].flatMap((table) => (Object.hasOwn(table, name) ? { ...(table[name] as Preset), name } : [])),
    )
}

export function unknownPreset(name: string, known: string[]): string {
  const nearest = nearestName(name, known)
  const hint = nearest ? `Did you mean "${nearest}"?` : `Expected one of: ${known.slice(0, 20).join(', ')}.`
  return `there is no preset "${name.slice(0, 100)}". ${hint}`
}

/** The preset and what it extends, up to the first name that is unknown, repeated or one too many. */
function ancestry(preset: string, presets: Definitions): string[] {
  const names: string[] = []
  for (let name: string | undefined = preset; name !== undefined; name = presets[name]?.extends) {
    const isRepeated = names.includes(name)
    if (names.push(name) > MAX_ANCESTORS + 1 || isRepeated) break
  }
  return names
}

function faultOf(names: string[], presets: Definitions): string | undefined {
  const last = names.at(-1) as string
  if (names.indexOf(last) < names.length - 1)
    return `presets cannot extend each other in a circle: ${names.join(' > ')}`
  if (names.length > MAX_ANCESTORS + 1) return `a preset can have at most ${MAX_ANCESTORS} ancestors`
  const isUnknown = !Object.hasOwn(presets, last) && !Object.hasOwn(SHIPPED, last)
  // Only the preset that names it is at fault, and not each of its heirs.
  return isUnknown && names.length === 2 ? unknownPreset(last, presetNames(presets)) : undefined
}
