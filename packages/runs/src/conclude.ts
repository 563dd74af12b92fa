import { randomUUID } from 'node:crypto'
import { textOf } from '@sluice/core'
import type { Session } from '@sluice/session'
import type { ToolResult } from '@sluice/tools'
import type { Question } from './events.ts'
import { History } from './history.ts'
import { currentSurroundings, type Journal } from './journal.ts'
import { type Progress, type RunReport, reportFailure, reportResult, reportWaiting } from './report.ts'

/** Records how an attempt ended, and reports it. */
export function conclude(journal: Journal, result: ToolResult, maxBytes: number): RunReport {
  const { session, history, stop, ran } = journal
  const runId = session.header.id
  const calls = ran?.calls ?? new History(session.snapshotEvents()).records()
  const progress: Progress = { logs: ran?.outcome.logs ?? [], calls }

  if (stop?.kind === 'paused') {
    const done = calls.filter((call, index) => index < stop.question.call - 1 || call.wrote)
    return waitFor(session, [stop.question], { ...progress, calls: done }, maxBytes)
  }
  if (stop?.kind === 'store-failed') return reportFailure(runId, stop.kind, stop.message, progress, maxBytes)
  // The gate gave up waiting for the program, so only the record knows what it did.
  if (!stop && !ran && journal.hasCalled) {
    return recordEnd(session, reportFailure(runId, 'abort', textOf(result.content), progress, maxBytes))
  }

  // A resume that got nowhere leaves the run as it was, so that it can be tried again where it fits.
  if (history.start && (stop || !ran)) {
    if (history.open.length) session.append('run/asked', { questions: history.open })
    if (history.end) record(session, history.end.result, history.end.text)
    if (!stop) return reportResult(runId, result, calls)
    const before = { logs: [], calls: history.records() }
    return reportFailure(runId, 'diverged', explainDivergence(journal), before, maxBytes)
  }

  const report = reportResult(runId, result, calls)
  // With stand-ins for results, a program can fail where the real run would not.
  const usedPlanned = ran?.outcome.usedPlanned === true
  const isPlan = journal.isDryRun && ran && (report.result.status === 'ok' || usedPlanned)
  return recordEnd(session, isPlan ? plan(journal, report, progress, usedPlanned, maxBytes) : report)
}

/** Parks the run until a person answers. */
export function waitFor(session: Session, questions: Question[], progress: Progress, maxBytes: number): RunReport {
  session.append('run/asked', { questions })
  return recordEnd(session, reportWaiting(session.header.id, questions, progress, maxBytes))
}

function plan(
  { session, deliveries }: Journal,
  own: RunReport,
  progress: Progress,
  incomplete: boolean,
  maxBytes: number,
): RunReport {
  const planned = progress.calls.filter((call) => call.status === 'planned')
  const writes = planned.map(({ name, arguments: args }) => ({ name, arguments: args }))
  const question: Question = { kind: 'plan', id: randomUUID(), writes, incomplete }
  const real = progress.calls.findIndex((call) => call.status === 'planned')
  // Whatever the program did after its first stand-in is make-believe, and the real run does it afresh.
  if (real >= 0) session.append('run/rewound', { steps: deliveries.findIndex((count) => count > real), calls: real })
  session.append('run/asked', { questions: [question] })

  const { result, content } = reportWaiting(session.header.id, [question], { ...progress, logs: [] }, maxBytes >> 1)
  return { result: { ...own.result, ...result, logs: own.result.logs }, content: [...content, ...own.content] }
}

function recordEnd(session: Session, report: RunReport): RunReport {
  record(session, report.result, textOf(report.content))
  return report
}

function record(session: Session, result: RunReport['result'], text: string): void {
  session.append('run/ended', { result, text })
  session.setStatus(result.status)
}

function explainDivergence({ history: { start } }: Journal): string {
  const { locale, timeZone } = currentSurroundings()
  const hasMoved = start && (start.locale !== locale || start.timeZone !== timeZone)
  const remedy = hasMoved
    ? `It began with the locale ${start.locale} and the time zone ${start.timeZone}: resume it with those.`
    : 'Resume it on the runtime and the version of Sluice that began it.'
  return `The program diverged from its record, so it was stopped and nothing more ran. ${remedy}`
}
