export {
  type Decision,
  type Dispatch,
  type DispatchStart,
  type PendingRequest,
  type ResumeRequest,
  type RunDetails,
  type RunReport,
  type RunResult,
  type RunSummary,
  Runs,
  type StartRequest,
} from '@sluice/runs'
export { Discovery, type DiscoveryOptions, type ToolListing } from '@sluice/sdk'
export { PtcExecutor, PtcExecutor as default, type PtcOptions } from './executor.ts'
export { CodeRunFailedError } from './run-program.ts'
