export { type PostgresOptions, PostgresStore } from './postgres-store.ts'
