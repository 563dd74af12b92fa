export type { Decision, Dispatch, DispatchStart } from './events.ts'
export type { RunDetails, RunSummary } from './inspect.ts'
export type { PendingRequest, RunReport, RunResult } from './report.ts'
export { type ResumeRequest, Runs, type StartRequest } from './runs.ts'
