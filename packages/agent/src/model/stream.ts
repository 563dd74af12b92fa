import type { LanguageModelV4, LanguageModelV4CallOptions, LanguageModelV4FinishReason } from '@ai-sdk/provider'
import { SluiceError } from '@sluice/core'
import { untilAborted } from '@sluice/core/internal'
import type { ReplyBlock } from '@sluice/session'
import type { Usage } from '../turn.ts'

export interface Streamed {
  blocks: ReplyBlock[]
  finishReason: LanguageModelV4FinishReason['unified']
  usage: Usage
}

interface StreamOptions {
  signal: AbortSignal
  idleMs: number
  onText(text: string): void
}

type ProseBlock = Exclude<ReplyBlock, { type: 'tool-call' }>

/** Far past any model's output limit. */
const MAX_REPLY_CHARS = 4_000_000
/** Anthropic's and Mistral's reasons. The SDK reports them as it does the output limit. */
const CONTEXT_IS_FULL = ['model_context_window_exceeded', 'model_length']

/** One whole reply. Rejects if the stream fails, stalls or ends early, so that half a call never runs. */
export async function streamReply(
  client: LanguageModelV4,
  options: LanguageModelV4CallOptions,
  { signal, idleMs, onText }: StreamOptions,
): Promise<Streamed> {
  const own = new AbortController()
  const abortSignal = AbortSignal.any([signal, own.signal])
  const idle = setTimeout(() => own.abort(new Error(`it was silent for ${idleMs} ms (agent.idleMs)`)), idleMs)

  const read = async (): Promise<Streamed> => {
    const blocks: ReplyBlock[] = []
    const open = new Map<string, ProseBlock>()
    let chars = 0
    for await (const part of (await client.doStream({ ...options, abortSignal })).stream) {
      abortSignal.throwIfAborted()
      idle.refresh()
      if ('delta' in part && (chars += part.delta.length) > MAX_REPLY_CHARS) throw tooLong()

      switch (part.type) {
        case 'text-start':
        case 'text-delta':
        case 'text-end':
        case 'reasoning-start':
        case 'reasoning-delta':
        case 'reasoning-end': {
          const type = part.type.startsWith('text') ? 'text' : 'reasoning'
          const key = `${type} ${part.id}`
          if (part.type.endsWith('start') || !open.has(key))
            blocks.push(open.set(key, { type, text: '' }).get(key) as ProseBlock)
          const block = Object.assign(open.get(key) as ProseBlock, metadataOf(part))
          if ('delta' in part) block.text += part.delta
          if (part.type === 'text-delta' && part.delta) onText(part.delta)
          break
        }
        case 'tool-call': {
          const { toolCallId: id, toolName: name, input, providerExecuted } = part
          if (!providerExecuted) blocks.push({ type: 'tool-call', id, name, arguments: input, ...metadataOf(part) })
          break
        }
        case 'error':
          throw part.error
        case 'finish': {
          const { unified: finishReason, raw } = part.finishReason
          if (raw && CONTEXT_IS_FULL.includes(raw)) throw new Error('the reply ran into the end of the context window')
          // `other` with no reason of the provider's own means that none ever came.
          if (['error', 'interrupted'].includes(finishReason) || (finishReason === 'other' && !raw)) throw endedEarly()
          const { inputTokens: input, outputTokens: output } = part.usage
          const usage = {
            inputTokens: input.total ?? 0,
            cachedInputTokens: input.cacheRead ?? 0,
            outputTokens: output.total ?? 0,
          }
          return { blocks, finishReason, usage }
        }
      }
    }
    throw endedEarly()
  }

  try {
    return await untilAborted(read(), abortSignal)
  } finally {
    clearTimeout(idle)
    own.abort()
  }
}

/** As plain JSON, because the log holds nothing else. */
function metadataOf({ providerMetadata }: { providerMetadata?: object }): Pick<ReplyBlock, 'providerMetadata'> {
  return providerMetadata ? { providerMetadata: JSON.parse(JSON.stringify(providerMetadata)) } : {}
}

function endedEarly(): Error {
  return new Error('the stream ended early')
}

function tooLong(): SluiceError {
  return new SluiceError(`The reply passed ${MAX_REPLY_CHARS} characters. Set model.maxOutputTokens.`, 'REPLY_TOO_LONG')
}
