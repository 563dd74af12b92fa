export { type ProcessLaunch, ProcessLink } from './process-link.ts'
export { runtimesOf } from './runtime.ts'
