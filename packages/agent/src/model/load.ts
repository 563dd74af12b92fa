import type { LanguageModelV4, LanguageModelV4CallOptions } from '@ai-sdk/provider'
import { SluiceError } from '@sluice/core'
import { proxiedFetch } from '@sluice/upstream/internal'
import { z } from 'zod'
import { type ModelChoice, ModelConfig } from '../config.ts'

/** A model that is ready to be called. */
export interface Model {
  readonly provider: string
  readonly name: string
  readonly client: LanguageModelV4
  readonly contextTokens: number
  readonly seesImages: boolean
  readonly settings: Pick<LanguageModelV4CallOptions, 'maxOutputTokens' | 'temperature' | 'providerOptions'>
  readonly keyVariable?: string | undefined
}

const CONTEXT_TOKENS = 128_000

interface Provider {
  keyVariable?: string
  /** Where the provider looks for its options, and what they are unless the config says otherwise. */
  options: [namespace: string, defaults: object]
  connect(config: ModelConfig, apiKey: string | undefined): Promise<LanguageModelV4>
}

/** Each is imported on first use: loading one takes longer than starting the rest of Sluice. */
const PROVIDERS: Record<ModelConfig['provider'], Provider> = {
  anthropic: {
    keyVariable: 'ANTHROPIC_API_KEY',
    options: ['anthropic', { cacheControl: { type: 'ephemeral' } }],
    async connect({ name, baseURL }, apiKey) {
      const { createAnthropic } = await import('@ai-sdk/anthropic')
      return createAnthropic({ baseURL, apiKey, fetch: proxiedFetch })(name)
    },
  },
  openai: {
    keyVariable: 'OPENAI_API_KEY',
    // The session's log is the one record of the conversation.
    options: ['openai', { store: false }],
    async connect({ name, baseURL, api = baseURL ? 'chat' : 'responses' }, apiKey) {
      const { createOpenAI } = await import('@ai-sdk/openai')
      return createOpenAI({ baseURL, apiKey, fetch: proxiedFetch })[api](name)
    },
  },
  'openai-compatible': {
    options: ['compatible', {}],
    async connect({ name, baseURL }, apiKey) {
      const { createOpenAICompatible } = await import('@ai-sdk/openai-compatible')
      const settings = { name: 'compatible', baseURL: baseURL as string, apiKey, includeUsage: true }
      return createOpenAICompatible({ ...settings, fetch: proxiedFetch })(name)
    },
  },
}

export function checkModelChoice(choice: ModelChoice): ModelChoice {
  if (isClient(choice)) {
    const { specificationVersion: version, modelId } = choice
    if (version === 'v4') return choice
    const remedy = "Use a provider for AI SDK 7, or pass the model through that SDK's wrapLanguageModel."
    throw new SluiceError(`${modelId} follows ${version} of the AI SDK's model interface. ${remedy}`, 'BAD_CONFIG')
  }
  const { data, error } = ModelConfig.safeParse(choice)
  if (error) throw new SluiceError(`The model is not valid:\n${z.prettifyError(error)}`, 'BAD_CONFIG')
  return data
}

export async function loadModel(choice: ModelChoice): Promise<Model> {
  if (isClient(choice)) {
    const { provider, modelId: name } = choice
    return { provider, name, client: choice, contextTokens: CONTEXT_TOKENS, seesImages: true, settings: {} }
  }
  const { provider, name, contextTokens = CONTEXT_TOKENS, images = true, maxOutputTokens, temperature } = choice
  const { connect, options } = PROVIDERS[provider]
  const keyVariable = choice.apiKeyEnv ?? PROVIDERS[provider].keyVariable
  const client = await connect(choice, keyVariable && readKey(keyVariable, name))
  const providerOptions = { [options[0]]: { ...options[1], ...choice.options } }
  const settings = { maxOutputTokens, temperature, providerOptions }
  return { provider, name, client, contextTokens, seesImages: images, settings, keyVariable }
}

function readKey(variable: string, model: string): string {
  const key = process.env[variable]?.trim()
  if (key) return key
  const remedy = 'Set it, or name another variable in model.apiKeyEnv.'
  throw new SluiceError(`${model} needs an API key, and ${variable} is not set. ${remedy}`, 'BAD_CONFIG')
}

function isClient(choice: ModelChoice): choice is LanguageModelV4 {
  return typeof (choice as Partial<LanguageModelV4> | undefined)?.doStream === 'function'
}
