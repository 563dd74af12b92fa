export { formatPlaceholder, type Placeholder, splitPlaceholders } from './placeholders.ts'
export { type ProcessLaunch, ProcessLink } from './process-link.ts'
export { runtimesOf } from './runtime.ts'
