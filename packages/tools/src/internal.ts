export type { CallRequest, ConsentRequest, SubCalls, TransportContext } from './batch.ts'
export { narrowToolSet } from './narrow.ts'
export { matcher } from './patterns.ts'
export type { CallOutcome } from './result.ts'
