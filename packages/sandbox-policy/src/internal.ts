export { isPlaceholder } from './linux/guards.ts'
export { describeSandbox, looksDenied } from './report.ts'
export { WIDENING_PARAMETERS } from './widening.ts'
