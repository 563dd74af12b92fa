import { setTimeout as sleep } from 'node:timers/promises'
import {
  CLIENT_CAPABILITIES_META_KEY,
  type Client,
  type ClientCapabilities,
  type ElicitResult,
  ProtocolError,
  type RequestOptions,
  type Tool,
} from '@modelcontextprotocol/client'
import type { Elicitation, ElicitationReply } from '@sluice/approval'
import type { JsonObject, JsonValue } from '@sluice/core'
import { isJsonObject, messageOf, onAbort } from '@sluice/core/internal'
import type { Patience } from '@sluice/upstream/internal'
import { z } from 'zod'
import { currentCall } from './link/link.ts'
import { readError } from './link/messages.ts'
import type { Call } from './server.ts'

const TASKS_EXTENSION = 'io.modelcontextprotocol/tasks'
const TASK_TTL_MS = 3_600_000
const POLL_MS = { least: 50, usual: 1000, most: 5000 }
const MAX_ROUNDS = 20
/** The SDK's timer cannot be stopped while a person thinks, so it is set to never fire. */
const NEVER_MS = 2 ** 31 - 1

export const AnyResult = z.custom<JsonObject>(isJsonObject)

const Question = z.union([
  z.object({ mode: z.literal('url'), message: z.string(), url: z.url({ protocol: /^https?$/ }) }),
  z.object({ mode: z.literal('form').default('form'), message: z.string(), requestedSchema: AnyResult }),
])

/** One call from its first request to its result, with the questions and the task that may lie between. */
export class Exchange implements Patience {
  readonly call: Call
  /** The server has begun the work, so a later refusal no longer proves that nothing ran. */
  isAccepted = false
  /** The server turned it away for now, and it has not been sent again. */
  isHeldBack = false
  timedOut = false
  taskId: string | undefined
  readonly maxWaitMs: number
  readonly #client: Client
  readonly #capabilities: ClientCapabilities
  readonly #end = new AbortController()
  readonly signal: AbortSignal = this.#end.signal
  #silence: NodeJS.Timeout | undefined
  #openQuestions = 0

  constructor(client: Client, capabilities: ClientCapabilities, call: Call, timeoutMs: number) {
    this.#client = client
    this.#capabilities = capabilities
    this.call = call
    this.maxWaitMs = timeoutMs
  }

  async run(): Promise<JsonObject> {
    const unlink = onAbort(this.call.signal, () => this.#end.abort(this.call.signal.reason))
    this.#silence = setTimeout(() => {
      if (this.#openQuestions > 0) return
      this.timedOut = true
      this.#end.abort(new Error('It timed out.'))
    }, this.maxWaitMs)
    try {
      return await currentCall.run(this, () => this.#converse())
    } finally {
      unlink()
      clearTimeout(this.#silence)
      this.#silence = undefined
    }
  }

  onWait(isWaiting: boolean): void {
    this.isHeldBack = isWaiting
    this.#silence?.refresh()
  }

  /** Puts a server's question to the person whose calls these are. Their call timeouts stop meanwhile. */
  static async askDuring(exchanges: Exchange[], params: unknown, withdrawn?: AbortSignal): Promise<ElicitResult> {
    const question: Elicitation | undefined = Question.safeParse(params).data
    const asker = exchanges.findLast(({ call }) => call.ask)
    if (!question || !asker) return { action: 'cancel' }
    for (const exchange of exchanges) {
      exchange.isAccepted = true
      exchange.#openQuestions++
    }
    try {
      return withDefaults((await asker.call.ask?.(question, withdrawn)) as ElicitationReply, question) as ElicitResult
    } finally {
      for (const exchange of exchanges) {
        exchange.#openQuestions--
        exchange.#silence?.refresh()
      }
    }
  }

  /** In 2026-07-28 a server asks by ending the request, and goes on when it gets the request again with the replies. */
  async #converse(): Promise<JsonObject> {
    let result = await this.#send({})
    for (let round = 1; result.resultType === 'input_required'; round++) {
      this.isAccepted = true
      if (round > MAX_ROUNDS) throw new Error(`it asked for input more than ${MAX_ROUNDS} times`)
      const inputResponses = await this.#answer(result.inputRequests)
      if (!Object.keys(inputResponses).length) await sleep(POLL_MS.usual, undefined, { signal: this.signal })
      const { requestState } = result
      result = await this.#send({ inputResponses, ...(requestState !== undefined && { requestState }) })
    }
    const task = result.resultType === 'task' ? result : this.call.tool?.needsTask && result.task
    return isJsonObject(task) ? this.#follow(task) : result
  }

  async #send(replies: JsonObject): Promise<JsonObject> {
    const { method, tool, onProgress } = this.call
    if (!tool) return this.#request(method, { ...this.call.params, ...replies })
    const params = { name: tool.name, ...this.call.params, ...replies, ...this.#offerTasks(tool.needsTask) }
    const options: RequestOptions = {
      ...this.#options(),
      onprogress: ({ progress, total, message }) => {
        this.#silence?.refresh()
        onProgress?.({ progress, total, message })
      },
    }
    // `callTool` is slower, and adds only the headers of 2026-07-28.
    if (!this.#isModern)
      return unchecked(await this.#client.request({ method: 'tools/call', params }, AnyResult, options))
    // Given a definition, the SDK never resends. Without an output schema, it leaves validation to the gate.
    const toolDefinition = { name: tool.name, inputSchema: tool.inputSchema as Tool['inputSchema'] }
    const result = await this.#client.callTool(params, { ...options, toolDefinition })
    return unchecked(result as JsonObject)
  }

  async #request(method: string, params: JsonObject): Promise<JsonObject> {
    const result = await this.#client.request({ method, params }, AnyResult, this.#options())
    this.#silence?.refresh()
    return unchecked(result)
  }

  #options(): RequestOptions {
    return { signal: this.signal, timeout: NEVER_MS, allowInputRequired: true }
  }

  get #isModern(): boolean {
    return this.#client.getProtocolEra() === 'modern'
  }

