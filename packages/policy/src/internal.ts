export type { Facts } from './condition.ts'
export * from './policy.ts'
