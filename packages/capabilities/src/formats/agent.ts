import { SANDBOX_MODES } from '@sluice/core/internal'
import { z } from 'zod'
import { check, Description, Name, Version } from './common.ts'

const Patterns = z.array(z.string().min(1).max(256)).max(1000).optional()
const refused = (what: string): z.ZodOptional<z.ZodNever> =>
  z.never({ error: `a preset from a catalog cannot ${what}` }).optional()

/** The part of a preset that can only narrow what its caller may do. */
const AgentPreset = z.object(
  {
    name: Name,
    description: Description,
    version: Version,
    prompt: z.string().default(''),
    executor: z.enum(['ptc', 'native']).optional(),
    tools: z.strictObject({ allow: Patterns, deny: Patterns, readOnly: z.boolean().optional() }).default({}),
    policy: z.strictObject({ ask: Patterns, deny: Patterns, allow: refused('allow tools') }).default({}),
    sandbox: z.strictObject({ mode: z.enum(SANDBOX_MODES) }).optional(),
    plugins: refused('load plugins'),
    model: refused('choose a model'),
    extends: refused('extend another, as it runs under the preset of its caller'),
  },
  { error: 'expected a preset with a name and a description' },
)
export type AgentPreset = z.output<typeof AgentPreset>

export const parseAgent = (document: unknown): AgentPreset => check(AgentPreset, document)