  /** A 2025 client asks for a task. From 2026-07-28 on it says that it takes one, and the server decides. */
  #offerTasks(isNeeded: boolean): JsonObject {
    return this.#isModern
      ? { _meta: this.#takesTasks(this.call.params._meta) }
      : isNeeded
        ? { task: { ttl: TASK_TTL_MS } }
        : {}
  }

  #takesTasks(meta?: JsonValue): JsonObject {
    const capabilities = { ...(this.#capabilities as JsonObject), extensions: { [TASKS_EXTENSION]: {} } }
    return { ...(meta as JsonObject | undefined), [CLIENT_CAPABILITIES_META_KEY]: capabilities }
  }

  async #follow(created: JsonObject): Promise<JsonObject> {
    const taskId = (this.taskId = String(created.taskId))
    const about = { taskId, ...(this.#isModern && { _meta: this.#takesTasks() }) }
    const answered = new Set<string>()
    this.isAccepted = true
    try {
      for (let polls = 1; ; polls++) {
        // That the server has lost the task says nothing of what the task did.
        const task = await this.#request('tasks/get', about).catch((error: unknown) => {
          throw error instanceof ProtocolError ? new Error(`its task was lost: ${messageOf(error)}`) : error
        })
        const { status, statusMessage } = task
        const message = typeof statusMessage === 'string' ? statusMessage : undefined
        if (status === 'cancelled') throw new Error(`it cancelled its task${message ? `: ${message}` : ''}`)
        // In 2025 this request waits for the end, and the server's questions come meanwhile.
        if (status !== 'working' && !this.#isModern) return await this.#request('tasks/result', about)
        if (status === 'completed') return isJsonObject(task.result) ? task.result : {}
        if (status === 'failed') {
          const error = readError(task.error ?? message ?? 'The task failed.')
          throw new ProtocolError(error.code, error.message, error.data)
        }
        const inputResponses = await this.#answer(task.inputRequests, answered)
        if (Object.keys(inputResponses).length) await this.#request('tasks/update', { ...about, inputResponses })
        this.call.onProgress?.({ progress: polls, message })
        await sleep(this.#pauseAfter(task), undefined, { signal: this.signal })
      }
    } catch (error) {
      const cancel = (): Promise<unknown> => this.#client.request({ method: 'tasks/cancel', params: about }, AnyResult)
      if (this.signal.aborted) currentCall.exit(cancel).catch(() => {})
      throw error
    }
  }

  #pauseAfter({ pollIntervalMs, pollInterval }: JsonObject): number {
    const asked = Number(pollIntervalMs ?? pollInterval) || POLL_MS.usual
    return Math.max(POLL_MS.least, Math.min(asked, POLL_MS.most, this.maxWaitMs / 2))
  }

  async #answer(requests: JsonValue | undefined, answered = new Set<string>()): Promise<JsonObject> {
    const replies: [string, JsonValue][] = []
    for (const [key, request] of Object.entries(isJsonObject(requests) ? requests : {})) {
      const { method, params } = isJsonObject(request) ? request : ({} as JsonObject)
      if (method !== 'elicitation/create') throw new Error(`it asked for ${method}, which Sluice does not offer`)
      if (!answered.has(key)) replies.push([key, (await Exchange.askDuring([this], params)) as JsonObject])
      answered.add(key)
    }
    return Object.fromEntries(replies)
  }
}

/** A field that the person left out has its default, as if the form had been filled in beforehand. */
function withDefaults({ action, content }: ElicitationReply, question: Elicitation): ElicitationReply {
  if (action !== 'accept' || question.mode !== 'form') return { action }
  const { properties } = question.requestedSchema
  const defaults = Object.entries(isJsonObject(properties) ? properties : {}).flatMap(([name, field]) =>
    isJsonObject(field) && (field.default ?? null) !== null ? [[name, field.default]] : [],
  )
  return { action, content: { ...Object.fromEntries(defaults), ...content } }
}

/** Takes back what `readMessage` set aside. */
export function unchecked(result: JsonObject): JsonObject {
  return isJsonObject(result.unchecked) ? result.unchecked : result
}
