import { describeApprovers } from '@sluice/approval/internal'
import { type ContentBlock, type JsonValue, type SandboxReport, textContent } from '@sluice/core'
import type { RunError } from '@sluice/ptc-runtime'
import type { CallStatus, ToolResult } from '@sluice/tools'
import type { PendingRequest, Question, RunResult } from './events.ts'
import { type CallRecord, describeCall, withProgress } from './model-text.ts'
import { shownWrites } from './plan.ts'

export type RunCodeValue = { logs: string[]; result?: JsonValue; sandbox?: SandboxReport }

/** A listener may have replaced the value of `run_code` with one of any shape. */
export function toRunCodeValue(value: unknown): RunCodeValue {
  return Array.isArray(Object(value).logs) ? (value as RunCodeValue) : { logs: [], result: value as JsonValue }
}

/** The `meta` of a `run_code` result. */
export type RunMeta = {
  calls: { name: string; status: CallStatus }[]
  sandbox?: SandboxReport
  /** For a run that failed, which has no value to hold these. */
  failure?: { error: RunError; logs: string[] }
}

export interface RunReport {
  result: RunResult
  /** What a model would read, images included. It never says how to approve. */
  content: ContentBlock[]
  /** @internal It failed, and a resume may take it further. */
  canResume?: boolean
}

export interface Progress {
  logs: string[]
  calls: CallRecord[]
  sandbox?: SandboxReport | undefined
}

/**
 * The failures that are not the program's own. After an interruption, a resume may get further. A refusal has run
 * nothing, and has left the run as it was.
 */
const FAILURE_CLASSES: Record<string, 'interruption' | 'refusal'> = {
  timeout: 'interruption',
  abort: 'interruption',
  'worker-exit': 'interruption',
  'store-failed': 'interruption',
  refused: 'refusal',
  held: 'refusal',
  'in-conversation': 'refusal',
  'schema-changed': 'refusal',
  'servers-changed': 'refusal',
  diverged: 'refusal',
}

export function failureClassOf(kind = ''): 'interruption' | 'refusal' | undefined {
  return FAILURE_CLASSES[kind]
}

const LISTED_REQUESTS = 40
const INCOMPLETE = 'the plan may be incomplete, because the program used the result of a planned write'

export function pendingOf(question: Question): PendingRequest[] {
  const { id, kind } = question
  const approvers = [...new Set(approversOf(question).flat())]
  const whom = approvers.length > 0 && { approvers }
  if (question.kind !== 'plan') {
    const { name, reason, isDefault, declaresWrite } = question
    return [
      {
        id,
        kind,
        name,
        arguments: question.arguments,
        reason,
        ...(isDefault && { isDefault }),
        ...(declaresWrite && { declaresWrite }),
        ...whom,
      },
    ]
  }
  const reason = question.incomplete ? `planned by a dry run; ${INCOMPLETE}` : 'planned by a dry run'
  return shownWrites(question).map((write, index) => {
    return { id, kind, ...write, reason: [reason, question.writes[index]?.reason].filter(Boolean).join('; '), ...whom }
  })
}

/** The groups of each rule that the question is asked for. A plan can have several. */
export function approversOf(question: Question): string[][] {
  return (question.kind === 'plan' ? question.writes : [question]).flatMap(({ approvers }) =>
    approvers ? [approvers] : [],
  )
}

/** The report of a `run_code` call that ran to its end, or that the gate stopped. */
export function reportResult(runId: string, result: ToolResult, calls: CallRecord[]): RunReport {
  const contexts = result.additionalContexts?.flatMap((message) => message.content) ?? []
  const { sandbox } = (result.meta ?? {}) as Partial<RunMeta>
  return {
    result: { ...toRunResult(runId, result, statusesOf(calls)), ...(sandbox && { sandbox }) },
    content: [...result.content, ...contexts],
  }
}

function toRunResult(runId: string, { isError, value, error, meta }: ToolResult, calls: RunResult['calls']): RunResult {
  const { failure } = (meta ?? {}) as Partial<RunMeta>
  if (!isError) {
    const { logs, result } = toRunCodeValue(value)
    return { runId, status: 'ok', ...(result !== undefined && { value: result }), logs, calls }
  }
  if (failure) return { runId, status: 'failed', logs: failure.logs, error: { name: 'Error', ...failure.error }, calls }
  const kind = error?.info.code.startsWith('ABORTED') ? 'abort' : 'refused'
  const { message = 'The run was refused.', info } = error ?? {}
  return { runId, status: 'failed', logs: [], error: { kind, name: info?.name ?? 'Error', message }, calls }
}

/** The report of a run that Sluice itself would not or could not take further. */
export function reportFailure(
  runId: string,
  kind: string,
  message: string,
  progress: Progress,
  maxBytes: number,
): RunReport {
  const result: RunResult = { runId, status: 'failed', ...brief(progress), error: { kind, name: 'Error', message } }
  const headline = progress.sandbox ? `${message} Sandbox mode: ${progress.sandbox.mode}.` : message
  return { result, content: textContent(withProgress(headline, progress.logs, progress.calls, maxBytes)) }
}

export function reportWaiting(runId: string, questions: Question[], progress: Progress, maxBytes: number): RunReport {
  const pending = questions.flatMap(pendingOf)
  const plan = questions.find((question) => question.kind === 'plan')
  const list = pending
    .slice(0, LISTED_REQUESTS)
    .map((request) => `- ${describeCall(request)}${plan ? '' : ` (${request.reason})`}`)
  if (pending.length > list.length) list.push(`- and ${pending.length - list.length} more`)
  const approvers = pending.find((request) => request.approvers)?.approvers
  const whom = approvers ? `Only ${describeApprovers(approvers)} other than the user can approve it. ` : ''
  const next = `${whom}Tell the user. It goes on when it is resumed, so do not send the program again.`
  const headline = plan
    ? [
        `Dry run ${runId} made no changes, and planned ${pending.length} ${pending.length === 1 ? 'write' : 'writes'}.`,
        ...(plan.incomplete ? [`Note that ${INCOMPLETE}.`] : []),
        ...(pending.length ? [`The plan awaits a person. ${next}`] : []),
      ]
    : [`Run ${runId} is paused, and awaits a person. ${next}`]
  const text = withProgress([headline.join(' '), ...list].join('\n'), progress.logs, progress.calls, maxBytes)
  const status = plan ? 'planned' : 'paused'
  const result: RunResult = {
    runId,
    status,
    ...brief(progress),
    pending,
    ...(plan?.incomplete && { incomplete: true }),
  }
  return { result, content: textContent(text) }
}

function brief({ logs, calls }: Progress): Pick<RunResult, 'logs' | 'calls'> {
  return { logs, calls: statusesOf(calls) }
}

function statusesOf(calls: CallRecord[]): RunResult['calls'] {
  return calls.map(({ name, status }) => ({ name, status }))
}
