import type { Elicitation, ElicitationReply } from '@sluice/approval'
import type { ContentBlock, JsonObject, JsonValue, ScopeKey, UserMessage } from '@sluice/core'
import type { Agent, Session, User, UserInput } from '@sluice/session'
import type { z } from 'zod'

/** A zod schema, or plain JSON Schema. */
export type Contract = z.ZodType | object

export type Parsed<P> = P extends z.ZodType ? z.output<P> : JsonObject
export type Unparsed<P> = P extends z.ZodType ? z.input<P> : JsonObject

export interface ToolProgress {
  progress: number
  total?: number
  message?: string
}

/** What a tool's body may know and do, besides returning its value. */
export interface ToolContext {
  readonly callId: string
  readonly signal: AbortSignal
  readonly agent: Agent | undefined
  readonly session: Session | undefined
  /** Whom the call is for. If nobody was named, its `id` is `local`. The gate always sets it. */
  readonly user?: User
  /** The same for every attempt at this call, so a service that takes such a key makes its write once. The gate always sets it. */
  readonly idempotencyKey?: string
  /** The `appContext` of `run` or `resume`. Under `asTool`, it is the `context` that the framework passed. */
  readonly appContext?: unknown
  /** @internal The reason that the tool's own `needsApproval` gave, if it gave one. A person has approved the call. */
  readonly approvedFor?: string | undefined
  /** Adds a block, such as an image, after the rendered value. */
  addContent(block: ContentBlock): void
  /** Gives the model a message of its own, after this call's result. */
  addContext(message: UserMessage): void
  /** Ends the agent's turn, if this call succeeds. */
  concludeTurn(): void
  reportProgress(update: ToolProgress): void
  /** @internal Asks the person while the call waits, with the run's deadline stopped. Gives nothing if nobody answers. The gate always sets it. */
  elicit?(question: Elicitation, withdrawn?: AbortSignal): Promise<ElicitationReply | undefined>
}

export interface ToolSource {
  name: string
  /** What tells it from another of the same name, such as its command and folder, or its URL. It is stored, so it must hold no secret. */
  identity: JsonObject
  /** What it says about the use of its tools. A model reads that with their declarations. */
  instructions?(): string | undefined
}

export type Awaitable<T> = T | Promise<T>

export interface ToolOutput<Args, Value, Schema = Contract> {
  /** Results are validated against it. */
  schema?: Schema
  /** What the model reads. By default a string as it is, and anything else as JSON. */
  render?(args: Args, value: Value): string | ContentBlock[]
  /** Data for a user interface. It is logged, and never shown to the model. */
  presentationMeta?(args: Args, value: Value): JsonValue
}

/** How a user interface shows a call. */
interface CallPresentation {
  title: string
  detail?: string
}

export interface ToolDefinition<P extends Contract = Contract, Value = unknown> {
  name: string
  description: string
  parameters: P
  /** Safe to overlap, to repeat and to run in a dry run. Allowed without asking, unless a rule says otherwise. */
  readOnly?: boolean
  /** @internal Its server says that it changes something, so `sluice review` never proposes it as a read. */
  declaresWrite?: boolean
  /** Running it twice with the same arguments has the effect of running it once. */
  idempotent?: boolean
  output?: ToolOutput<Parsed<P>, Value>
  /**
   * The server or service behind it. A run is resumed only against the same one, and a grant holds only for it. Its
   * arguments may hold large integers as strings, and a result that differs from `output.schema` is handed over.
   * @internal
   */
  source?: ToolSource | undefined
  /** Whether this call needs a person's approval, whatever the policy allows. A string says why. It may be asked twice. */
  needsApproval?(args: Parsed<P>, context: Pick<ToolContext, 'agent' | 'session' | 'user'>): Awaitable<boolean | string>
  /** Lets a call that is not read-only overlap with others. It sees the arguments before they are validated. */
  isConcurrencySafe?(args: Unparsed<P>): boolean
  presentCall?(args: Unparsed<P>): CallPresentation
  /** Returns the result, which must be fit for `JSON.stringify`. An error's `code`, `data` and `status` reach the program. */
  execute(args: Parsed<P>, context: ToolContext): Value | Promise<Value>
}

export interface Tool extends Omit<ToolDefinition, 'parameters'> {
  readonly parameters: Contract
}

interface ModelSelection {
  provider: string
  name: string
}

/** One request to a model, for which a set of tools is chosen. */
export interface ToolRequest {
  agent?: Agent
  /** Whom the tools are for. Defaults to the user of the agent's session. */
  user?: User | undefined
  /** Defaults to the agent. */
  scope?: ScopeKey
  modelSelection?: ModelSelection
  /** @internal A program or a query. An unavailable source whose name is in it is tried again first. */
  wanted?: string | undefined
  signal?: AbortSignal
}

export interface RegisterOptions {
  /** @internal Only this user has the tool. Another user can have their own of the same name. */
  user?: UserInput | undefined
  /** Offers the tool only to the requests for which this holds. */
  when?(request: ToolRequest): boolean | Promise<boolean>
  /** The embedding program vouches for this tool, so it runs without asking when no policy rule matches. */
  trusted?: boolean
}
