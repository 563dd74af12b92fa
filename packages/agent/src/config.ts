import type { LanguageModelV4 } from '@ai-sdk/provider'
import { z } from 'zod'

/** A model behind one of the AI SDK's providers. Its key comes from the environment, never from the config. */
export const ModelConfig = z
  .strictObject({
    provider: z.enum(['anthropic', 'openai', 'openai-compatible']),
    name: z.string().min(1),
    baseURL: z.url({ protocol: /^https?$/ }).optional(),
    /** The variable that holds the key. By default ANTHROPIC_API_KEY, OPENAI_API_KEY, or none. */
    apiKeyEnv: z
      .string()
      .regex(/^[A-Z_][A-Z0-9_]*$/, 'must be the name of an environment variable, such as MY_API_KEY, and not the key')
      .optional(),
    /** Which of OpenAI's APIs to use. By default `responses`, but `chat` with a `baseURL`, as most proxies need. */
    api: z.enum(['responses', 'chat']).optional(),
    /** The size of the model's context. By default 128,000. */
    contextTokens: z.int().min(512).optional(),
    maxOutputTokens: z.int().positive().optional(),
    temperature: z.number().min(0).optional(),
    /** With `false`, a note stands in for each image. */
    images: z.boolean().optional(),
    /** The AI SDK's options for this provider, such as Anthropic's `thinking`. */
    options: z.record(z.string(), z.json()).optional(),
  })
  .refine(({ provider, baseURL }) => provider !== 'openai-compatible' || baseURL !== undefined, {
    path: ['baseURL'],
    error: 'is required for openai-compatible, such as http://127.0.0.1:8080/v1',
  })
export type ModelConfig = z.infer<typeof ModelConfig>

/** A config, or a model that one of the AI SDK's providers made. */
export type ModelChoice = ModelConfig | LanguageModelV4

export const AgentConfig = z
  .strictObject({
    /** How many model requests of one turn may use tools. */
    maxSteps: z.int().positive().default(40),
    /** How often in a row a call may be made, or the plan alone updated, before the breaker trips. */
    maxRepeats: z.int().min(1).default(2),
    /** How often a request is sent again after a rate limit, a server's error or a cut stream. */
    maxRetries: z.int().min(0).default(3),
    /** In an unattended turn, a call that needs approval waits for a person instead of being refused. */
    pauseForApproval: z.boolean().default(false),
    /** How long the model may be silent before its stream counts as cut. */
    idleMs: z
      .int()
      .positive()
      .max(2 ** 31 - 1)
      .default(300_000),
  })
  .prefault({})
export type AgentConfig = z.output<typeof AgentConfig>
