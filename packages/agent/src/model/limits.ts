// No code is common to providers, so which limit a request met is read from their words.

export type Limit = 'rate' | 'output' | 'context'

/** In order: the words for the first two often mention tokens or the context as well. */
const WORDS: [Limit, RegExp[]][] = [
  [
    'rate',
    [
      /rate[_ ]limit|tokens per (min|hour|day)|throttl/i, // OpenAI, Anthropic, Groq, Cerebras
      /too many tokens, please wait/i, // Bedrock
    ],
  ],
  [
    'output',
    [
      /^(?!.*\b(input|prompt)).*max[_ ](completion_|output_)?tokens\W{0,2} (must|should) be/im, // Groq, Cohere
      /supports at most \d+ completion tokens/i, // OpenAI
      /maximum allowed number of output tokens/i, // Anthropic
      /maximum tokens you requested exceed/i, // Bedrock
    ],
  ],
  [
    'context',
    [
      /context[_ ](length|window|size|limit)/i, // OpenAI, Azure, Mistral, DeepSeek, OpenRouter, llama.cpp, LM Studio
      /(prompt|input)( is)? too long/i, // Anthropic, Bedrock, Ollama
      /exceeds the maximum number of tokens allowed|input token count.{0,40}(exceeds|but model only supports)/i, // Gemini
      /maximum (model |prompt |(allowed )?input )?length|max_seq_len/i, // vLLM, xAI
      /input tokens exceed the configured limit/i, // OpenAI
      /reduce the length of the messages/i, // Groq, Cerebras
      /too many (input )?tokens/i, // Cohere, Bedrock
      /inputs\W? (tokens \+|must have less than)/i, // Hugging Face, Together
      /prompt token count of \d+ exceeds|max_prompt_tokens_exceeded/i, // GitHub Copilot
      /exceeded model token limit/i, // Moonshot
      /range of input length should be/i, // Alibaba
    ],
  ],
]

export function limitIn(words: string): Limit | undefined {
  return WORDS.find(([, patterns]) => patterns.some((pattern) => pattern.test(words)))?.[0]
}
