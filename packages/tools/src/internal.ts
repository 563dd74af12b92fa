export type { CallRequest, ConsentRequest, SubCalls, TransportContext } from './batch.ts'
export { matcher } from './patterns.ts'
export type { CallOutcome } from './result.ts'
export { narrowToolSet } from './tool-set.ts'
