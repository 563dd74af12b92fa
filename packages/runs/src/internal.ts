export { type Journal, journalOf } from './journal.ts'
export { type CallRecord, describeDoubts, describeFailure, describeSuccess } from './model-text.ts'
export type { RunCodeValue, RunMeta } from './report.ts'
