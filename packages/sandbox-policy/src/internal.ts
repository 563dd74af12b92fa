export { isPlaceholder } from './linux/placeholder.ts'
export { describeSandbox, looksDenied } from './report.ts'
export { WIDENING_PARAMETERS } from './widening.ts'
