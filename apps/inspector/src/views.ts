// What the server sends to the page. Both import this file, so it imports nothing. Times are milliseconds since 1970.
// Arguments and values come as JSON text, which nests to any depth and is shown as it is.

/** Who looks at the page. */
export interface Me {
  /** Missing for whoever came by a link, and so did not sign in. */
  user?: string | undefined
  isAdmin: boolean
  /** Why no run can go on from here, if none can. */
  obstacle?: string | undefined
}

/** A run, or a conversation with an agent. */
export interface SessionRow {
  id: string
  isChat: boolean
  title: string
  status: string
  /** Missing for the local user. */
  user?: string | undefined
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
  /** Missing if it never ran, and its tool is gone. */
  kind?: 'read' | 'write' | undefined
  /** The part of its arguments that tells it from the other calls of its tool. */
  preview: string
  spans: Span[]
}

export interface CallDetails {
  number: number
  arguments: string
  result?: string | undefined
  /** As `data:` URLs. */
  images: string[]
  bytes: number
}

export interface ProgramEnd {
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
  /** How long it has run, less the waits for a person. */
  workedMs: number
  calls: CallRow[]
  /** The size of all that its calls returned. */
  toolBytes: number
  end?: ProgramEnd | undefined
}

export type TranscriptEntry =
  | { kind: 'message'; author: string; text: string; images: string[] }
  | { kind: 'program'; index: number }
  | { kind: 'call'; name: string; arguments: string; status: CallRow['status']; result?: string; images?: string[] }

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
  /** None if it is answered, or is not for this person to answer. */
  choices: Choice[]
  /** The groups that may answer, if a rule names any. */
  approvers?: string[] | undefined
}

type AnswerRow = Omit<Answer, 'requestId'> & {
  tools: string[]
  by?: string | undefined
  via?: string | undefined
  admin?: boolean | undefined
  /** ISO 8601. */
  time: string
}

/** What became of the calls that were answered, by tool and status. */
export interface Outcome {
  name: string
  status: CallRow['status']
  count: number
  /** The number of the first of them, and its error if it has one. */
  number: number
  error?: string | undefined
}

export interface GrantRow {
  id: string
  tool: string
  kind: 'allow' | 'read-only'
  /** Whose calls it covers. */
  user?: string | undefined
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
  /** An approver takes no run further, except by an answer. */
  mayResume: boolean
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
  /** An approver gets only the questions that are theirs, and what came of their answers. */
  isWhole: boolean
  /** It grows with each event. */
  version: number
  language: string
  programs: Program[]
  transcript: TranscriptEntry[]
  answers: AnswerRow[]
  outcomes: Outcome[]
  /** Why it failed, if it did. */
  failure?: string | undefined
  /** For a conversation: what its run waits for. */
  waiting?: Waiting | undefined
}

export interface ToolRow {
  name: string
  description: string
  /** The name of its source. */
  source: string
  readOnly: boolean
  ruling: 'allow' | 'ask' | 'deny' | 'hidden'
  /** It would ask, but for a grant. */
  isGranted: boolean
  signature: string
  /** What review makes of a tool that nobody has marked. `stamp` names the tool as it is now. */
  review?: { proposal: 'read' | 'write' | 'unsure'; reason: string; stamp: string } | undefined
}

export interface Source {
  name: string
  /** Missing if it has no tools to tell by. */
  kind?: 'MCP server' | 'API' | 'Saved programs' | undefined
  status: 'starting' | 'ready' | 'failed' | 'disabled'
  problem?: string | undefined
}

export interface ToolList {
  language: string
  sources: Source[]
  tools: ToolRow[]
}
