// For their declarations of `ctx`.
import '@sluice/approval'
import '@sluice/system-prompt'

export { CatalogConfig } from './config.ts'
export type { Plan, Row } from './plan.ts'
export type { CapabilityEvent } from './reducer/events.ts'
export { reduce, replay } from './reducer/reduce.ts'
export { type Action, initialState, type State } from './reducer/state.ts'
export { Capabilities, Capabilities as default, type Listing } from './service.ts'
