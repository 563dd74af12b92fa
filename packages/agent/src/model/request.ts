import { randomUUID } from 'node:crypto'
import { setTimeout as sleep } from 'node:timers/promises'
import { SluiceError, type ToolCall } from '@sluice/core'
import { stringifyJson } from '@sluice/core/internal'
import type { ReplyBlock, Session } from '@sluice/session'
import type { ActiveTurn } from '../active-turn.ts'
import { diagnose, type Failure } from './failure.ts'
import { authorOf, type Step, toCallOptions } from './prompt.ts'
import { type Streamed, streamReply } from './stream.ts'
import { isWireSafe, ToolNames } from './tool-names.ts'

export interface ModelReply {
  text: string
  calls: ToolCall[]
  finishReason: Streamed['finishReason']
}

const FIRST_WAIT_MS = 500
const MAX_WAIT_MS = 60_000
/** The share of the context that is kept free for the reply, unless `maxOutputTokens` asks for more. */
const REPLY_SHARE = 0.2

/** Gets the model's next reply and logs it. It makes room in the context first, and retries transient failures. */
export async function requestReply(turn: ActiveTurn, step: Step): Promise<ModelReply> {
  const { window, config, signal } = turn
  const { contextTokens, settings } = step.model
  const names = new ToolNames([...step.tools.map(({ name }) => name), ...step.toolSet.catalog.entries.keys()])
  const declared = step.tools.map(({ name, description, parameters }) => ({ name, description, parameters }))
  const fixedBytes = Buffer.byteLength(step.system + stringifyJson(declared))
  const replyShare = Math.min(0.5, Math.max(REPLY_SHARE, (settings.maxOutputTokens ?? 0) / contextTokens))
  const makeRoom = (maxBytes: number): boolean => {
    const notice = window.fit(maxBytes)
    if (notice) turn.notice('context', notice)
    return notice !== undefined
  }

  makeRoom(window.bytesFor(contextTokens * (1 - replyShare)) - fixedBytes)
  for (let retries = 0; ; ) {
    const result = await attempt(turn, step, names)
    if ('blocks' in result) {
      window.calibrate(fixedBytes + window.bytes(), result.usage.inputTokens)
      return accept(turn, step, result, names)
    }
    // This ends, because each trim leaves less to trim.
    if (result.code === 'CONTEXT_OVERFLOW' && makeRoom(window.bytes() / 2)) continue

    const { code, message, remedy, isRetryable, waitMs = Math.min(MAX_WAIT_MS, FIRST_WAIT_MS * 2 ** retries) } = result
    const wait = `${Math.ceil(waitMs / 100) / 10} s`
    if (!isRetryable || ++retries > config.maxRetries) throw new SluiceError(`${message} ${remedy}`.trim(), code)
    if (waitMs > MAX_WAIT_MS) throw new SluiceError(`${message} The provider says to try again in ${wait}.`, code)
    turn.notice('retry', `${message} Retry ${retries} of ${config.maxRetries} in ${wait}.`)
    await sleep(waitMs, undefined, { signal })
  }
}

async function attempt(turn: ActiveTurn, step: Step, names: ToolNames): Promise<Streamed | Failure> {
  const { model } = step
  const { signal } = turn
  const options = toCallOptions(step, turn.window.messages(), names)
  const request = { id: randomUUID(), provider: model.provider, model: model.name }
  const startedAt = performance.now()
  const elapsed = (): number => Math.round(performance.now() - startedAt)
  const onText = (text: string): void => turn.notify('agent/text', text)

  turn.notify('agent/request-start', request)
  try {
    const streamed = await streamReply(model.client, options, { signal, idleMs: turn.config.idleMs, onText })
    const { usage, finishReason } = streamed
    turn.notify('agent/request-end', request, { usage, finishReason, durationMs: elapsed() })
    return streamed
  } catch (error) {
    const failure = diagnose(error, model)
    const message = signal.aborted ? 'It was cancelled.' : failure.message
    turn.notify('agent/request-end', request, { error: message, durationMs: elapsed() })
    signal.throwIfAborted()
    return failure
  }
}

function accept(turn: ActiveTurn, step: Step, { blocks, usage, finishReason }: Streamed, names: ToolNames): ModelReply {
  const claimId = callIds(turn.session)
  const content = blocks.map((block): ReplyBlock => {
    return block.type === 'tool-call' ? { ...block, id: claimId(block.id), name: names.fromWire(block.name) } : block
  })
  turn.session.append('assistant/message', { role: 'assistant', content, model: authorOf(step.model) })
  turn.steps++
  turn.usage.inputTokens += usage.inputTokens
  turn.usage.cachedInputTokens += usage.cachedInputTokens
  turn.usage.outputTokens += usage.outputTokens

  const text = content.map((block) => (block.type === 'text' ? block.text : '')).join('')
  return { text, calls: content.filter((block) => block.type === 'tool-call'), finishReason }
}

/** Some servers number the calls of each reply from zero, but the log and other providers need each id once. */
function callIds(session: Session): (proposed: string) => string {
  const taken = new Set(session.deriveMessages().map((message) => (message.role === 'tool' ? message.callId : '')))
  return (proposed) => {
    const id = isWireSafe(proposed) && !taken.has(proposed) ? proposed : `call_${randomUUID().replaceAll('-', '')}`
    taken.add(id)
    return id
  }
}
