export { type ProcessLaunch, ProcessLink } from './process-link.ts'
export { RuntimeFinder } from './runtime.ts'
