export type { Answer } from './answers.ts'
export { Approval, Approval as default, type ApprovalOutcome, type ApprovalRequest } from './approval.ts'
export type { Grant } from './grants.ts'
export type { Question } from './question.ts'
