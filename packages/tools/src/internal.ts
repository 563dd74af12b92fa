import type { RunState } from './run-state.ts'

export { matcher } from '@sluice/policy/internal'
export type { CallJournal, CallRequest, Coverage, Gate, PendingCall, SubCalls, TransportContext } from './batch.ts'
export { createCheck } from './contract.ts'
export { declaredSchemaOf, stampOfTool } from './entry.ts'
export type { Basis, Dispatch, DispatchStart, Timing } from './events.ts'
export type { HotReload, Step } from './hot-reload.ts'
export { registeredNames } from './layers.ts'
export { announce, type LiveEvent, type Origin, originOf, withOrigin } from './origin.ts'
export type { Need } from './personal.ts'
export { isProgram, type ProgramTool } from './program.ts'
export { type CallOutcome, errorResult, hidesResult, PAUSED, wasAllowed } from './result.ts'
export { conversationOf, passOnSeen, RunState, WRITE_GRACE_MS } from './run-state.ts'
export { allowsByName, describeSources, describeUnavailable, holdsBack, instructionsFor } from './sources.ts'
export { narrowToolSet, policyOf, withMarks } from './tool-set.ts'

// Declared here, so that users do not see it.
declare module './registry.ts' {
  interface ExecuteRequest {
    /** The run that the calls belong to. By default they are a run of their own. */
    run?: RunState
  }
}
