import { expect, test } from 'vitest'
import { diagnose } from '../src/model/failure.ts'
import { setUp } from './harness.ts'

const GEMINI = 'The input token count (1200293) exceeds the maximum number of tokens allowed (1048576).'
const failureOf = (message, statusCode = 400, body = {}) =>
  diagnose({ message, statusCode, responseBody: JSON.stringify(body) }, { name: 'm' })

test.each([
  GEMINI,
  'prompt is too long: 209353 tokens > 199999 maximum',
  'input length and `max_tokens` exceed context limit',
  'Input is too long for requested model.',
  "This model's maximum context length is 4097 tokens. However, your messages resulted in 8205 tokens.",
  "This model's maximum prompt length is 131072 but the request contains 136973 tokens.",
  'Prompt contains 66385 tokens, too large for model with 32768 maximum context length',
  'Please reduce the length of the messages or completion.',
  'Input validation error: `inputs` tokens + `max_new_tokens` must be <= 2048.',
  'length of prompt_tokens (163280) must be less than max_seq_len (32768).',
  'The number of tokens to keep from the initial prompt is greater than the context length.',
  'Invalid request: Your request exceeded model token limit: 262144 (requested: 265424)',
  'Range of input length should be [1, 30720]',
  `${'A gateway passed this on. '.repeat(30)}${GEMINI}`,
])('a full context: %s', (message) => expect(failureOf(message).code).toBe('CONTEXT_OVERFLOW'))

test.each([
  [413, 'Request too large for model `m` on tokens per minute (TPM): Limit 6000, Requested 14368', false],
  [429, 'Request too large for gpt-4o on tokens per min (TPM). The input or output tokens must be reduced', true],
  [400, 'Too many tokens, please wait before trying again.', true],
])('a rate limit: %i %s', (status, message, isRetryable) => {
  expect(failureOf(message, status)).toMatchObject({ code: 'RATE_LIMITED', isRetryable })
})

test.each([
  'max_tokens is too large: 100000. This model supports at most 16384 completion tokens.',
  'max_tokens: 100000 > 64000, which is the maximum allowed number of output tokens',
  '`max_tokens` must be less than or equal to `8192`, the maximum value is less than the `context_window`',
  'too many tokens: max tokens must be less than or equal to 4096',
  'The maximum tokens you requested exceed the model limit of 4096.',
])('an output limit: %s', (message) => {
  expect(failureOf(message)).toMatchObject({ code: 'MODEL_FAILED', remedy: 'Lower model.maxOutputTokens.' })
})

test("an error's code counts, and the request that it echoes does not", () => {
  expect(failureOf('No.', 400, { error: { code: 'context_length_exceeded' } }).code).toBe('CONTEXT_OVERFLOW')
  expect(failureOf('No.', 422, { detail: [{ input: 'What is a context window?' }] }).code).toBe('MODEL_FAILED')
})

test.each([
  [
    'a body that the SDK does not know',
    'OpenAI-compatible',
    { status: 400, body: [{ error: { message: GEMINI } }] },
    GEMINI,
  ],
  ['a reply that runs out of context', 'Anthropic', { text: 'And', finish: 'full' }, 'context window'],
])('%s is an overflow', async (_, wire, reply, words) => {
  const { agent } = await setUp([reply], { wire })
  expect((await agent.send('Go')).error).toEqual({ code: 'CONTEXT_OVERFLOW', message: expect.stringContaining(words) })
})
