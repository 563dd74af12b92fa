export * from './answers.ts'
export { answerBy, explainRefusal, outcomeOf, requestAnswer, VIA_CLIENT } from './approval.ts'
export { Grants, type ReadOnlyMarks, stampOf } from './grants.ts'
export { type Asker, type Choice, choicesFor, describeQuestion } from './question.ts'
