// What the server sends to the page. Both import this file, so it imports nothing. Times are milliseconds since 1970.
// Arguments and values come as JSON text, which nests to any depth and is shown as it is.

/** A run, or a conversation with an agent. */
export interface SessionRow {
  id: string
  isChat: boolean
  title: string
  status: string
  preset?: string | undefined
  createdAt: number
}

export interface SessionList {
  rows: SessionRow[]
  hasMore: boolean
  /** How many of the newest sessions were searched, if that was not all of them. */
  searched?: number
}

export interface Span {
  kind: 'work' | 'wait'
  from: number
  /** Missing while it goes on. */
  to?: number
}

export interface CallRow {
  /** Its place in its program, from 1. */
  number: number
  name: string
  status: 'ok' | 'failed' | 'denied' | 'planned' | 'in-doubt' | 'running' | 'waiting' | 'stopped'
  /** The start of its arguments. */
  preview: string
  spans: Span[]
}

export interface CallDetails {
  number: number
  arguments: string
  result?: string | undefined
  bytes: number
}

export interface ProgramEnd {
  time: number
  logs: string[]
  value?: string | undefined
  error?: { kind: string; name?: string; message: string; line?: number } | undefined
  modelText: string
  modelBytes: number
}

export interface Program {
  description: string
  code: string
  status: string
  startedAt: number
  calls: CallRow[]
  /** The size of all that its calls returned. */
  toolBytes: number
  end?: ProgramEnd | undefined
}

export type TranscriptEntry =
  | { kind: 'message'; author: string; text: string }
  | { kind: 'program'; index: number }
  | { kind: 'call'; name: string; arguments: string; status: CallRow['status']; result?: string }

type Decision = 'approve' | 'deny' | 'retry' | 'skip' | 'fail'

export interface Write {
  name: string
  arguments: string
}

export interface Request {
  id: string
  kind: 'approval' | 'plan' | 'in-doubt'
  reason: string
  writes: Write[]
  decision?: Decision | undefined
}

/** The body of an answer. It covers exactly the requests that it names. */
export interface Answer {
  requestId: string | string[]
  decision: Decision
  for?: 'run' | 'always' | 'read-only' | undefined
  reason?: string | undefined
  stop?: boolean | undefined
}

export interface Choice {
  name: string
  label: string
  answer: Omit<Answer, 'requestId'>
}

/** Calls of one tool that ask for one reason. Their arguments are text for a person, with real line breaks. */
export interface Group {
  name: string
  reason: string
  /** The arguments that all have alike, which each call then leaves out. */
  shared: string
  calls: { number: number; id: string; arguments: string; decision?: Decision | undefined }[]
}

/** The calls that wait together, a plan, or one write in doubt. */
export interface Question {
  kind: Request['kind']
  groups: Group[]
  /** The requests that have no answer yet. Each choice is for all of them. */
  requestIds: string[]
  choices: Choice[]
}

export type AnswerRow = Omit<Answer, 'requestId'> & {
  tools: string[]
  by?: string | undefined
  via?: string | undefined
  /** ISO 8601. */
  at: string
}

export interface GrantRow {
  id: string
  tool: string
  kind: 'allow' | 'read-only'
  by: string
  /** ISO 8601. */
  createdAt: string
}

/** What a person can do for a run that has stopped short of its end. */
export interface Waiting {
  run: SessionRow
  questions: Question[]
  /** The same one by one, with their arguments as JSON. */
  requests: Request[]
  /** The conversation whose agent made the run, and alone can take it further. */
  conversation?: string | undefined
  /** Writes in doubt that the run will ask about once it is resumed. */
  doubts: Write[]
  /** Where it began, if that is not where the inspector runs. */
  otherFolder?: string | undefined
  /** Why the last try to resume it got nowhere. */
  problem?: string | undefined
}

export interface SessionView {
  row: SessionRow
  language: string
  programs: Program[]
  transcript: TranscriptEntry[]
  answers: AnswerRow[]
  /** For a conversation: what its run waits for. */
  waiting?: Waiting | undefined
}

export interface ToolRow {
  name: string
  description: string
  readOnly: boolean
  ruling: 'allow' | 'ask' | 'deny'
  /** A denied tool has none, since no model is shown it. */
  signature?: string | undefined
}

export interface ToolList {
  language: string
  tools: ToolRow[]
}
